import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../../pipelines/config/load.js';
import { retentionJob } from '../../../pipelines/service/retention.js';
import { Service } from '../../../pipelines/service/service.js';
import { withRuntime } from '../../support/in-process.js';
import { ROOT, Sandbox } from '../../support/sandbox.js';
import { eventually } from '../../support/service.js';
import { DAY_MS, sessionsIn, work } from './support.js';

const keeping = (box, days) =>
  box.write(
    '.skill-runtime/sri.config.yaml',
    `retention_days: ${days}\n${fs.readFileSync(path.join(ROOT, 'sri.config.yaml'), 'utf8')}`,
  );

function history() {
  const box = new Sandbox();
  work(box, 'garden', 'ancient-session', { daysAgo: 40 });
  work(box, 'garden', 'recent', { daysAgo: 29 });
  const resumed = (transcript) => Object.assign(transcript, { time: Date.now() - DAY_MS }).user('Once more.');
  work(box, 'garden', 'resumed', { daysAgo: 50, more: resumed });
  return box;
}

test('prune removes whole sessions by their last event, from the file too, and a scan leaves them out', async () => {
  const box = history();
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const runs = await ask('runs', {});
    await expect(ask('prune', {})).rejects.toThrow('No retention is set');
    await expect(ask('prune', { days: 0 })).rejects.toThrow('one day or more');
    for (const dry_run of [true, false])
      expect(await ask('prune', { days: 30, dry_run })).toMatchObject({ sessions: 1, runs: 1, dry_run });
    await ask('scan', {});
    await ask('rebuild', {});
    expect(await ask('runs', {})).toEqual(runs.filter((run) => run.session_id !== 'ancient-session'));
  });
  expect(await box.placesHolding('ancient-session')).toEqual([]);
  expect((await box.sri('prune', '--days', '7')).stdout).toMatch(/^Removed 1 session \(1 run, \d+ events\) that ended/);
});

test('the service applies retention_days after its first scan, and again a day later', async () => {
  const box = history();
  keeping(box, 30);
  await withRuntime(box, async ({ ask, runtime, warnings }) => {
    const service = new Service(runtime);
    await service.start();
    await service.firstScan;
    await eventually(async () => expect(await sessionsIn(ask)).toEqual(['recent', 'resumed']));
    await service.stop();

    let [now, looks] = [Date.now(), 0];
    runtime.clock = () => (looks++, now);
    const worker = retentionJob(runtime, (error) => warnings.push(error), 5);
    worker.request(0);
    await eventually(() => expect(looks).toBeGreaterThan(5));
    expect(await sessionsIn(ask)).toEqual(['recent', 'resumed']);
    now += 2 * DAY_MS;
    await eventually(async () => expect(await sessionsIn(ask)).toEqual(['resumed']));
    await worker.stop();
    expect(warnings).toEqual([]);
  });
});

test.each([
  ['30', 30],
  ['"30"', 30],
  ['${env:KEEP:-7}', 7],
  ['', undefined],
  ...['0', '-1', '1.5', '30d', 'true', '[30]'].map((days) => [days, 'sri.config.yaml:1:17: retention_days must be']),
])('retention_days: %s gives %s', async (written, result) => {
  const box = new Sandbox();
  keeping(box, written);
  const days = await loadConfig({ host: box.host }).then((config) => config.retention_days, String);
  expect(days).toEqual(typeof result === 'string' ? expect.stringContaining(result) : result);
});

test('a pruned session stays out when its file is touched or moved, and only what it adds comes in', async () => {
  const box = new Sandbox();
  const file = work(box, 'garden', 'old', { daysAgo: 40 });
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await ask('prune', { days: 30 });
    fs.utimesSync(file, new Date(), new Date(Date.now() + 5000));
    await ask('scan', {});
    const moved = box.write('.claude/projects/elsewhere/old.jsonl', fs.readFileSync(file));
    fs.rmSync(file);
    await ask('scan', {});
    expect(await sessionsIn(ask)).toEqual([]);
    fs.appendFileSync(moved, fs.readFileSync(work(box, 'garden', 'old')));
    await ask('scan', {});
    const ages = (await ask('runs', {})).map((run) => Math.round((Date.now() - Date.parse(run.started_at)) / DAY_MS));
    expect(ages).toEqual([1]);
  });
});
