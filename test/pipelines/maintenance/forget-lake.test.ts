import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { readLake } from '../../support/lake.js';
import { Sandbox } from '../../support/sandbox.js';
import { work } from './support.js';

const CONFIG = `version: 1
receivers: { sessions: {}, skills: {} }
adapters: { claude-code: {} }
exporters: { parquet: { path: ~/lake } }
pipelines:
  main: { receivers: [sessions, skills], adapters: [claude-code], exporters: [parquet] }
`;

test("forget rewrites the lake's files, also for what the store has pruned", async () => {
  const box = new Sandbox();
  box.write('.skill-runtime/sri.config.yaml', CONFIG);
  work(box, 'garden', 'kept');
  work(box, 'garden', 'single');
  work(box, 'client', 'recent');
  work(box, 'client', 'pruned', { daysAgo: 40 });
  work(box, 'client-two', 'also-pruned', { daysAgo: 40 });
  const lake = path.join(box.home, 'lake');
  const inLake = async () =>
    (await readLake(lake, 'select session_id from runs order by 1')).map((row) => row.session_id);
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await ask('export', { asked: { patience_ms: 0 } });
    await ask('prune', { days: 30 });
    for (const dry_run of [true, false])
      expect(await ask('forget', { project: 'client', dry_run })).toMatchObject({ runs: 1, exported_runs: 2 });
    await ask('forget', { session: 'single' });
    expect(await inLake()).toEqual(['also-pruned', 'kept']);
    expect(await ask('forget', { session: 'also-pruned' })).toMatchObject({ runs: 0, exported_runs: 1 });
    await expect(ask('forget', { session: 'also-pruned' })).rejects.toThrow('is stored');
  });
  expect(fs.readdirSync(lake, { recursive: true }).filter((name) => String(name).endsWith('parquet'))).toHaveLength(1);
});

test.each([
  ['has moved', CONFIG.replace('~/lake', '~/other')],
  ['is in no pipeline', CONFIG.replace(', exporters: [parquet]', '')],
  ['is gone', CONFIG.replace(', exporters: [parquet]', '').replace(/^exporters:.*/m, '')],
])('forget reaches a lake whose exporter %s', async (_, config) => {
  const box = new Sandbox();
  box.write('.skill-runtime/sri.config.yaml', CONFIG);
  work(box, 'garden', 'kept');
  work(box, 'client', 'gone');
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await ask('export', { asked: { patience_ms: 0 } });
  });
  box.write('.skill-runtime/sri.config.yaml', config);
  await withRuntime(box, async ({ ask }) => {
    for (const dry_run of [true, false])
      expect(await ask('forget', { project: 'client', dry_run })).toMatchObject({ exported_runs: 1 });
  });
  expect(await readLake(path.join(box.home, 'lake'), 'select session_id from runs')).toEqual([{ session_id: 'kept' }]);
});
