import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { allowListed } from '../../../core/privacy/minimize.js';
import { promptHasher } from '../../../core/privacy/prompt-hash.js';
import { failingClosed } from '../../../pipelines/runtime/validate-component.js';
import { adapt } from '../../support/replay.js';
import { Sandbox } from '../../support/sandbox.js';

/** A careless adapter: each record is its own draft. */
const format = {
  name: 'careless',
  version: 1,
  agent: 'a',
  channel: 'api',
  begin: () => ({}),
  read(record, { emit, unknown, state }) {
    if (record.fail) throw new Error('CANARY');
    if (record.kind) return unknown(record.kind);
    state.last = record.remember;
    emit({ key: 'k', session_id: 's', fact: { type: 'session.ended' }, ...record });
  },
};
const hide = (pattern) => ({ redact: (text) => text.replace(pattern, '[x]') });

test('only listed fields of the right shape pass, and the rest of the fact is kept', () => {
  const steps = [{ program: 'a sentence', reads: ['/a', 'line\nbreak', '/b'], stdout: 'x' }];
  expect(allowListed({ type: 'tool.completed', status: 'ok', output: 'x', exit_code: 'x', steps })).toEqual({
    type: 'tool.completed',
    status: 'ok',
    steps: [{ reads: ['/a', '/b'] }],
  });
  expect(allowListed({ type: 'tool.completed', status: 'splendid' })).toBeUndefined();
  expect(allowListed({ type: 'prompt', text: 'x' })).toBeUndefined();
});

test('prose in an id, a kind or an error reaches neither the events nor the reasons', () => {
  const prose = 'the CANARY sings';
  const { events, refusals, adaptation } = adapt(format, [
    { session_id: prose, turn_id: prose, call_id: prose, agent_version: prose },
    { fail: true },
    { kind: prose },
    { kind: '__proto__' },
    null,
  ]);
  expect([events.length, refusals.length]).toEqual([1, 2]);
  expect(adaptation.tally.unknown).toEqual({ unnamed: 1, other: 1 });
  expect(JSON.stringify([events, refusals])).not.toContain('CANARY');
});

test('a greedy pattern garbles no vocabulary, and redacted ids stay apart', () => {
  const fact = { type: 'tool.completed', status: 'ok', tool: 'secret' };
  const { events } = adapt(
    format,
    [
      { fact, call_id: 'one' },
      { fact, call_id: 'two' },
    ],
    [hide(/[a-z]+/g)],
  );
  expect(events[0].fact).toEqual({ ...fact, tool: '[x]' });
  expect(new Set(['one', 'two', ...events.map((event) => event.call_id)]).size).toBe(4);
});

test('a redactor that throws loses the record, and lets nothing through', () => {
  const { events, refusals } = adapt(format, [{}], [failingClosed('shaky', { redact: () => JSON.parse('{') })]);
  expect([events, refusals]).toEqual([[], ['the redactor shaky failed on it']]);
});

test("an adapter's state is not saved while it holds something to redact", () => {
  const saved = (remember) => adapt(format, [{ remember }], [hide(/ACME-\d+/)]).savedState;
  expect([saved('/a'), saved('/ACME-1')]).toEqual([{ value: { last: '/a' } }, undefined]);
});

test('a prompt hash tells equal tasks on one machine only, by a key that only its owner can read', () => {
  const [here, there] = [new Sandbox().state, new Sandbox().state];
  expect(promptHasher(here)('Plan it.\n')).toBe(promptHasher(here)('Plan it.'));
  expect(promptHasher(here)('Plan it.')).not.toBe(promptHasher(there)('Plan it.'));
  expect(fs.statSync(path.join(here, 'prompt.key')).mode & 0o077).toBe(0);
});
