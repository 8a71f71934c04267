import { expect, test } from 'vitest';
import { piSession } from '../../../../plugins/agents/pi/session.js';
import { resultOf } from '../../../../plugins/agents/pi/tools.js';
import { adapt, replay } from '../../../support/replay.js';
import { SOURCES } from '../../../support/sources.js';

const eventsOf = (...messages) =>
  adapt(piSession, [
    { type: 'session', id: 's', cwd: '/garden' },
    ...messages.map((message, at) => ({ type: 'message', id: `e${at}`, message })),
  ]).events;
const user = (timestamp) => ({ role: 'user', content: 'Go.', timestamp });
const work = (timestamp) => [
  { role: 'assistant', timestamp, content: [{ type: 'toolCall', id: 'call_0', name: 'ls' }] },
  { role: 'toolResult', timestamp: timestamp + 5, toolCallId: 'call_0' },
];

test.each([
  ['while a tool runs continues the turn', 12, 1],
  ['after pi was killed opens a turn', 99, 2],
])('a message that is sent %s', (_, sentAt, turns) => {
  const events = eventsOf(user(1), ...work(10), user(sentAt));
  expect(events.filter(({ fact }) => fact.type === 'turn.started')).toHaveLength(turns);
});

test('calls that the provider gave one id stay apart', () => {
  const calls = eventsOf(...work(10), ...work(20)).flatMap(({ call_id }) => call_id ?? []);
  expect(calls).toEqual(['10/call_0', '10/call_0', '20/call_0', '20/call_0']);
});

test('a fork names its parent, and is offered the skills of the list that it copied', () => {
  const [parent, fork] = SOURCES.filter(({ title }) => title.startsWith('pi/fork/home')).map(({ records }) => records);
  expect(replay(piSession, [fork]).sessions).toMatchObject([
    { forked_from: parent[0].id, skills_offered: expect.arrayContaining(['seed-order']) },
  ]);
});

test.each([
  ['Command exited with code 7', false, 'ok', 0],
  ['a\n\nCommand exited with code 3', true, 'failed', 3],
  ['Command exited with code 3\n\nCommand timed out after 1 seconds', true, 'failed', undefined],
  ['a\n\nCommand aborted', true, 'unknown', undefined],
  ['Blocked by user', true, 'denied', undefined],
])('the output %j with isError %s is %s with code %s', (output, isError, status, code) => {
  const result = resultOf({ shell: true }, isError, output);
  expect([result.status, result.exit_code]).toEqual([status, code]);
});
