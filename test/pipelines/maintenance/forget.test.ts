import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../../core/store/store.js';
import { enqueue } from '../../../plugins/receivers/hooks/queue.js';
import { connect, forward } from '../../support/forwarding.js';
import { withRuntime } from '../../support/in-process.js';
import { FIXTURES, Sandbox, filesUnder } from '../../support/sandbox.js';
import { envelope, serve } from '../../support/service.js';
import { teamService } from '../../support/team.js';
import { CLIENT, sessionsIn, work } from './support.js';

const SECRET = `${CLIENT}-session`;
const bytesHolding = (box, text) => filesUnder(box.state).filter((file) => fs.readFileSync(file).includes(text));

/** Changing the redactors has every file read again from its start. */
function readEverythingAgain(box) {
  const config = fs.readFileSync(path.join(FIXTURES, '../../sri.config.yaml'), 'utf8');
  const changed = config.replace('  secrets: {}', '  secrets: {}\n  patterns: { match: [zzz] }');
  box.write('.skill-runtime/sri.config.yaml', changed.replace('[secrets]', '[secrets, patterns]'));
}

/** Posts to a receiver, as the service would. */
const post = ({ runtime }, route, body) =>
  runtime.wiring.receivers
    .flatMap(({ receiver }) => receiver.routes ?? [])
    .find((each) => each.path === route)
    .handle(
      { contentType: 'application/json', body: Buffer.from(JSON.stringify(body)) },
      runtime.openIntake(runtime.wiring.routes),
    );

test('a forgotten project is gone from every byte of the state, and no scan or import brings it back', async () => {
  const box = new Sandbox();
  const project = path.join(box.home, CLIENT);
  const file = work(box, CLIENT, SECRET);
  work(box, `${CLIENT}/sub`, 'nested', { skill: 'nested' });
  work(box, 'garden', 'kept');
  const unseen = box.write('elsewhere/late.jsonl', fs.readFileSync(file, 'utf8').replaceAll(SECRET, 'never-seen'));
  const copy = box.write(`elsewhere/${SECRET}.jsonl`, fs.readFileSync(file));
  const trials = box.write('trials.csv', `task,arm,session_id,passed\na,skill,${SECRET},true\na,none,,false\n`);
  const placeless = envelope('tool.completed', {
    session_id: 'placeless',
    payload: { tool: 'shell', command: `cat ${project}/terms.md` },
  });

  const before = await withRuntime(box, async (opened) => {
    const { ask } = opened;
    await ask('scan', {});
    await ask('import', { paths: [copy] });
    await ask('experiment_import', { paths: [trials] });
    expect(await post(opened, '/api/events', [placeless])).toMatchObject({ body: { accepted: 1 } });
    for (const { id } of await ask('runs', {})) await ask('explain', { id });
    expect(await ask('forget', { project: CLIENT, dry_run: true })).toMatchObject({ project, sessions: 3, runs: 2 });
    return ask('runs', { project: 'garden' });
  });
  expect(await box.placesHolding(CLIENT)).toEqual(expect.arrayContaining([expect.stringMatching(/duckdb$/)]));

  await withRuntime(box, async ({ ask }) => {
    expect(await ask('forget', { project })).toMatchObject({ sessions: 3, runs: 2, skills: 2, named_by: [] });
    expect(bytesHolding(box, CLIENT)).toEqual([]);
    expect(await ask('runs', {})).toEqual(before);
  });
  expect(await box.placesHolding(CLIENT)).toEqual([]);

  readEverythingAgain(box);
  await withRuntime(box, async (opened) => {
    const { ask } = opened;
    await ask('scan', { cwd: project });
    expect(await ask('import', { paths: [unseen, copy] })).toMatchObject({
      new_events: 0,
      notes: [expect.stringContaining('forget')],
    });
    await post(opened, '/api/events', [{ ...placeless, event_id: 'other', session_id: 'other' }]);
    expect(await sessionsIn(ask)).toEqual(['kept']);
    expect(await ask('imports', {})).toMatchObject([{ files: [] }]);
    expect(await ask('experiments', {})).toMatchObject([{ trials: 2 }]);
    await expect(ask('forget', { project })).rejects.toThrow('Nothing of the project');
  });
  expect(await box.placesHolding(CLIENT)).toEqual([]);

  // Forgetting is about the past.
  work(box, CLIENT, 'afterwards', { daysAgo: -0.01 });
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    expect(await ask('runs', { project })).toMatchObject([{ session_id: 'afterwards', checks: { length: 1 } }]);
  });
});

