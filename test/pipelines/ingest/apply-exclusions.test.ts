import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scannedRuns, withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

const WORD = 'quokka';

function configure(box, redactors = {}) {
  const main = { receivers: ['sessions', 'skills'], adapters: ['claude-code'], redactors: Object.keys(redactors) };
  const sections = { receivers: { sessions: {}, skills: {} }, adapters: { 'claude-code': {} }, redactors };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify({ ...sections, pipelines: { main } }));
}

/** Writes a version of a skill, and a session that follows it. */
function use(box, session, { project = 'garden', name = `${WORD}-report`, home = project } = {}) {
  const [cwd, dir] = [path.join(box.home, project), path.join(box.home, home, '.claude/skills', name)];
  const body = `Run \`scripts/${WORD}-${session}.sh\`.\n`;
  fs.mkdirSync(cwd, { recursive: true });
  box.write(`${dir}/SKILL.md`, `---\nname: ${name}\ndescription: Bills the ${WORD} account.\n---\n${body}`);
  const script = box.write(`${dir}/scripts/${WORD}-${session}.sh`, 'x');
  const transcript = new Transcript(session, { cwd }, Date.now()).user('Go.').load(dir, body).sh(script).say();
  return box.write(`.claude/projects/p/${session}.jsonl`, String(transcript));
}

const judged = async (box) =>
  (await scannedRuns(box)).map((run) => [run.version?.digest, run.verdict, run.checks.map(({ status }) => status)]);

const catalogOf = (box) =>
  withRuntime(box, async ({ runtime }) =>
    JSON.stringify(
      await runtime.store.read((db) =>
        db.all(`select path || body as text from evidence.skill_sightings
                union all select body::varchar from evidence.skill_versions`),
      ),
    ),
  );

async function twoVersions(box) {
  configure(box);
  const first = use(box, 'first');
  await judged(box);
  use(box, 'second');
  const before = await judged(box);
  expect(before.map(([, ...rest]) => rest)).toEqual([0, 1].map(() => ['ok', ['satisfied']]));
  expect(before[0][0]).not.toBe(before[1][0]);
  return { first, before };
}

test('a new pattern reaches every version and sighting, and no run is judged otherwise', async () => {
  const box = new Sandbox();
  const { before } = await twoVersions(box);
  configure(box, { patterns: { match: [WORD] } });
  expect(await judged(box)).toEqual(before);
  expect(await catalogOf(box)).not.toContain(WORD);

  configure(box);
  expect((await judged(box))[1]).toEqual(before[1]);
});

test('a run whose file is gone keeps its version and its verdict, and the prose is hidden all the same', async () => {
  const box = new Sandbox();
  const { first } = await twoVersions(box);
  use(box, 'third');
  const before = await judged(box);
  fs.rmSync(first);
  for (const match of [[WORD], [WORD, 'another']]) {
    configure(box, { patterns: { match } });
    expect(await judged(box)).toEqual(before);
  }
  expect(await catalogOf(box)).not.toContain(`${WORD} account`);
});

test.each(['before', 'after'])(
  'a folder that is excluded %s a scan is not named by the skill it shadows',
  async (when) => {
    const box = new Sandbox();
    use(box, 'own', { name: 'report' });
    use(box, 'personal', { name: 'report', home: '.' });
    const folder = path.join(box.home, '.claude/skills');
    if (when === 'after') {
      configure(box);
      await judged(box);
      expect(await catalogOf(box)).toContain(`takes ${folder}`);
    }
    configure(box, { exclude: { projects: [folder] } });
    await judged(box);
    const catalog = await catalogOf(box);
    expect(catalog).toContain('takes [excluded]');
    expect(catalog).not.toContain(folder);
  },
);
