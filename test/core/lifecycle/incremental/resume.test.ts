import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { reconstructInDetail, reconstruct } from '../../../../core/lifecycle/reconstruct.js';
import { bookmarkOf, resume } from '../../../../core/lifecycle/incremental/resume.js';
import { REPORT, START, Story, dirOf, required, skill } from '../../../support/story.js';

const NAMES = ['report', 'ship', 'tidy'];
const SKILLS = [
  REPORT,
  skill('ship', [required('command', 'git push'), required('output', 'out/report.md')]),
  skill('tidy', [required('verification', 'bin/check.sh')], {
    consent: { enabled: true, first_at: START + 30, changed_at: START + 30 },
  }),
];

/** Each is given a number of its own, and one by chance. An id made of the second may well have been used before. */
type Move = (story: Story, own: number, n: number) => unknown;
const named = (n) => NAMES[n % 3];
const respond = (story, response_id, n, more = {}) =>
  story.tell({ type: 'model.responded', response_id, model: n % 5 ? 'a' : 'b', output_tokens: n, ...more });

const USUAL: Move[] = [
  (story, own) => story.ask().turn(`t${own}`),
  (story, own) => story.end().turn(`t${own}`),
  (story, own, n) => story.turn(`t${own}`, { automatic: n % 4 === 0, command: n % 5 ? undefined : named(n) }),
  (story, _, n) => story.load(named(n)),
  (story, own) => story.spawn(`a${own}`),
  (story) => story.in({ thread_id: null, turn_id: null }),
  (story, _, n) => story.in({ channel: ['hook', 'otel', 'transcript'][n % 3] }),
  (story, own, n) => respond(story, `r${own}`, n, { skill: n % 2 ? named(n) : undefined }),
  (story, _, n) => story.sh(`@${named(n)}/bin/${n % 2 ? 'sum' : 'check'}.sh`, n % 4 ? 0 : 1),
  (story) => story.sh('git push'),
  (story, _, n) => story.sh(n % 2 ? 'ls' : `cat @${named(n)}/SKILL.md`),
  (story) => story.write('out/report.md'),
];

const RARE: Move[] = [
  (story, _, n) => story.turn(`t${n}`),
  (story) => story.in({ thread_id: null, turn_id: null }).tell({ type: 'turn.started' }),
  (story, own) => story.in({ thread_id: null, turn_id: `t${own}` }),
  (story, _, n) => story.in({ thread_id: `a${n}`, turn_id: n % 2 ? null : `t${n}` }),
  (story, own, n) =>
    story.in({ thread_id: `a${own}`, turn_id: null }).tell({ type: 'thread.started', parent_turn_id: `t${n}` }),
  (story, own, n) =>
    story.in({ thread_id: `a${own}`, turn_id: null }).tell({ type: 'thread.started', parent_thread_id: `a${n}` }),
  (story, _, n) => story.in({ thread_id: `c${n}`, turn_id: null }),
  (story, _, n) => story.call([], { child_thread_id: `a${n}` }),
  (story, _, n) => story.sh('@report/bin/sum.sh', 1, `c${n}`),
  (story, _, n) => respond(story, `r${n}`, 99),
  (story, _, n) => story.tell({ type: 'instruction.loaded', dir: dirOf(named(n)), forked: true }),
  (story, _, n) =>
    story.tell({ type: 'skill.failed', skill: n % 2 ? 'ship' : undefined, mode: 'tool', reason: 'malformed' }),
  (story, _, n) => story.tell({ type: 'skills.offered', skills: [{ name: named(n), undescribed: n % 2 === 0 }] }),
  (story, _, n) => story.tell({ type: 'skills.offered', skills: [{ name: `kit:${named(n)}`, dir: dirOf(named(n)) }] }),
  (story, _, n) => story.tell({ type: 'edit.attempted', paths: [`${dirOf(named(n))}/SKILL.md`] }),
  (story, _, n) => story.write(`.agent/skills/${named(n)}/notes.md`),
  (story, _, n) => story.end(n % 2 ? 'interrupted' : 'failed'),
  (story, _, n) =>
    story.tell({ type: 'outcome.verified', passed: n % 2 === 0, by: 'ci' }, n % 3 ? {} : { turn_id: `t${n}` }),
  (story, _, n) =>
    story.tell({ type: 'artifact.inspected', skill: named(n), path: 'out/report.md', exists: true, changed: true }),
  (story, _, n) => story.tell(n % 2 ? { type: 'session.ended' } : { type: 'session.started', forked_from: `s${n}` }),
  (story, _, n) => story.tell({ type: 'skill.suspected', skill: named(n) }, { agent_version: `${n}` }),
  (story, _, n) => story.tell({ type: 'skill.suspected', skill: named(n) }, { project: '/work', time: START + n * 9 }),
  (story, _, n) =>
    story.tell({ type: 'turn.ended', status: 'failed' }, n % 4 ? { time: START + n * 9 } : { time_source: 'file' }),
];