test('a forgotten session stays away when it goes on, and when its fork repeats it', async () => {
  const box = new Sandbox();
  const file = work(box, 'garden', SECRET, { daysAgo: 2 });
  const rows = fs.readFileSync(file, 'utf8');
  const fork = work(box, 'garden', 'z-fork');
  fs.writeFileSync(
    fork,
    rows.replaceAll(`"sessionId":"${SECRET}"`, '"sessionId":"z-fork"') + fs.readFileSync(fork, 'utf8'),
  );
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await expect(ask('forget', { session: 'quo' })).rejects.toThrow('No session "quo"');
    await expect(ask('forget', {})).rejects.toThrow('either --project or --session');
    const [event] = (await ask('sql', { sql: `select id from events where session_id = '${SECRET}'` })).rows.flat();
    const queued = { id: event, fact: { type: 'turn.started' }, session_id: SECRET, time: 1, position: 0 };
    enqueue(box.state, [{ format: 'claude-code-hooks', events: [queued as never] }], 1e6);
    expect(await ask('forget', { session: SECRET.slice(0, 8) })).toMatchObject({ session: SECRET, runs: 1 });
  });
  expect(await box.placesHolding(SECRET)).toEqual([]);

  fs.appendFileSync(file, rows.replaceAll('-main-', '-more-'));
  readEverythingAgain(box);
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    expect(await ask('runs', {})).toMatchObject([{ session_id: 'z-fork', artifacts: [{ path: 'z-fork.txt' }] }]);
  });
  expect(await box.placesHolding(`${SECRET}.txt`)).toEqual([]);
});

test("a name that fits two projects removes nothing, and other projects' sessions are only pointed out", async () => {
  const box = new Sandbox();
  work(box, 'a/shop', 'one', { skill: 'one' });
  work(box, 'b/shop', 'two', { skill: 'two', more: (each) => each.sh(`cat ${box.home}/a/shop/x.md`) });
  work(box, 'a/shop-docs', 'three', { skill: 'three' });
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await expect(ask('forget', { project: 'shop' })).rejects.toThrow('several projects');
    expect(await ask('forget', { project: `${box.home}/a/shop/` })).toMatchObject({ sessions: 1, named_by: ['two'] });
    expect(await sessionsIn(ask)).toEqual(['three', 'two']);
  });
});

test('a removal whose rewrite was cut short says so, and the next one finishes it', async () => {
  const box = new Sandbox();
  work(box, CLIENT, SECRET);
  await withRuntime(box, ({ ask }) => ask('scan', {}));
  await withRuntime(box, async ({ ask }) => {
    box.write('.skill-runtime/data/scratch', 'a file where the folder should be');
    await expect(ask('forget', { project: CLIENT })).rejects.toThrow(/bytes are still in|scratch/);
    expect(await sessionsIn(ask)).toEqual([]);
  });
  await withRuntime(box, ({ ask }) => ask('prune', { days: 1000 }));
  expect(await box.placesHolding(CLIENT)).toEqual([]);
});

