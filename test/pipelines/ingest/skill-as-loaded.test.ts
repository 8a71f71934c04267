import fs from 'node:fs';
import { expect, test } from 'vitest';
import { openSpool } from '../../../pipelines/hooks/spool.js';
import { opencodeHooks } from '../../../plugins/agents/opencode/hooks.js';
import { scannedRuns, withRuntime } from '../../support/in-process.js';
import { Sandbox, filesUnder } from '../../support/sandbox.js';
import { START, gist } from '../../support/story.js';
import { Transcript } from '../../support/transcript.js';

const SENTENCE = 'Mulch keeps the zqmarker roots cool.';
const pluginAt = (box, version) => `${box.home}/.claude/plugins/cache/town/garden/${version}`;

/** One session in which the model loads the skill, with `args`, and is shown `body`. */
function use(box, id: number, dir, body, { args = '', next = (file) => file } = {}) {
  const file = new Transcript(`s${id}`, { cwd: box.project }, START + id * 60_000).user('Go.');
  file.tool('Skill', { skill: 'garden:mulch', args }, 'Launching skill: garden:mulch').instructions(dir, body);
  box.write(`.claude/projects/p/s${id}.jsonl`, String(next(file).say()));
}

test('six versions that only sessions hold are six, in order, and each run is checked against its own', async () => {
  const box = new Sandbox();
  const tasks = ['dig', 'rake', 'sow', 'water', 'weed', 'pick'];
  for (const [at, task] of tasks.entries())
    use(box, at, `${pluginAt(box, at)}/skills/mulch`, `1. Run \`make ${task}\`.`, {
      next: (file) => file.sh('make sow'),
    });
  const runs = await scannedRuns(box);
  expect(runs.map((run) => run.adherence === 'followed')).toEqual(tasks.map((task) => task === 'sow'));
  expect(new Set(runs.map((run) => run.version.basis))).toEqual(new Set(['session']));
  await withRuntime(box, async ({ ask }) => {
    const { groups } = await ask('compare_groups', { skill: 'garden:mulch', by: 'version' });
    expect(groups.map(({ key }) => key)).toEqual(runs.map((run) => run.version.digest));
    expect((await ask('skill_report', { name: 'garden:mulch' })).versions).toHaveLength(6);
  });
});

const fill = (template, root, args) =>
  template
    .replaceAll('${CLAUDE_PLUGIN_ROOT}', root)
    .replaceAll('${CLAUDE_SKILL_DIR}', `${root}/skills/mulch`)
    .replaceAll('$ARGUMENTS', args)
    .replace(/\$(\d)/g, (_, at) => args.split(' ')[at] ?? '') +
  (args && !/\$(ARGUMENTS|\d)/.test(template) ? `\n\nARGUMENTS: ${args}` : '');

test.each([
  'Cover $ARGUMENTS today.\n\n1. Run `make mulch`.',
  'Cover the $0 bed with $1 now.\n\n1. Run `make mulch`.',
  'Be quick.\n\n1. Run `${CLAUDE_PLUGIN_ROOT}/scripts/spread.sh`.\n2. Read `${CLAUDE_SKILL_DIR}/notes.md`.',
])('what the agent filled in makes no new version of %j', async (template) => {
  const box = new Sandbox();
  const given = ['herbs straw', 'zqmarker bark', ''];
  for (const [at, args] of given.entries())
    use(box, at, `${pluginAt(box, at)}/skills/mulch`, fill(template, pluginAt(box, at), args), { args });
  const runs = await scannedRuns(box);
  expect(runs.map((run) => run.version.digest)).toEqual(given.map(() => runs[0].version.digest));
  expect(runs.map((run) => run.adherence)).toEqual(given.map(() => 'deviated'));
  expect(await box.placesHolding('zqmarker')).toEqual([]);
});