const moves = (minLength, maxLength, rarity) => {
  const move = fc.oneof(
    { arbitrary: fc.constantFrom(...USUAL), weight: rarity },
    { arbitrary: fc.constantFrom(...RARE), weight: 1 },
  );
  return fc.array(fc.tuple(move, fc.nat(60)), { minLength, maxLength, size: 'max' });
};

const TRAITS = [
  {},
  { skillInFolder: (folder) => folder.split('/').at(-1) },
  { consent: { enableCommand: () => 'on' } },
];

const byId = (rows, key) => Object.fromEntries(rows.map((row) => [key(row), row]));
const asStored = ({ session, runs, relationships }) => ({
  session,
  runs: byId(runs, (run) => run.id),
  links: byId(relationships, (link) => link.run_id + link.event_id),
});

/** What the store holds once a resumption has replaced a part of the findings. */
function patched(before, { session, since, runs, relationships }) {
  const kept = before.runs.filter((run) => run.started_at < since && !runs.some(({ id }) => id === run.id));
  const links = before.relationships.filter((link) => kept.some(({ id }) => id === link.run_id));
  return { session, runs: [...kept, ...runs], relationships: [...links, ...relationships] };
}

test('going on from a bookmark gives what the whole session gives, after every event of any story', () => {
  const seen = { marked: 0, resumed: 0, refused: 0, many_turns: 0, left_out: 0 };
  const stories = fc.tuple(moves(30, 110, 12), moves(3, 14, 3), fc.constantFrom(...TRAITS), fc.nat(5));
  const holds = fc.property(stories, ([before, after, traits, style]) => {
    const story = Object.assign(new Story(...SKILLS), { traits }).turn();
    let serial = 0;
    for (const [move, n] of before) move(story, ++serial, n);
    const marked = story.events.length;
    for (const [move, n] of after) move(story, ++serial, n);
    const events = story.events as { id: string; time: number; turn_id: string | null }[];
    // A coarse clock makes ties, and some agents name no turns, or none at first.
    if (style === 0) for (const event of events) event.time -= event.time % 3;
    if (style === 1) for (const event of events.slice(0, marked + 8)) event.turn_id = null;

    const input = story.input(events.slice(0, marked));
    let stored = reconstruct(input);
    const bookmark = bookmarkOf(input, reconstructInDetail(input));
    if (!bookmark) return;
    const { needs, state } = JSON.parse(JSON.stringify(bookmark));
    const needed = events.filter(({ id }) => needs.includes(id));
    seen.marked++;
    seen.left_out += Number(needed.length < marked);
    for (let end = marked + 1; end <= events.length; end++) {
      const found = resume(story.input([...events.slice(marked, end), ...needed]), state);
      seen.refused += Number(!found);
      if (!found) return;
      seen.many_turns += Number(found.runs.some((run) => run.turns > 1));
      seen.resumed++;
      stored = patched(stored, found);
      assert.deepEqual(asStored(stored), asStored(story.result(events.slice(0, end))));
    }
  });
  fc.assert(holds, { seed: 11, numRuns: 120, endOnFailure: true });
  // The property would also hold if it never resumed.
  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(20);
});
