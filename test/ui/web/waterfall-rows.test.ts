import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstRows, waterfallRows } from '../../../ui/web/views/run/waterfall-rows.js';

const entry = (label, more = {}) => ({
  label,
  stage: 'execution',
  status: 'ok',
  exit_code: 0,
  thread_id: null,
  parent_thread_id: null,
  evidence: [{ event_id: label }],
  ...more,
});
const rowsOf = (timeline, cited: string[] = []) =>
  waterfallRows({ timeline, checks: [{ evidence: cited }], findings: [] } as never);
const outline = (rows) =>
  rows.map((row) => (row.kind === 'entry' ? row.entries[0].label : { [row.kind]: outline(row.children) }));

test('a subagent lies under the thread that began it, at the place where it began', () => {
  const [outer, inner] = [{ thread_id: 'a' }, { thread_id: 'b', parent_thread_id: 'a' }];
  const timeline = [entry('1'), entry('2', outer), entry('3'), entry('4', inner), entry('5', outer)];
  expect(outline(rowsOf(timeline))).toEqual(['1', { subagent: ['2', { subagent: ['4'] }, '5'] }, '3']);
});

test('repeats fold, but not with a different result', () => {
  const failed = { status: 'failed', exit_code: 1 };
  const timeline = [entry('make', failed), entry('make', failed), entry('make')];
  expect(outline(rowsOf(timeline))).toEqual([{ repeat: ['make', 'make'] }, 'make']);
});

test("a long series of the agent's own calls folds around what a check cites", () => {
  const timeline = Array.from({ length: 12 }, (_, at) => entry(`call ${at}`));
  expect(rowsOf(timeline, ['call 9']).map(({ kind }) => kind)).toEqual(['routine', 'entry', 'entry', 'entry']);
});

test('a highlight is not folded as a repeat or as routine, nor cut from a long list', () => {
  const calls = (name) => Array.from({ length: 9 }, (_, at) => entry(`${name} ${at}`));
  const dispatch = () => entry('dispatch', { highlight: 'subagent' });
  const rows = rowsOf([...calls('a'), dispatch(), dispatch(), ...calls('b'), entry('ask', { highlight: 'question' })]);
  expect(rows.map(({ kind }) => kind)).toEqual(['routine', 'entry', 'entry', 'routine', 'entry']);
  expect(outline(firstRows(rows, 0, []))).toEqual(['dispatch', 'dispatch', 'ask']);
});

test('a step that a finding cites is shown, however far down the list it is', () => {
  const step = (label) => entry(label, { stage: 'resources', evidence: [{ event_id: label }] });
  const rows = rowsOf(['a', 'b', 'c', 'd'].map(step));
  expect(outline(firstRows(rows, 1, [{ evidence: ['c'] }] as never))).toEqual(['a', 'c']);
});

test('every entry is shown once, whatever the threads say of their parents', () => {
  const thread = fc.constantFrom(null, 'a', 'b', 'c', 'd');
  const entries = fc.array(fc.tuple(fc.constantFrom('x', 'y', 'z'), thread, thread), { maxLength: 60, size: 'max' });
  const leaves = (rows) => rows.flatMap((row) => (row.kind === 'entry' ? row.entries : leaves(row.children)));
  fc.assert(
    fc.property(entries, (given) => {
      const timeline = given.map(([label, thread_id, parent_thread_id], id) =>
        entry(label, { id, thread_id, parent_thread_id }),
      );
      expect(leaves(rowsOf(timeline)).sort((a, b) => a.id - b.id)).toEqual(timeline);
    }),
    { seed: 8 },
  );
});
