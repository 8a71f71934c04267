// When a stated step that was not observed is due, in a skill that works through tasks.
import { expect, test } from 'vitest';
import { reconstruct } from '../../../../core/lifecycle/reconstruct.js';
import { PROCESS_FACTS, STAGES } from '../../../../core/model/vocabulary.js';
import { entries } from '../../../support/edited-skill.js';
import { Story, skill } from '../../../support/story.js';
import { FILES, extract } from '../../expectations/support.js';

const SEES_ALL = { stages: STAGES, exit_codes: true, turn_ends: true, process: { shows: PROCESS_FACTS, since: 0 } };
const EACH_TODO = 'call: { any: todo_completed }, for_each: { call: { any: todo_started } }';
const LOOP = [
  'dispatch: { any: implementer }',
  'dispatch: { any: reviewer }, for_each: { dispatch: { any: implementer } }',
];

/** A step is a subagent's role, `todo` for an item that is done, `todo!` if that fails, `todo+` for one that is started, or `|` for the start of another turn. */
function reasonOfLast(declared: string[], steps: string, { ends = true } = {}) {
  const { expectations } = extract('', { declared: entries(...declared) });
  const story = new Story(skill('k', expectations, { files: FILES })).turn().load('k');
  for (const step of steps.split(' ')) {
    const ids = { call_id: `t${story.events.length}` };
    const fact = step.startsWith('todo')
      ? { todo: step === 'todo+' ? 'started' : 'completed' }
      : { subagent: { role: step } };
    if (step === '|') story.end().turn('t2');
    else
      story
        .tell({ type: 'tool.started', tool: 'T', ...fact }, ids)
        .tell({ type: 'tool.completed', status: step.endsWith('!') ? 'failed' : 'ok' }, ids);
  }
  if (ends) story.end();
  const input: object = story.input(story.events.map((event) => ({ ...event, adapter_version: 1 })));
  const { runs } = reconstruct({ ...input, capabilities: new Map([['transcript', SEES_ALL]]) } as never);
  const { status, reason } = runs[0].checks.at(-1) ?? {};
  return `${status}: ${reason}`;
}

test('a step after the tasks is due at the end of one turn, but not where a conversation breaks off', () => {
  const declared = [...LOOP, 'load: wrap-up'];
  expect(reasonOfLast(declared, 'implement review')).toBe('needs_review: not observed');
  expect(reasonOfLast(declared, 'implement review | implement review')).toBe(
    'not_evaluable: not due yet: tasks may remain',
  );
});

test('in an open run, the template for a review is due once a task has gone by without that review', () => {
  const declared = [...LOOP, 'read: references/tone.md, before: { dispatch: { any: reviewer } }'];
  expect(reasonOfLast(declared, 'implement', { ends: false })).toBe('not_evaluable: not due yet');
  expect(reasonOfLast(declared, 'implement implement', { ends: false })).toBe('needs_review: not observed');
});

test.each([
  [EACH_TODO, 'todo+ todo todo+ todo', 'satisfied: called'],
  [EACH_TODO, 'todo+ todo+ todo', 'needs_review: missing for 1 of 2'],
  ['call: { any: todo }', 'todo todo!', 'satisfied: called'],
  ['call: { any: todo_completed }', 'todo todo!', 'needs_review: its last call failed'],
  ['call: { any: todo_completed }', 'todo! todo', 'satisfied: called'],
  ['call: { any: todo_completed }, strength: conditional', 'todo!', 'satisfied: called'],
])('%s, with the calls %s, is %s', (entry, steps, expected) => expect(reasonOfLast([entry], steps)).toBe(expected));
