import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

/** Starts a program. `done` gives its exit code, signal and output. */
export function launch([program, ...args], { cwd, env, timeout = 90_000, stdin = 'ignore' }) {
  const child = spawn(program, args, { cwd, env, timeout, killSignal: 'SIGKILL', stdio: [stdin, 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, done };
}

/** The whole environment of an agent: nothing of the caller's reaches it but the temporary folder. */
export function bareEnvironment(home) {
  return {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    TMPDIR: process.env.TMPDIR,
    USER: 'dev',
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
  };
}

export function writeJson(file, value) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);
}

/** Runs one headless turn. Aborting `interrupt` sends SIGINT, as Ctrl-C does. */
export async function runTurn(command, { interrupt, ...options }) {
  const { child, done } = launch(command, options);
  interrupt?.addEventListener('abort', () => child.kill('SIGINT'));
  const result = await done;
  return { ...result, session: /"(?:session_id|thread_id|sessionID)":"([^"]+)"/.exec(result.stdout)?.[1] };
}
