import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { geminiChat } from '../../../../plugins/agents/gemini-cli/chat.js';
import { describeCall, resultOf } from '../../../../plugins/agents/gemini-cli/tools.js';
import { adapt } from '../../../support/replay.js';

const header = { sessionId: 's', projectHash: createHash('sha256').update('/garden').digest('hex') };
const touched = { $set: { lastUpdated: '2026-06-01T00:00:00Z' } };
const user = (text) => ({ id: text, type: 'user', content: [{ text }] });
const context = user('<session_context>\n- **Workspace Directories:**\n  - /extra\n  - /garden\n</session_context>');
const eventsOf = (...rows) => adapt(geminiChat, [header, ...rows]).events;

test.each([
  ['as a message', context],
  ['as a list of messages, by an earlier version', { $set: { messages: [context] } }],
])('a file that was copied elsewhere finds its project in the context that is written %s', (_, row) => {
  expect(eventsOf(row, user('Hello'), touched)).toMatchObject([{ fact: { type: 'turn.started' }, project: '/garden' }]);
});

test.each([
  ["the user's own command", [user('I ran the following shell command:\n```sh\nls\n```'), touched]],
  ['a nudge to go on', [user('Please continue.'), touched]],
  ["a hook's context", [user('<hook_context>Mind the frost.</hook_context>'), touched]],
  ['a prompt that a compression kept', [user('Hello'), { $patch: { removeIds: ['a'] } }, touched]],
  ['a mistyped command', [{ id: 'e', type: 'error', content: 'Unknown command' }]],
])('%s neither starts nor ends a turn', (_, rows) => expect(eventsOf(...rows)).toEqual([]));

test.each([
  [{ type: 'info', content: 'Request cancelled.' }, 'interrupted'],
  [{ type: 'error', content: '[API Error: quota]' }, 'failed'],
])('%o ends the turn', (row, status) =>
  expect(eventsOf(row)).toMatchObject([{ fact: { type: 'turn.ended', status } }]),
);

const PGID = '\nProcess Group PGID: 7';
const styled = (...lines) => lines.map((line) => [{ text: `${line}   ` }]);

test.each([
  [`Output: (empty)\nExit Code: 4${PGID}`, 'Command exited with code: 4', 'failed', 4],
  [`Output: a\nExit Code: 7${PGID}`, 'a\nExit Code: 7', 'ok', 0],
  [`Output: a\nExit Code: 7${PGID}`, styled('a', 'Exit Code: 7', ''), 'ok', 0],
  [`Output: a\nExit Code: 7\nExit Code: 7${PGID}`, 'a\nExit Code: 7', 'failed', 7],
  [`Output: a\nExit Code: 2\nBackground PIDs: 8, 9${PGID}`, 'a', 'failed', 2],
  [`Output: (empty)\nSignal: 15${PGID}`, '', 'failed', undefined],
  ['Command was automatically cancelled because it exceeded the timeout', '', 'failed', undefined],
  ['Command moved to background (PID: 9). Output hidden.', '', 'unknown', undefined],
])('the output %j, shown as %j, is %s with code %s', (output, display, status, code) => {
  const call = describeCall('run_shell_command', { command: './a.sh' }, '/garden');
  for (const wrapped of [output, `<untrusted_context>\n${output}\n</untrusted_context>`]) {
    const result = resultOf(call, { output: wrapped, error: undefined, display });
    expect([result.status, result.exit_code]).toEqual([status, code]);
  }
});
