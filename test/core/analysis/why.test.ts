import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { skillText } from '../../support/skill-files.js';
import { Transcript } from '../../support/transcript.js';

test('each reason why a skill does not fire is told', async () => {
  const box = new Sandbox();
  const plant = (folder, more = '') => box.write(`${folder}/SKILL.md`, skillText(folder.split('/').at(-1), more));
  for (const name of ['used', 'ignored', 'bare', 'unlisted', 'twin']) plant(`garden/.claude/skills/${name}`);
  plant('.claude/skills/twin');
  plant('garden/.claude/skills/manual', 'disable-model-invocation: true\n');
  plant('shed/.claude/skills/unseen');
  plant('.agents/skills/off');
  box.write(
    '.codex/config.toml',
    `[[skills.config]]\npath = "${box.home}/.agents/skills/off/SKILL.md"\nenabled = false\n`,
  );
  box.write('.agents/skills/broken/SKILL.md', 'No frontmatter.');
  const begin = (id, project) => new Transcript(id, { cwd: `${box.home}/${project}` }, Date.now() + 60_000).user('Go.');
  const listing = '- used: U.\n- ignored: I.\n- twin: T.\n- bare';
  box.write(
    '.claude/projects/p/a.jsonl',
    String(begin('a', 'garden').offer(listing).load(`${box.project}/.claude/skills/used`).say()),
  );
  box.write(
    '.claude/projects/p/b.jsonl',
    String(begin('b', 'garden').offer(listing).tool('Skill', { skill: 'ghost' }, 'Unknown skill: ghost', true)),
  );
  box.write('.claude/projects/p/c.jsonl', String(begin('c', 'shed').say()));

  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    for (const [name, agent, expected] of [
      ['USED', 'claude-code', /^fires: .*1 run/],
      ['used', 'codex', /^not_installed/],
      ['ghost', 'claude-code', /^not_installed: .*asked for it in 1 turn/],
      ['ignored', 'claude-code', /^never_chosen: .*2 sessions/],
      ['bare', 'claude-code', /^offered_without_description/],
      ['unlisted', 'claude-code', /^not_offered: .*2 sessions/],
      ['twin', 'claude-code', /^never_chosen.*\nshadowed/],
      ['manual', 'claude-code', /^barred/],
      ['unseen', 'claude-code', /^not_observable/],
      ['off', 'codex', /^not_enabled/],
      ['broken', 'codex', /^invalid: .*SKILL\.md/],
    ] as const) {
      const answers = await ask('why', { name, agent });
      expect.soft(answers.map((each) => `${each.reason}: ${each.message}`).join('\n'), name).toMatch(expected);
    }
    const unused = await ask('skills', { unused: true, agent: 'claude-code' });
    expect(unused.map((skill) => skill.name).sort()).toEqual(['bare', 'ignored', 'twin', 'unlisted', 'unseen']);
    expect(unused).toEqual(unused.toSorted((a, b) => b.listing_tokens - a.listing_tokens));
  });
});

const DESCRIPTION = 'Use when seeds are to be sown.';

function garden(frontmatter = `description: ${DESCRIPTION}`) {
  const box = new Sandbox();
  const dir = `${box.home}/.claude/skills/sow`;
  const plant = (text) => box.write('.claude/skills/sow/SKILL.md', `---\nname: sow\n${text}\n---\nDo it.\n`);
  plant(frontmatter);
  let count = 0;
  const session = (tell, at = Date.now() + 60_000 + count * 1000) => {
    const begun = new Transcript(`s${++count}`, { cwd: box.project }, at);
    box.write(`.claude/projects/p/s${count}.jsonl`, String(tell(begun).say()));
  };
  const why = (agent = 'claude-code') =>
    withRuntime(box, async ({ ask }) => {
      await ask('scan', {});
      const [answer] = await ask('why', { name: 'sow', agent });
      return { ...answer, reasons: answer.causes.map(({ reason }) => reason) };
    });
  return { box, dir, plant, session, why };
}

