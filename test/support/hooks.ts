// Calls the installed hook command as an agent does.
import { spawn } from 'node:child_process';
import { hookCommand } from '../../core/install/hook-command.js';
import { stateFolder } from '../../core/plugin/host.js';
import { senderArgv } from '../../pipelines/hooks/build-sender.js';
import { withRuntime } from './in-process.js';

export const SILENT = { code: 0, output: '' };

export const toolEnd = (box, id, more = {}) => ({
  session_id: 's1',
  prompt_id: 'p1',
  cwd: box.project,
  hook_event_name: 'PostToolUse',
  tool_name: 'Bash',
  tool_input: { command: 'ls' },
  tool_response: { stdout: 'CANARY' },
  tool_use_id: `call_${id}`,
  ...more,
});

/** Starts the command with an empty environment. `done` waits for its pipes to close too. */
export function openHook(box, format = 'claude-code-hooks') {
  const command = hookCommand(senderArgv(stateFolder(box.host)), format);
  const child = spawn('/bin/sh', ['-c', command], { env: {}, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const done = new Promise((resolve, reject) => {
    child.stdin.on('error', reject);
    child.on('close', (code) => resolve({ code, output }));
  });
  return { child, done };
}

export function fireHook(box, payload, format?) {
  const { child, done } = openHook(box, format);
  child.stdin.end(typeof payload === 'string' ? payload : JSON.stringify(payload));
  return done;
}

export const PATIENT = { timeout: 45_000, interval: 50 };

/** Runs `work` while the hooks receiver listens in this process. */
export const whileListening = (box, work) =>
  withRuntime(box, async (opened) => {
    const { receiver, routes } = opened.runtime.wiring.receivers.find(({ id }) => id === 'hooks');
    await receiver.start(opened.runtime.openIntake(routes));
    try {
      return await work(opened);
    } finally {
      await receiver.stop();
    }
  });

export const storedCalls = async (ask) =>
  (await ask('sql', { sql: `select call_id from events where type = 'tool.completed' order by locator` })).rows.flat();
