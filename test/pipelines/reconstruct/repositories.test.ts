import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inMainCheckout } from '../../../core/util/checkouts.js';
import { editConfig, forward, mockServer } from '../../support/forwarding.js';
import { scannedRuns, withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

const BODY = '1. Run `scripts/dig.sh`.\n';
const SKILL = '.claude/skills/dig';

function repository(box) {
  const main = `${box.home}/zqorchard`;
  box.write(`${main}/.git/HEAD`, '');
  box.write(`${main}/${SKILL}/SKILL.md`, `---\nname: dig\ndescription: Digs.\n---\n${BODY}`);
  box.write(`${main}/${SKILL}/scripts/dig.sh`, 'true');
  return main;
}

function worktree(box, main, name) {
  const tree = `${box.home}/trees/${name}`;
  box.write(`${tree}/.git`, `gitdir: ../../zqorchard/.git/worktrees/${name}\n`);
  box.write(`${main}/.git/worktrees/${name}/commondir`, '../..\n');
  box.write(`${main}/.git/worktrees/${name}/gitdir`, `${tree}/.git\n`);
  return tree;
}

function use(box, id, cwd, { loaded = cwd, ran = cwd } = {}) {
  const file = new Transcript(id, { cwd }, Date.now() - 9000).user('Go.').load(`${loaded}/${SKILL}`, BODY);
  box.write(`.claude/projects/p/${id}.jsonl`, String(file.sh(`sh ${ran}/${SKILL}/scripts/dig.sh`).say()));
}

function exclude(box, folder) {
  const main = { receivers: ['sessions', 'skills'], adapters: ['claude-code'], redactors: ['exclude'] };
  const sections = { receivers: { sessions: {}, skills: {} }, adapters: { 'claude-code': {} } };
  const redactors = { exclude: { projects: [folder] } };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify({ ...sections, redactors, pipelines: { main } }));
}

test.each([
  ['/w/app/.claude/worktrees/a/src/x', '/w/app/src/x'],
  ['/w/app/.worktrees/1', '/w/app'],
  ['C:/w/app.worktrees/1/x', 'C:/w/app/x'],
  ['/home/dev/.codex/worktrees/a1/app', '/home/dev/.codex/worktrees/a1/app'],
  ['/var/home/dev/.codex/worktrees/a1/app', '/var/home/dev/.codex/worktrees/a1/app'],
  ['/w/app/.git/worktrees/a', '/w/app/.git/worktrees/a'],
  ['/w/app/docs/worktrees/a', '/w/app/docs/worktrees/a'],
])('by its path alone, %s is %s', (path, main) => expect(inMainCheckout(path)).toBe(main));

test("a worktree's repository is remembered after it is deleted, and a filter finds all its worktrees", async () => {
  const box = new Sandbox();
  const main = repository(box);
  const tree = worktree(box, main, '1');
  for (const [at, cwd] of [main, tree, `${main}/app`, `${main}/.worktrees/fix/gone`].entries()) use(box, `s${at}`, cwd);
  await scannedRuns(box);
  for (const folder of [tree, `${main}/.git/worktrees`]) fs.rmSync(folder, { recursive: true });
  use(box, 'late', tree);
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await ask('rebuild', {});
    for (const project of [main, 'zqorchard']) expect(await ask('runs', { project })).toHaveLength(5);
    expect(await ask('runs', { project: tree })).toHaveLength(2);
    const sql = 'select repository from runs union select repository from sessions';
    expect((await ask('sql', { sql })).rows).toEqual([[main]]);
  });
});

test("a deleted worktree in a tool's folder of the home is not the home's", async () => {
  const box = new Sandbox();
  const cwd = `${box.home}/.codex/worktrees/a1/app`;
  vi.stubEnv('HOME', box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  use(box, 's', cwd);
  expect((await scannedRuns(box))[0].repository).toBe(cwd);
});

test("a worktree's copy of a script is the skill's script, and another repository's is not", async () => {
  const box = new Sandbox();
  const main = repository(box);
  const [one, gone] = [worktree(box, main, '1'), `${main}/.worktrees/fix/gone`];
  use(box, 'entered', main, { ran: one });
  use(box, 'by-path', main, { ran: `${main}/.claude/worktrees/gone` });
  use(box, 'uncommitted', one, { loaded: main });
  use(box, 'branch', gone, { loaded: main });
  use(box, 'other', main, { ran: `${box.home}/other` });
  const missed = (await scannedRuns(box)).filter((run) => run.adherence !== 'followed');
  expect(missed.map((run) => run.session_id)).toEqual(['other']);
});

test.each(['forget', 'exclude', 'exclude first'])('%s: a repository takes its worktrees with it', async (how) => {
  const box = new Sandbox();
  const main = repository(box);
  const [kept, gone] = [worktree(box, main, '1'), worktree(box, main, '2')];
  for (const [at, cwd] of [kept, gone, `${box.home}/other`].entries()) use(box, `s${at}`, cwd);
  if (how !== 'exclude first') {
    await scannedRuns(box);
    fs.rmSync(gone, { recursive: true });
  }
  if (how === 'forget') await withRuntime(box, ({ ask }) => ask('forget', { project: 'zqorchard' }));
  else exclude(box, main);
  expect((await scannedRuns(box)).map((run) => run.session_id)).toEqual(['s2']);
  await withRuntime(box, async ({ runtime }) =>
    expect(await runtime.store.read((db) => db.all('from evidence.checkouts'))).toEqual([]),
  );
  const places = (await box.placesHolding('zqorchard')).filter((place) => !place.endsWith('.yaml'));
  if (how !== 'exclude') expect(places).toEqual([]);
});

test("a deleted worktree that the session places in a repository is that repository's, and is excluded with it", async () => {
  const box = new Sandbox();
  const [originalCwd, worktreePath] = [`${box.home}/zqorchard`, `${box.home}/trees/1`];
  const file = new Transcript('s', { cwd: worktreePath });
  file.rows.push({ type: 'worktree-state', worktreeSession: { originalCwd, worktreePath }, sessionId: 's' });
  box.write('.claude/projects/p/s.jsonl', String(file.user('Go.').load(`${worktreePath}/${SKILL}`).say()));
  expect(await scannedRuns(box)).toMatchObject([{ project: worktreePath, repository: originalCwd }]);
  exclude(box, originalCwd);
  expect(await scannedRuns(box)).toEqual([]);
});

test("a forwarded session takes its repository's checkouts along", async () => {
  const box = new Sandbox();
  const main = repository(box);
  use(box, 's', worktree(box, main, '1'), { loaded: main });
  await scannedRuns(box);
  const server = await mockServer();
  editConfig(box, (config, pipeline) => {
    config.exporters = { forward: { servers: [server.url], token_file: box.write('token', 'sri_token') } };
    pipeline.exporters = ['forward'];
  });
  await withRuntime(box, ({ ask }) => forward(ask));
  expect(server.parcels[0].grounds.checkouts).toContainEqual({ path: `${box.home}/trees/1`, repository: main });
});