test('while the file is swapped, no write is lost, reads wait, and an endless query gives way', async () => {
  const box = new Sandbox();
  const store = (await Store.tryOpen(box.state)) as Store;
  await store.write((db) => db.run('create table state.trial (n integer)'));
  const count = async () => (await store.read((db) => db.all('from state.trial'))).length;
  const endless = store.read((db) => db.all('select sum(hash(range)) from range(1000000000000)')).catch(String);
  let swapped = false;
  const swapping = Promise.all([store.replaceWith(store), store.replaceWith(store)]).finally(() => (swapped = true));
  let written = 0;
  while (!swapped || written < 3) {
    await store.write((db) => db.run('insert into state.trial values (1)'));
    expect(await count()).toBe(++written);
  }
  await swapping;
  expect(await endless).toMatch(/interrupt/i);
  await expect(store.read((db) => db.all(`from read_text('${box.write('other.txt', 'x')}')`))).rejects.toThrow(
    'disabled',
  );
  await store.close();
});

test('the command asks first, and works through the service while the session goes on sending', async () => {
  const box = new Sandbox();
  const service = await serve(box);
  const send = (session_id) =>
    service.post([envelope('skill.activated', { session_id, turn_id: `t${Math.random()}` })]);
  await send(SECRET);
  expect((await service.post({ session: SECRET }, '/api/forget')).status).toBe(403);
  expect(await box.sri('forget', '--session', SECRET)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });

  let done = false;
  const forgetting = box.sri('forget', '--session', SECRET, '--yes').finally(() => (done = true));
  let sent = 0;
  for (; !done; sent++)
    expect((await Promise.all([send(SECRET), send('kept')])).map(({ status }) => status)).toEqual([200, 200]);
  expect((await forgetting).stdout).toContain(`Forgot the session ${SECRET}`);
  await send(SECRET);
  expect((await service.ask('runs')).map((run) => run.session_id)).toEqual(Array(sent).fill('kept'));
  await service.stop();
  expect(await box.placesHolding(SECRET)).toEqual([]);
});

test("an admin forgets on a team server, and the copy for viewers' SQL goes too", async () => {
  const box = new Sandbox();
  const { call, tokens } = await teamService(box);
  const send = (session_id) =>
    call('/api/events', { token: tokens.ingest, json: [envelope('skill.activated', { session_id })] });
  const stored = async () =>
    (await call('/api/sql', { token: tokens.viewer, json: { sql: 'select session_id from runs order by 1' } })).body;
  await Promise.all([send(SECRET), send('kept')]);
  expect(await stored()).toHaveLength(2);
  const { body } = await call('/api/forget', { token: tokens.admin, json: { session: SECRET } });
  expect(body).toMatchObject({ session: SECRET, runs: 1 });
  await send(SECRET);
  expect(bytesHolding(box, SECRET)).toEqual([]);
  expect(await stored()).toEqual([{ session_id: 'kept' }]);
});

test('a workstation that forwards it all again, or for the first time, brings nothing back', async () => {
  const [box, server] = [new Sandbox(), new Sandbox()];
  const team = await teamService(server);
  await connect(box, team.url, team.tokens.ingest, team.tls?.tlsCert);
  work(box, CLIENT, SECRET);
  work(box, 'garden', 'kept');
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await forward(ask);
    expect(await team.ask('forget', { project: CLIENT })).toMatchObject({ sessions: 1, runs: 1 });
    expect(bytesHolding(server, CLIENT)).toEqual([]);
    work(box, CLIENT, 'was-offline');
    await ask('scan', {});
    expect(await forward(ask, { resend: true })).toMatchObject({ error: null });
  });
  expect(await sessionsIn(team.ask)).toEqual(['kept']);
  expect(bytesHolding(server, CLIENT)).toEqual([]);
});

test("a forgotten file leaves its import's list, also if its name starts another's", () => {
  const box = new Sandbox();
  const paths = Object.entries({ 'a.json': 'gone', 'a.jsonl': 'kept', 'a.json.1': 'rotated' }).map(
    ([name, session_id]) => box.write(name, `${JSON.stringify(envelope('skill.activated', { session_id }))}\n`),
  );
  return withRuntime(box, async ({ ask }) => {
    await ask('import', { paths, profile: 'events' });
    await ask('forget', { session: 'gone' });
    const [{ files }] = await ask('imports', {});
    expect(files.map(({ file }) => file).sort()).toEqual(paths.slice(1).sort());
  });
});
