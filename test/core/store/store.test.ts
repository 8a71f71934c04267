import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readSetting, writeSetting } from '../../../core/store/db/settings.js';
import { storeFile } from '../../../core/store/db/file-path.js';
import { Store } from '../../../core/store/store.js';
import { Sandbox } from '../../support/sandbox.js';

test('a store from a newer release is refused and untouched, also with a log left behind', async () => {
  const [closed, crashed] = [new Sandbox().state, new Sandbox()];
  const store = await Store.tryOpen(closed);
  await store.write((db) => db.run('insert into state.migrations values (999, now())'));
  const left = ['', '.wal'].map((end) =>
    crashed.write(storeFile(crashed.state) + end, fs.readFileSync(storeFile(closed) + end)),
  );
  await store.close();
  for (const [state, files] of [
    [closed, [storeFile(closed)]],
    [crashed.state, left],
  ] as const) {
    const bytes = () => Buffer.concat(files.map((file) => fs.readFileSync(file)));
    const before = bytes();
    await expect(Store.tryOpen(state)).rejects.toThrow(/newer release of sri \(store format 999.*unchanged/);
    expect(bytes().equals(before)).toBe(true);
  }
});

test('a file that is no store is named and kept', async () => {
  const box = new Sandbox();
  const file = box.write(storeFile(box.state), 'my notes');
  await expect(Store.tryOpen(box.state)).rejects.toThrow(`The store ${file} is damaged`);
  expect(fs.readFileSync(file, 'utf8')).toBe('my notes');
});

test('it has one owner and a private folder, and a failed write leaves nothing', async () => {
  const { state } = new Sandbox();
  const store = await Store.tryOpen(state);
  expect([await Store.tryOpen(state), fs.statSync(state).mode & 0o077]).toEqual([undefined, 0]);
  await expect(store.write((db) => writeSetting(db, 'half', '1').then(() => db.run('nonsense')))).rejects.toThrow(
    'nonsense',
  );
  await store.write((db) => writeSetting(db, 'whole', '1'));
  expect(await store.read(async (db) => [await readSetting(db, 'half'), await readSetting(db, 'whole')])).toEqual([
    undefined,
    '1',
  ]);
  await store.close();
});
