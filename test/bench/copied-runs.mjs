// A store of any number of runs: recorded sessions are scanned, and then copied in every layer.
import fs from 'node:fs';
import path from 'node:path';
import { layRecordings, withStore } from './served.mjs';

/** Their runs have every verdict. */
const SCENARIOS = 'clean script-fails steps-skipped banned-command retry interrupted subagent two-skills typed'.split(
  ' ',
);
const SKILL_NAMES = 20;
const BATCH = 250;
const YEAR_SECONDS = 365 * 86_400;

const session = `md5(session_id || n)::uuid::varchar`;
const run = (id) => `'r_' || md5(${id} || n)[:16]`;
const record = (number) => `${number} + n * 1000`;

/** The columns that differ in the nth copy. */
const changes = (copies) => {
  const moved = (time) => `${time} - to_seconds((${copies} - n) * ${YEAR_SECONDS} // ${copies})`;
  const skill = `skill || '-' || hash(n) % ${SKILL_NAMES}`;
  const body = `replace(replace(replace(body, id, ${run('id')}), session_id, ${session}), '"' || skill || '"', '"' || ${skill} || '"')`;
  return {
    'evidence.sources': `md5(id || n)[:16] as id, uri || n as uri`,
    'evidence.records': `${record('number')} as number, md5(source_id || n)[:16] as source_id`,
    'normalized.events': `hash(id, n) as id, ${record('record')} as record, ${session} as session_id,
      md5(turn_id || n) as turn_id, md5(call_id || n) as call_id, ${moved('occurred_at')} as occurred_at`,
    'relationship.links': `${run('run_id')} as run_id, hash(event_id, n) as event_id`,
    'finding.sessions': `${session} as session_id, replace(body, session_id, ${session}) as body`,
    'finding.runs': `${run('id')} as id, nextval('finding.revision') as revision, ${session} as session_id,
      ${skill} as skill, ${moved('started_at')} as started_at, ${body} as body`,
  };
};

export async function writeStoreOfRuns(home, runs) {
  layRecordings(home, SCENARIOS);
  await withStore(home, async (runtime) => {
    await runtime.scanner.scan();
    const [{ recorded }] = await runtime.store.read((db) =>
      db.all('select count(*)::integer as recorded from finding.runs'),
    );
    const copies = Math.ceil(runs / recorded);
    for (const [table, changed] of Object.entries(changes(copies))) {
      await runtime.store.write((db) =>
        db.run(`create or replace temp table sample as select *, rowid as place from ${table}`),
      );
      for (let first = 1; first < copies; first += BATCH) {
        await runtime.store.write((db) =>
          db.run(`insert into ${table} by name select sample.* exclude (place) replace (${changed})
            from range(${first}, ${Math.min(first + BATCH, copies)}) as numbers(n), sample order by n, place`),
        );
      }
    }
  });
  fs.rmSync(path.join(home, '.claude/projects'), { recursive: true });
}
