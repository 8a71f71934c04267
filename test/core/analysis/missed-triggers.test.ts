import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { THRESHOLD, resemblances } from '../../../core/analysis/why/missed/resemblance.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

const DESCRIPTION = 'Prune fruit trees. Use when branches of an apple or pear tree need cutting back before spring.';
const BODY = [
  '1. Run `scripts/mark.sh`.',
  '2. Run `orchardctl survey`.',
  '3. Run `git status`.',
  '4. Run `npm test`.',
  '5. Write `reports/cuts.md`.',
].join('\n');
const WANTED = 'The apple branches need cutting back, says Quillfeather.';

/** A home with the skill `prune`, and a way to write sessions that were offered it. */
function orchard() {
  const box = new Sandbox();
  const plant = (name, description, body = 'Do it.') =>
    path.dirname(
      box.write(`.claude/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\n${body}\n`),
    );
  const dir = plant('prune', DESCRIPTION, BODY);
  box.write(`${dir}/scripts/mark.sh`, 'true\n');
  const start = Date.now() + 60_000;
  const session = (
    id,
    request,
    rest = (s) => s.say(),
    { listing = `- prune: ${DESCRIPTION}`, cwd = box.project } = {},
  ) => {
    const begun = new Transcript(id, { cwd }, start).user(request);
    return box.write(`.claude/projects/p/${id}.jsonl`, String(rest(listing ? begun.offer(listing) : begun)));
  };
  const typed = (s) => s.typed('prune').instructions(dir, BODY).say();
  return { box, dir, plant, session, typed };
}

const missedIn = (box, { name = 'prune', agent = 'claude-code', prompts = 'compared', scan = true } = {}) =>
  withRuntime(box, async ({ ask }) => {
    if (scan) await ask('scan', {});
    return (await ask('why', { name, agent, missed: { prompts } }))[0].missed;
  });

const bases = ({ turns }) =>
  Object.fromEntries(
    turns.map(({ session_id, evidence }) => [session_id, evidence.map(({ basis }) => basis).join(' ')]),
  );

test("a turn that did the skill's own steps is listed, and everyday work is not", async () => {
  const { box, dir, session } = orchard();
  const write = (s, file) => s.tool('Write', { file_path: path.resolve(box.project, file), content: '' });
  session('script', 'Go.', (s) => s.sh(`bash ${dir}/scripts/mark.sh`));
  session('steps', 'Go.', (s) => write(s.sh('orchardctl survey'), 'reports/cuts.md'));
  session('one-step', 'Go.', (s) => s.sh('orchardctl survey').sh('orchardctl survey'));
  session('everyday', 'Go.', (s) => s.sh('git status').sh('npm test').sh('orchardctl survey'));
  session('namesake', 'Go.', (s) => s.sh('bash scripts/mark.sh'));
  session('only-read', 'Go.', (s) => s.sh(`cat ${dir}/scripts/mark.sh`));
  session('authoring', WANTED, (s) => write(s, `${dir}/scripts/mark.sh`).sh(`bash ${dir}/scripts/mark.sh`));
  session('loaded', WANTED, (s) => s.load(dir, BODY).say().user(WANTED).sh(`bash ${dir}/scripts/mark.sh`));
  const missed = await missedIn(box);
  expect(bases(missed)).toEqual({ script: 'did_steps', steps: 'did_steps' });
  expect(missed.turns[1]).toMatchObject({ grade: 'derived', turn: 1, offered: 'listed', project: box.project });
  expect(missed.turns[1].message).toContain('run orchardctl, write reports/cuts.md');
});

test("a subagent's steps count for the turn that started it", async () => {
  const { box, dir, session } = orchard();
  let time;
  session('parent', 'Hello.', (s) => {
    time = s.say().user('Go.').time;
    s.time += 1000;
    return s.say().user('Thanks.').say();
  });
  const child = new Transcript('parent', { cwd: box.project, agentId: 'a1', isSidechain: true }, time);
  box.write(
    '.claude/projects/p/parent/subagents/agent-a1.jsonl',
    String(child.user('Mark.').sh(`${dir}/scripts/mark.sh`)),
  );
  expect((await missedIn(box)).turns).toMatchObject([{ session_id: 'parent', turn: 2, basis: 'did_steps' }]);
});

test('steps that the user has done in many turns are not distinctive', async () => {
  const { box, session } = orchard();
  for (let at = 0; at < 8; at++) session(`s${at}`, 'Go.', (s) => s.sh('orchardctl survey > reports/cuts.md'));
  expect((await missedIn(box)).turns).toEqual([]);
});

test("the turn before the user typed the skill's name is listed", async () => {
  const { box, dir, session, typed } = orchard();
  session('typed', 'Hello.', (s) => typed(s.say().user('Tidy the orchard.').say()));
  session('interrupted', 'Tidy up.', (s) => typed(s.say().user('[Request interrupted by user]')));
  session('in-words', 'Tidy up.', (s) => s.say().user('No, use the prune skill.').load(dir, BODY));
  session('as-a-verb', 'Tidy up.', (s) => s.say().user('Now prune.').load(dir, BODY));
  session('in-a-path', 'Tidy up.', (s) => s.say().user('See src/prune and /prune/notes.').load(dir, BODY));
  session('much-later', 'Tidy up.', (s) => typed(Object.assign(s.say(), { time: s.time + 3_600_000 })));
  session('after-a-command', '<command-name>/model</command-name>', typed);
  const missed = await missedIn(box);
  expect(bases(missed)).toEqual({ typed: 'typed_next', interrupted: 'typed_next', 'in-words': 'typed_next' });
  expect(missed.turns[0].session_id).toBe('interrupted');
  expect(missed.turns.find(({ session_id }) => session_id === 'typed').turn).toBe(2);
});

