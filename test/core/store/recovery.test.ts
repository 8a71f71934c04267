import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { writeSetting } from '../../../core/store/db/settings.js';
import { storeFile } from '../../../core/store/db/file-path.js';
import { Store } from '../../../core/store/store.js';
import { diskError } from '../../../core/util/errors.js';
import { diskProblem } from '../../../pipelines/operations/disk-health.js';
import { work } from '../../pipelines/maintenance/support.js';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../support/service.js';

test.each([0, 4096, 8192])('a lock and a store that a full disk cut at %i bytes are made again', async (size) => {
  const [first, box] = [new Sandbox(), new Sandbox()];
  await (await Store.tryOpen(first.state)).close();
  const headers = fs.readFileSync(path.join(first.state, 'data/owner.lock')).subarray(0, size);
  for (const file of [storeFile(box.state), path.join(box.state, 'data/owner.lock')]) box.write(file, headers);
  await (await Store.tryOpen(box.state)).close();
  expect(fs.readdirSync(path.join(box.state, 'data')).sort()).toEqual(['owner.lock', 'panorama.duckdb']);
});

test.each([
  ['cut to its headers', (bytes) => bytes.subarray(0, 8192)],
  ['cut in half', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten', (bytes) => bytes.fill(7, 3 * 4096)],
])('a store that was %s is called damaged, and a restore replaces it', async (_, damage) => {
  const box = new Sandbox();
  work(box, 'garden', 'one');
  await box.json('scan');
  const { file } = await box.json('backup', 'kept.duckdb');
  const damaged = damage(fs.readFileSync(storeFile(box.state)));
  box.write(storeFile(box.state), damaged);
  expect((await box.sri('doctor')).stdout).toMatch(/is damaged[^]*sri restore/);
  expect((await box.sri('restore', '--yes', box.write('notes.txt', 'no backup'))).code).toBe(1);
  expect(fs.readFileSync(storeFile(box.state)).equals(damaged)).toBe(true);
  expect(await box.json('restore', '--yes', file)).toMatchObject({ runs: 1 });
});

test('a write to a deleted store fails', async () => {
  const { state } = new Sandbox();
  const store = await Store.tryOpen(state);
  fs.rmSync(state, { recursive: true });
  await expect(store.write((db) => writeSetting(db, 'lost', '1'))).rejects.toThrow('was deleted');
  await store.close();
});

test.each(['', 'run'])('the service ends once the folder "%s" of its state is deleted', async (folder) => {
  const box = new Sandbox();
  const { child, log } = await serve(box);
  fs.rmSync(path.join(box.state, folder), { recursive: true, maxRetries: 5 });
  expect(await child.exited).toBe(1);
  expect(log()).toContain('was deleted');
});

test('doctor reports a failed write, but not a full disk that has room again', async () => {
  const { state } = new Sandbox();
  await (await Store.tryOpen(state)).close();
  expect(diskProblem(state, 'File too large')?.problem).toContain('could not be stored');
  expect(diskProblem(state, 'Cannot write it: the disk is full.')).toBeUndefined();
});

test('a lack of permission is put in plain words', () => {
  const error = Object.assign(new Error("EACCES: permission denied, mkdir '/home/dev/x'"), { path: '/home/dev/x' });
  expect(diskError(error)).toMatchObject({
    message: 'Cannot use /home/dev/x: permission denied.',
    nextStep: expect.stringContaining('SRI_HOME'),
  });
});

test.each([`a'b"c $&é%20#;:*[x]{y}`, 'back\\slash\nline', 'what?', 'a?b\\[c]'])(
  'the store, its backups and a lake work in the folder %j',
  async (name) => {
    const box = new Sandbox();
    const folder = (box.env.SRI_HOME = path.join(box.home, 'odd', name));
    const main = { receivers: ['sessions'], adapters: ['claude-code'], exporters: ['parquet'] };
    const components = { receivers: { sessions: {} }, adapters: { 'claude-code': {} } };
    const config = { ...components, exporters: { parquet: { path: 'lake' } }, pipelines: { main } };
    box.write(path.join(folder, 'sri.config.yaml'), JSON.stringify(config));
    work(box, 'garden', 'one');
    work(box, 'garden', 'two');
    await box.json('scan');
    await box.json('export');
    const { file } = await box.json('backup', path.join(folder, 'kept.duckdb'));
    expect(await box.json('forget', '--yes', '--session', 'two')).toMatchObject({ runs: 1, exported_runs: 1 });
    expect(await box.json('restore', '--yes', file)).toMatchObject({ runs: 1 });
    await box.json('sql', 'from runs', '--output', path.join(folder, 'runs.parquet'));
    expect(fs.statSync(path.join(folder, 'runs.parquet')).size).toBeGreaterThan(0);
    expect(fs.readdirSync(path.dirname(folder))).toEqual([name]);
  },
);

test("a store's log lies beside it in a folder with a question mark, where the next start finds it", async () => {
  const state = path.join(new Sandbox().home, 'what?');
  const store = await Store.tryOpen(state);
  await store.write((db) => writeSetting(db, 'kept', 'zqmark'));
  expect(fs.readFileSync(`${storeFile(state)}.wal`).includes('zqmark')).toBe(true);
  await store.close();
});
