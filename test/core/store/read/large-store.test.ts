// DuckDB orders joins by estimates that change as a table grows, so each size of a store may get another plan.
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { sqlOver } from '../../../../core/store/db/connection.js';
import { migrate } from '../../../../core/store/migrate.js';
import { eventsAfter } from '../../../../core/store/read/changes.js';
import { fetchSessions, sessionsInPages } from '../../../../core/store/read/events.js';
import { adaptersOfSessions } from '../../../../core/store/team/forwarding.js';
import { Sandbox } from '../../../support/sandbox.js';

const SESSION_EVENTS = 100;
const STEP_EVENTS = 36_864;
const STEPS = 8;

const NUMBERS = 'range($1::bigint, $2::bigint) as numbers(n)';
const GROW = [
  `insert into evidence.records by name
   select n as number, 's' as source_id, n as locator, 'source' as time_source, false as replayed from ${NUMBERS}`,
  `insert into normalized.events by name
   select hash(n) as id, n as record, 'codex' as agent, 'session-' || n // ${SESSION_EVENTS} as session_id,
     to_timestamp(n) as occurred_at, 'observed' as grade, 'turn.ended' as type,
     json_object('type', 'turn.ended', 'padding', repeat('x', 200)) as fact from ${NUMBERS}`,
];

async function storeThatCannotSpill() {
  const file = path.join(new Sandbox().home, 'large.duckdb');
  const instance = await DuckDBInstance.create(file, { threads: '1', temp_directory: '' });
  const connection = await instance.connect();
  onTestFinished(() => {
    connection.closeSync();
    instance.closeSync();
  });
  const db = sqlOver(connection);
  await migrate(db, file);
  await db.run(`insert into evidence.sources values ('s', null, 'codex-rollout', 1, 'transcript', now())`);
  return db;
}

test('a few events are read in little memory, however much was stored after them', async () => {
  const db = await storeThatCannotSpill();
  const sessions = [3, 40].map((n) => ({
    agent: 'codex',
    session_id: `session-${n}`,
    first_record: n * SESSION_EVENTS,
    last_record: (n + 1) * SESSION_EVENTS - 1,
  }));
  for (let step = 0; step < STEPS; step++) {
    await db.run(`set memory_limit = '1GB'`);
    for (const sql of GROW) await db.run(sql, [step * STEP_EVENTS, (step + 1) * STEP_EVENTS]);
    await db.run(`checkpoint; set memory_limit = '32MB'`);

    const loaders = await fetchSessions(db, sessions, 10_000);
    expect(loaders.map((load) => load().length)).toEqual([SESSION_EVENTS, SESSION_EVENTS]);
    const paged = [];
    for await (const page of sessionsInPages(db, sessions)) paged.push(...page.map((events) => events.length));
    expect(paged).toEqual([SESSION_EVENTS, SESSION_EVENTS]);
    expect(await adaptersOfSessions(db, sessions)).toHaveLength(2);
    expect((await eventsAfter(db, 299, 3)).map(({ record }) => record)).toEqual([300, 301, 302]);
  }
});
