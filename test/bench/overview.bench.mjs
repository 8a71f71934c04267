import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { tryOpenRuntime } from '../../dist/pipelines/runtime/open.js';
import { localClient } from '../../dist/pipelines/operations/index.js';
import { ROOT, median, report, withScratch } from './measure.mjs';

const RUNS = 100_000;
const BATCH = 5000;
const ROUNDS = 15;

/** Copies of the sample runs, spread over 200 skills of 5 versions each, 3 agents and 90 days. */
const COPIES = `
  insert into finding.runs by name
  select sample.* exclude (place) replace (
    'r_' || md5(n::varchar)[:16] as id, md5('s' || n) as session_id, 'skill-' || hash(n) % 200 as skill,
    'agent-' || hash('a' || n) % 3 as agent, md5('v' || n * 5 // ${RUNS})[:16] as version,
    timestamp '2026-01-01' + to_seconds(n * 90 * 86400 // ${RUNS}) as started_at)
  from range($1::bigint, $1::bigint + ${BATCH}) as numbers(n) join sample on place = n % (select count(*) from sample)`;

function laySamples(home) {
  const samples = path.join(ROOT, 'plugins/agents/claude-code/samples');
  fs.cpSync(samples, home, { recursive: true });
  for (const name of fs.readdirSync(samples, { recursive: true }).filter((each) => each.endsWith('.jsonl')))
    fs.writeFileSync(
      path.join(home, name),
      fs.readFileSync(path.join(samples, name), 'utf8').replaceAll('/home/dev', home),
    );
}

async function fill({ store }) {
  await store.write((db) =>
    db.run(
      `create temp table sample as select *, row_number() over (order by id) - 1 as place from finding.runs; delete from finding.runs`,
    ),
  );
  for (let first = 0; first < RUNS; first += BATCH) await store.write((db) => db.run(COPIES, [first]));
}

async function timed(work) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const [began, before] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(before);
    rounds.push({ ms: performance.now() - began, cpu: (user + system) / 1000 });
  }
  return {
    ms: median(rounds.map(({ ms }) => ms)),
    note: `${median(rounds.map(({ cpu }) => cpu)).toFixed(0)} ms of CPU`,
  };
}

export default () =>
  withScratch(async (home) => {
    laySamples(home);
    const runtime = await tryOpenRuntime({ host: { home, env: { HOME: home } }, log: { info() {}, warn() {} } });
    try {
      const ask = localClient(runtime);
      await ask('scan', {});
      await fill(runtime);
      const { runs, attention } = await ask('overview', {});
      assert.ok(runs === RUNS && attention.length > 0);

      const floor = await timed(() =>
        runtime.store.read((db) => db.all('select skill, verdict, count(*) from finding.runs group by all')),
      );
      report('counting 100,000 runs by skill and verdict', floor.ms, 'ms', floor);
      const overview = await timed(() => ask('overview', {}));
      report('their overview', overview.ms, 'ms', { ...overview, atMost: 100 });
      report('  beside the floor', overview.ms / floor.ms, 'times');
      const groups = await timed(() => ask('compare_groups', { skill: 'skill-7' }));
      report("comparing the versions in one skill's 500 runs", groups.ms, 'ms', groups);
    } finally {
      await runtime.store.close();
    }
  });