const offering =
  (listing = `- sow: ${DESCRIPTION}`) =>
  (session) =>
    session.user('Go.').offer(listing);

test('a skill that runs only when typed does not count as firing', async () => {
  const { dir, session, why } = garden();
  session(offering());
  session((s) => s.typed('sow').instructions(dir));
  expect(await why()).toMatchObject({ reasons: ['only_typed', 'never_chosen'], runs: 1 });
});

test('a load that failed is the cause, and the description is not blamed', async () => {
  const { session, why } = garden();
  session(offering());
  session((s) => offering()(s).tool('Skill', { skill: 'sow' }, 'Something broke', true));
  expect(await why()).toMatchObject({ reasons: ['load_failed'], failed_loads: 1 });
});

test.each([
  [`description: ${DESCRIPTION}\npaths: "beds/**"`, '- other: O.', 'limited_to_paths', /`paths`/],
  ['description: [unclosed\n  x: "', '- sow: Do it.', 'invalid', /^Its frontmatter is broken/],
  ['license: MIT', '- sow: Do it.', 'bad_description', /`description` is missing/],
  ['description: Use for bed #1 only.', '- sow: Use for bed', 'bad_description', /YAML drops/],
])('frontmatter that keeps the skill from the model is the only cause: %s', async (text, listing, reason, words) => {
  const { session, why } = garden(text);
  session(offering(listing));
  expect(await why()).toMatchObject({ reasons: [reason], message: expect.stringMatching(words) });
});

test('a list that overran its budget is told with its total and the skills that lost', async () => {
  const { session, why } = garden();
  const listing = '- dig: Use to dig.\n- sow: Use when\nseeds…\n- reap\n- hoe';
  session(offering(listing));
  expect(await why()).toMatchObject({
    reasons: ['description_cut'],
    message: expect.stringMatching(/4 skills in 54 characters.*\(reap, hoe\).*\(sow\)/),
    listing: { skills: 4, characters: listing.length, without_description: ['reap', 'hoe'], cut: ['sow'] },
  });
});

test('a cut without a mark is found by comparing the list with the file', async () => {
  const { box, why } = garden();
  for (const name of ['sow', 'dig']) {
    box.write(`.codex/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${DESCRIPTION}\n---\nDo it.\n`);
  }
  const entry = (name, shown) => `- ${name}: ${shown} (file: ${box.home}/.codex/skills/${name}/SKILL.md)\n`;
  const text = `<skills_instructions>\n${entry('sow', 'Use when see')}${entry('dig', DESCRIPTION)}</skills_instructions>`;
  const timestamp = new Date(Date.now() + 60_000).toISOString();
  const rows = [
    { type: 'session_meta', payload: { id: 'c1', cwd: box.project } },
    { type: 'response_item', payload: { type: 'message', role: 'developer', content: [{ type: 'input_text', text }] } },
  ];
  box.write(
    '.codex/sessions/rollout-c1.jsonl',
    rows.map((row) => `${JSON.stringify({ timestamp, ...row })}\n`).join(''),
  );
  expect(await why('codex')).toMatchObject({ reasons: ['description_cut'], listing: { cut: ['sow'] } });
});

test('sessions before an edit say nothing of the present version', async () => {
  const { dir, plant, session, why } = garden();
  session((s) => offering()(s).load(dir), Date.now() - 60_000);
  expect((await why()).reason).toBe('fires');
  plant('description: Use in spring.');
  expect(await why()).toMatchObject({ reasons: ['untried'], runs: 0, note: expect.stringContaining('had 1 run') });
  session(offering('- sow: Use in spring.'));
  expect(await why()).toMatchObject({ reasons: ['never_chosen'], sessions: { offered: 1 } });
});

test('before the first scan, a session counts unless it or a later one listed another description', async () => {
  const { session, why } = garden();
  session(offering(), Date.now() - 90_000);
  session(offering('- sow: Seeds.'), Date.now() - 60_000);
  session(offering(), Date.now() - 30_000);
  expect(await why()).toMatchObject({ reasons: ['never_chosen'], sessions: { offered: 1 } });
});