test('a request like the description is listed only where the skill was offered', async () => {
  const { box, plant, session, typed } = orchard();
  const harvest = plant('harvest', 'Pick ripe fruit from an apple or pear tree, and weigh the crates.');
  session('like', WANTED);
  session('both', WANTED, (s) => typed(s.say()));
  session('taken', WANTED, (s) => s.load(harvest));
  session('no-list', WANTED, undefined, { listing: '' });
  session('unlike', 'Fix the failing build.');
  session('for-another', 'Pick the ripe fruit from the apple tree and weigh the crates.');
  session('not-offered', WANTED, undefined, { listing: '- harvest: H.' });
  session('offered-later', WANTED, (s) => s.say().user('Thanks.').offer('- prune: P.').say(), { listing: '' });
  const missed = await missedIn(box);
  const alike = 'similar_request';
  expect(bases(missed)).toEqual({ both: `typed_next ${alike}`, like: alike, taken: alike, 'no-list': alike });
  expect(missed.turns).toMatchObject([
    { session_id: 'both', basis: 'typed_next' },
    { session_id: 'like', grade: 'inferred' },
    { session_id: 'no-list', offered: 'assumed' },
    { session_id: 'taken', other_skills: ['harvest'] },
  ]);
});

test('requests that fired the skill draw in others like them, and a short reply does not', () => {
  const skill = { name: 'prune', description: DESCRIPTION };
  const requests = ['Thin the espalier canopy on the pear by the south wall', 'yes, go ahead with the pear'];
  const flagged = (fired) =>
    resemblances({ skill, others: [], fired, requests }).map(({ score }) => score >= THRESHOLD);
  expect(flagged([])).toEqual([false, false]);
  expect(flagged(['Thin the espalier canopy along the south wall', 'yes, go ahead'])).toEqual([true, false]);
});

test('a long text is not flagged for a few words that it happens to share', () => {
  const filler = Array.from({ length: 200 }, (_, at) => `word${at}`).join(' ');
  const requests = [`${WANTED} ${filler}`, filler, WANTED];
  const scores = resemblances({ skill: { name: 'prune', description: DESCRIPTION }, others: [], fired: [], requests });
  expect(scores.map(({ score }) => score >= THRESHOLD)).toEqual([false, false, true]);
});

test('the list is short, and says how many there are', async () => {
  const { box, session } = orchard();
  for (let at = 0; at < 14; at++) session(`s${at}`, `${WANTED} Row ${at}0.`, (s) => s.say().user(WANTED).say());
  const { turns, total, searched } = await missedIn(box);
  expect([turns.length, total, searched]).toEqual([10, 14, { sessions: 14, turns: 28, requests_read: 28 }]);
});

test('a request is printed only on demand, redacted, and is never stored', async () => {
  const { box, session } = orchard();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  session('like', `${WANTED}\n\u001b[2J ${secret}`);
  const [text, json, shown] = [
    await box.sri('skills', 'why', 'prune'),
    await box.sri('skills', 'why', 'prune', '--json'),
    await box.sri('skills', 'why', 'prune', '--show-requests'),
  ];
  expect(text.stdout).toMatch(/Missed triggers.*\n +like turn 1 .*inferred\n.*branches, apple, cutting, back/);
  expect(JSON.parse(json.stdout)[0].missed.turns).toMatchObject([{ session_id: 'like', basis: 'similar_request' }]);
  expect(JSON.stringify([text, json])).not.toMatch(/quillfeather/i);
  expect(shown.stdout).toContain(WANTED);
  for (const hidden of [secret, '\u001b']) expect(shown.stdout).not.toContain(hidden);
  expect(await box.placesHolding('uillfeather')).toEqual([]);
});

test('a session file that is gone or replaced is said to be, and the other bases still hold', async () => {
  const { box, session, typed } = orchard();
  const files = [session('gone', WANTED, (s) => typed(s.say())), session('replaced', `${WANTED} Soon.`)];
  await missedIn(box);
  fs.rmSync(files[0]);
  session('replaced', `${WANTED} Later.`);
  const missed = await missedIn(box, { scan: false, prompts: 'shown' });
  expect(bases(missed)).toEqual({ gone: 'typed_next' });
  expect(missed.note).toContain('2 requests could not be read, as the session file is gone');
});

test('a project that is excluded after the scan is not searched', async () => {
  const { box, session, typed } = orchard();
  const cwd = `${box.home}/client`;
  session('private', WANTED, (s) => typed(s.say()), { cwd });
  session('own', WANTED);
  expect((await missedIn(box)).total).toBe(2);
  const main = { receivers: ['sessions', 'skills'], adapters: ['claude-code'], redactors: ['exclude'] };
  const sections = { receivers: { sessions: {}, skills: {} }, adapters: { 'claude-code': {} }, pipelines: { main } };
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({ ...sections, redactors: { exclude: { projects: [cwd] } } }),
  );
  expect(bases(await missedIn(box, { scan: false }))).toEqual({ own: 'similar_request' });
});
