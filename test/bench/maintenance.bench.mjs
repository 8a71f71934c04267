// Removing and backing up write the whole store, so the floor is DuckDB's own copy of it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { writeClaudeHistory } from './claude-history.mjs';
import { MEGABYTES } from './history.mjs';
import { SRI, report, timedNode, withScratch } from './measure.mjs';

async function bareCopy(from, to) {
  const began = performance.now();
  const instance = await DuckDBInstance.create(':memory:', { storage_compatibility_version: 'v1.4.0' });
  const db = await instance.connect();
  await db.run(`attach '${from}' as a (read_only); attach '${to}' as b; copy from database a to b; detach b`);
  db.closeSync();
  instance.closeSync();
  return (performance.now() - began) / 1000;
}

async function care(home) {
  const sri = (...args) => timedNode([SRI, ...args, '--json'], home);
  writeClaudeHistory(home, MEGABYTES);
  sri('scan');
  const [{ session_id }] = JSON.parse(sri('runs', '--limit', '1').stdout);
  const backup = path.join(home, 'backup.duckdb');
  const floor = await bareCopy(path.join(home, '.skill-runtime/data/panorama.duckdb'), path.join(home, 'floor.duckdb'));
  const backedUp = sri('backup', backup);
  const forgot = sri('forget', '--session', session_id, '--yes');
  const restored = sri('restore', backup, '--yes');
  const { events } = JSON.parse(backedUp.stdout);
  assert.equal(JSON.parse(restored.stdout).events, events - JSON.parse(forgot.stdout).events);
  report(`DuckDB's copy of ${events} events`, floor, 's');
  for (const [name, { seconds, megabytes }] of Object.entries({ backup: backedUp, forget: forgot, restore: restored }))
    report(`  sri ${name} beside that floor`, seconds / floor, 'times', { note: `${megabytes.toFixed(0)} MB at most` });
}

export default () => withScratch(care);
