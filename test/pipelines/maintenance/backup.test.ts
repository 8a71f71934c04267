import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { currentPosition } from '../../../core/store/read/changes.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope, serve } from '../../support/service.js';
import { CLIENT, sessionsIn, work } from './support.js';

async function change(file, sql) {
  const instance = await DuckDBInstance.create(file, { storage_compatibility_version: 'v1.4.0' });
  const db = await instance.connect();
  await db.run(sql);
  db.closeSync();
  instance.closeSync();
  return file;
}

test('a backup that is made while events arrive is one moment, and restores under the running service', async () => {
  const box = new Sandbox();
  const service = await serve(box);
  let sent = 0;
  const send = async () => {
    const session_id = `s${++sent}`;
    const pair = ['skill.activated', 'turn.completed'].map((type) => envelope(type, { session_id }));
    expect((await service.post(pair)).status).toBe(200);
  };
  await send();
  let done = false;
  const backingUp = box.json('backup', '.').finally(() => (done = true));
  while (!done) await send();
  const { file, sessions, events } = await backingUp;
  expect([path.dirname(file), fs.statSync(file).mode & 0o777, events]).toEqual([box.project, 0o600, 2 * sessions]);
  await send();
  expect(await service.ask('runs')).toHaveLength(sent);

  expect((await box.sri('restore', file, '--yes')).stdout).toContain(`Restored ${sessions} session`);
  expect(await service.ask('runs')).toHaveLength(sessions);
  await send();
  expect(await service.ask('runs')).toHaveLength(sessions + 1);
  expect(service.log()).not.toContain('warning');
});

test('a restore elsewhere gives the same runs; here it keeps the forgotten out, and numbers only grow', async () => {
  const [box, other] = [new Sandbox(), new Sandbox()];
  const file = path.join(box.home, "it's.duckdb");
  work(box, 'garden', 'kept');
  work(box, 'garden', `${CLIENT}-visit`);
  work(box, CLIENT, 'project');
  await withRuntime(box, async ({ ask, runtime }) => {
    await ask('scan', {});
    const runs = await ask('runs', {});
    await ask('backup', { path: file });
    await withRuntime(other, async (there) => {
      await there.ask('restore', { path: file });
      expect(await there.ask('runs', {})).toEqual(runs);
      expect(await there.ask('schema', {})).toEqual(await ask('schema', {}));
    });

    work(box, 'garden', 'newer');
    await ask('scan', {});
    await ask('forget', { project: CLIENT });
    await ask('forget', { session: `${CLIENT}-visit` });
    const before = await runtime.store.read(currentPosition);
    expect(await ask('restore', { path: file })).toMatchObject({ sessions: 1, left_forgotten: 2 });
    expect(await sessionsIn(ask)).toEqual(['kept']);
    await ask('scan', {});
    expect(await sessionsIn(ask)).toEqual(['kept', 'newer']);
    const after = await runtime.store.read(currentPosition);
    expect([after.record > before.record, after.revision > before.revision]).toEqual([true, true]);
  });
  expect(await box.placesHolding(CLIENT)).toEqual([]);
});

test('a wrong file is named, and neither it nor the store changes', async () => {
  const box = new Sandbox();
  work(box, 'garden', 'kept');
  const at = (name) => path.join(box.home, name);
  await withRuntime(box, async ({ ask, runtime }) => {
    await ask('scan', {});
    await ask('backup', { path: at('good') });
    const good = fs.readFileSync(at('good'));
    await expect(ask('backup', { path: at('good') })).rejects.toThrow('exists already');
    await expect(ask('backup', { path: at('no/such') })).rejects.toThrow('no such file or folder');
    await expect(ask('backup', { path: runtime.store.file, force: true })).rejects.toThrow("store's own folder");
    expect(fs.readFileSync(at('good')).equals(good)).toBe(true);

    const refusals = [
      [at('missing'), 'no such file'],
      [box.project, 'it is a folder'],
      [runtime.store.file, "store's own folder"],
      [box.write('empty', ''), 'not a file that `sri backup` wrote'],
      [box.write('runs.csv', 'a,b\n1,2\n'), 'not a file that `sri backup` wrote'],
      [await change(at('foreign'), 'create table t (a int)'), 'not a file that `sri backup` wrote'],
      [await change(box.write('newer', good), 'insert into state.migrations values (999, now())'), 'newer release'],
      [box.write('cut', good.subarray(0, good.length / 2)), 'it is damaged'],
      [box.write('rotten', Buffer.from(good).fill(7, good.length / 2)), 'it is damaged'],
    ];
    for (const [file, words] of refusals) await expect(ask('restore', { path: file }), file).rejects.toThrow(words);
    expect(await sessionsIn(ask)).toEqual(['kept']);
    await ask('backup', { path: at('cut'), force: true });
    expect(await ask('restore', { path: at('cut') })).toMatchObject({ runs: 1 });
    expect(fs.readdirSync(path.join(box.state, 'data/scratch'))).toEqual([]);
  });
});

test("a missing folder is made, unless it would lie in the store's own or in a file", async () => {
  const box = new Sandbox();
  const { file } = await box.json('backup', 'new/deeper/');
  const folder = path.join(box.project, 'new/deeper');
  expect([path.dirname(file), fs.statSync(folder).mode & 0o777]).toEqual([folder, 0o700]);
  await withRuntime(box, async ({ ask }) => {
    const inside = path.join(box.state, 'data/new/deeper/');
    await expect(ask('backup', { path: inside })).rejects.toThrow("store's own folder");
    expect(fs.existsSync(path.dirname(inside))).toBe(false);
    await expect(ask('backup', { path: `${file}/` })).rejects.toThrow('Cannot write');
  });
});
