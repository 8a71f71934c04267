import { expect, test } from 'vitest';
import { copilotSession } from '../../../../plugins/agents/copilot-cli/session.js';
import { adapt, replay } from '../../../support/replay.js';
import { SOURCES } from '../../../support/sources.js';

const rowsOf = (...rows) =>
  [['session.start', { sessionId: 's', context: { cwd: '/garden' } }], ...rows].map(([type, data], at) => ({
    type,
    data,
    id: `r${at}`,
    timestamp: new Date(1e12 + at).toISOString(),
  }));
const factsOf = (...rows) => adapt(copilotSession, rowsOf(...rows)).events.map(({ fact }) => fact);
const call = (toolCallId, toolName, input, content) => [
  ['tool.execution_start', { toolCallId, toolName, arguments: input }],
  ['tool.execution_complete', { toolCallId, success: true, result: { content } }],
];
const answer = ['assistant.message', { content: 'Done.', toolRequests: [] }];

test('a second load of a skill that is no longer on disk is checked against the text of the first', () => {
  const { records } = SOURCES.find(({ title }) => title.startsWith('copilot-cli/typed-again/home'))!;
  expect(records.map(({ type }) => type)).toContain('skill.invoked_ref');
  const [first, second] = replay(copilotSession, [records]).runs;
  expect(second.version).toEqual({ ...first.version, basis: 'session' });
});

test('an earlier version gives exit codes in the output, and output tokens on the message', () => {
  const rows = call('a', 'bash', { command: './a.sh' }, 'no\n<shellId: build completed with exit code 3>');
  expect(factsOf(...rows, ['assistant.message', { outputTokens: 9, toolRequests: [{}] }])).toMatchObject([
    { type: 'tool.started' },
    { type: 'tool.completed', status: 'failed', exit_code: 3 },
    { type: 'model.responded', output_tokens: 9 },
  ]);
});

test("a command that outlives its call ends when read_bash shows its code, unless that shell is another process's", () => {
  const start = call(
    'a',
    'bash',
    { command: './a.sh' },
    '<command with shellId: 2 is still running after 30 seconds.>',
  );
  const read = call('b', 'read_bash', { shellId: '2' }, '\n<shellId: 2 completed with exit code 5>');
  const codes = (...rows) =>
    adapt(copilotSession, rowsOf(...rows)).events.filter(({ fact }) => 'exit_code' in fact && fact.exit_code);
  expect(codes(...start, ...read)).toMatchObject([{ call_id: 'a', fact: { status: 'failed', exit_code: 5 } }]);
  expect(codes(...start, ['session.resume', {}], ...read)).toEqual([]);
});

test('a patch, which is a bare string, writes its files', () => {
  const [started] = factsOf(
    ...call('a', 'apply_patch', '*** Begin Patch\n*** Add File: out/a.md\n+a\n*** End Patch', ''),
  );
  expect(started).toMatchObject({ steps: [{ writes: ['/garden/out/a.md'] }] });
});

test.each([{ delivery: 'steering' }, { isAutopilotContinuation: true }, { source: 'skill-pdf' }])(
  'a message with %o continues the turn',
  (more) => expect(factsOf(['user.message', { content: 'Go on.', ...more }])).toEqual([]),
);

test.each(['session.error', 'abort'])('%s cuts off a turn, but not one that has ended', (type) => {
  const prompt = ['user.message', { content: 'Go.' }];
  expect(factsOf(prompt, answer, [type, {}]).at(-1)).toMatchObject({ status: 'completed' });
  expect(factsOf(prompt, answer, prompt, [type, {}]).at(-1)).toMatchObject({
    status: expect.stringMatching(/failed|interrupted/),
  });
});