test("the same text on disk is the same version, with the file's lines, and an added line is another", async () => {
  const box = new Sandbox();
  const template = 'Cover $ARGUMENTS today.\n\n1. Run `make mulch`.\n';
  box.write('.claude/skills/mulch/SKILL.md', `---\nname: mulch\ndescription: Mulch.\n---\n${template}`);
  const dir = `${box.home}/.claude/skills/mulch`;
  use(box, 0, dir, fill(template, '', 'the\nherbs'), { args: 'the\nherbs' });
  use(box, 1, dir, fill(`${template}2. Run \`make rake\`.\n3. Rest.\n`, '', 'ferns'), { args: 'ferns' });
  const [same, other] = await scannedRuns(box);
  expect([same.version.basis, same.checks.map(({ line }) => line)]).toEqual(['recognised', [7]]);
  expect([other.version.basis, other.checks.map(({ target }) => target)]).toEqual([
    'session',
    ['make mulch', 'make rake'],
  ]);
});

test("a script of the skill's plugin is one of its steps", async () => {
  const box = new Sandbox();
  const root = pluginAt(box, 1);
  const body = `1. Run \`${root}/scripts/spread.sh\`.`;
  for (const [at, error] of [undefined, 'Exit code 3'].entries())
    use(box, at, `${root}/skills/mulch`, body, { next: (file) => file.sh(`${root}/scripts/spread.sh`, error) });
  expect((await scannedRuns(box)).map(gist)).toEqual(['ok', 'failed resources script_failed']);
});

test("no sentence of a skill's body is stored, queued or exported", async () => {
  const box = new Sandbox();
  const body = `${SENTENCE}\n\n## ${SENTENCE}\n\n1. ${SENTENCE} Run \`git commit -m "${SENTENCE}"\`.\n2. Ask the user: "${SENTENCE}"`;
  use(box, 0, `${pluginAt(box, 1)}/skills/mulch`, body);
  const exporters = { jsonl: { path: `${box.state}/runs.jsonl` } };
  const pipeline = { receivers: ['sessions', 'hooks'], engine: 'lifecycle', exporters: ['jsonl'] };
  const config = { version: 1, receivers: { sessions: {}, hooks: {} }, exporters, pipelines: { main: pipeline } };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));

  const output = `<skill_content name="mulch">\n# Skill: mulch\n${body}\n\nBase directory for this skill: /skills/mulch\nRelative paths in this skill are relative to it.`;
  const state = {
    status: 'completed',
    input: { name: 'mulch' },
    output,
    metadata: { name: 'mulch', dir: '/skills/mulch' },
  };
  const part = { type: 'tool', tool: 'skill', callID: 'c', id: 'p', sessionID: 'o', messageID: 'm', state };
  const row = { at: START, hook: 'event', input: { event: { type: 'message.part.updated', properties: { part } } } };
  (await openSpool(box.host, undefined))([
    { format: opencodeHooks.name, stamp: START * 1000, body: Buffer.from(JSON.stringify(row)) },
  ]);
  const queued = filesUnder(box.state)
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join();
  expect([queued.includes('git commit'), queued.includes('zqmarker')]).toEqual([true, false]);

  await withRuntime(box, ({ ask }) => ask('scan', {}).then(() => ask('export', { asked: { patience_ms: 0 } })));
  expect(fs.readFileSync(exporters.jsonl.path, 'utf8')).toContain('git commit');
  expect(await box.placesHolding('zqmarker')).toEqual([]);
});

test('nothing is kept of a skill in an excluded folder', async () => {
  const box = new Sandbox();
  use(box, 0, `${box.home}/client/skills/mulch`, '1. Write it to `zqmarker/plan.md`.');
  const redactors = { exclude: { projects: [`${box.home}/client`] } };
  const pipelines = { main: { receivers: ['sessions'], redactors: ['exclude'], engine: 'lifecycle' } };
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({ version: 1, receivers: { sessions: {} }, redactors, pipelines }),
  );
  expect(await scannedRuns(box)).toHaveLength(1);
  expect(await box.placesHolding('zqmarker')).toEqual([]);
});
