import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readSkillFolder } from '../../../../core/skills/read-folder.js';
import { extractionCache } from '../../../../core/store/write/skill-catalog.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';
import { gist } from '../../../support/story.js';
import { Transcript } from '../../../support/transcript.js';

const BODY = '1. Read `notes.md`.\n2. Run `make`.\n';
const ORDER = 'expectations:\n  - { kind: resource, target: notes.md, before: make }\n';

function plant(box, folder, body = BODY) {
  box.write(`${folder}/notes.md`, 'Notes.');
  return path.dirname(box.write(`${folder}/SKILL.md`, `---\nname: k\ndescription: K.\n---\n${body}`));
}

/** A session that ran `make` before it read the notes. Resolves once its times have passed. */
function use(box, id, dir, body = BODY) {
  const file = new Transcript(id, { cwd: box.project }, Date.now()).user('Go.').load(dir, body);
  box.write(`.claude/projects/p/${id}.jsonl`, String(file.sh('make').sh(`cat ${dir}/notes.md`).say()));
  return new Promise((resolve) => setTimeout(resolve, file.time - Date.now() + 30));
}

const scanned = async (ask) => ask('scan', {}).then(async () => (await ask('runs', {})).reverse());

test('editing, swapping or removing a skill changes no old run, and a new run follows the new version', async () => {
  const box = new Sandbox();
  const [first, second] = [plant(box, 'library/first'), plant(box, 'library/second')];
  box.write('library/second/more.md', 'More.');
  const dir = path.join(box.home, '.claude/skills/k');
  fs.mkdirSync(path.dirname(dir), { recursive: true });
  fs.symlinkSync(first, dir);
  await withRuntime(box, async ({ ask }) => {
    await use(box, 'old', dir);
    const [old] = await scanned(ask);
    expect([gist(old), old.version.basis]).toEqual(['ok', 'recognised']);

    // The other folder has the same text, and files that are older than the run.
    fs.rmSync(dir);
    fs.symlinkSync(second, dir);
    expect(await scanned(ask)).toEqual([old]);
    await use(box, 'new', dir);
    const both = await scanned(ask);
    expect(both[1].version.digest).not.toBe(old.version.digest);

    plant(box, 'library/second', 'Never run `make`.');
    expect(await scanned(ask)).toEqual(both);
    fs.rmSync(dir);
    await ask('scan', {});
    await ask('rebuild', {});
    expect(await scanned(ask)).toEqual(both);
    expect([await ask('skills', {}), (await ask('skills', { all: true }))[0].state]).toEqual([[], 'removed']);
  });
});

test('a version that an older extractor read is extracted again, and its runs are judged again', async () => {
  const box = new Sandbox();
  const body = `${BODY}3. Run \`npm test\`.`;
  const dir = plant(box, '.claude/skills/k', body);
  await use(box, 's', dir, body);
  await withRuntime(box, async ({ ask, runtime }) => {
    const { version } = await readSkillFolder(dir);
    await ask('scan', {});
    const older = JSON.stringify({ ...version, extractor_version: 0, expectations: [] });
    await runtime.store.write((db) =>
      db.run('update evidence.skill_versions set extractor_version = 0, body = $1', [older]),
    );
    await ask('rebuild', {});
    expect((await ask('runs', {})).map(gist)).toEqual(['ok']);
    expect((await scanned(ask)).map(gist)).toEqual(['needs_review outcome verification_not_run']);
  });
});

test('a later process takes a known version from the store, and sees the same skill with the same problems', async () => {
  const box = new Sandbox();
  const dir = plant(box, '.claude/skills/k', `${BODY}3. Read [the rest](gone.md).`);
  box.write(`${dir}/expectations.yaml`, `${ORDER}ignore: [cargo]\n`);
  plant(box, '.claude/skills/broken');
  box.write('.claude/skills/broken/expectations.yaml', 'expectations: 3');
  const seen = async () => {
    await box.json('scan');
    return withRuntime(box, async ({ ask, runtime }) => ({
      skills: await ask('skills', {}),
      sightings: await runtime.store.read((db) => db.all('from evidence.skill_sightings order by all')),
    }));
  };
  const first = await seen();
  expect(await seen()).toMatchObject(first);
  const { version, problems } = (await readSkillFolder(dir))!;
  expect(first.skills.flatMap((skill) => skill.problems.map(({ code }) => code))).toEqual(
    expect.arrayContaining(['expectations_invalid', 'expectations_unused_ignore', 'missing_file']),
  );
  await withRuntime(box, async ({ runtime }) => {
    const recall = extractionCache(runtime.store);
    expect(await recall(dir, version.digest)).toEqual({ expectations: version.expectations, problems });
    expect(await recall(dir, 'another')).toBeUndefined();
  });
});
