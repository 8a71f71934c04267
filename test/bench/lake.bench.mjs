// What a run costs in the lake and in the store. docs/reference/fleet.md sizes a fleet from these figures.
import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { ROOT, SRI, report, timedNode, withScratch } from './measure.mjs';

const MEGABYTES = 200;
const GENERATOR = path.join(ROOT, '../shared/tools/make-history.mjs');
const AGENTS = ['claude-code', 'codex'];

const filesUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.statSync(file).isFile());

function layRecordings(home) {
  const copy = (from, to) => {
    for (const file of fs.existsSync(from) ? filesUnder(from) : []) {
      const target = path.join(to, path.relative(from, file));
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, fs.readFileSync(file, 'utf8').replaceAll('/home/dev', home));
    }
  };
  for (const folder of AGENTS.map((agent) => path.join(ROOT, 'test/fixtures', agent))) {
    copy(path.join(folder, 'project'), path.join(home, 'garden'));
    for (const scenario of fs.readdirSync(folder)) copy(path.join(folder, scenario, 'home'), home);
  }
}

async function measure(title, home) {
  const lake = path.join(home, 'lake');
  const config = path.join(home, 'lake.yaml');
  const pipelines = { main: { receivers: [], adapters: AGENTS, exporters: ['parquet'] } };
  const adapters = Object.fromEntries(AGENTS.map((agent) => [agent, {}]));
  fs.writeFileSync(config, JSON.stringify({ adapters, exporters: { parquet: { path: lake } }, pipelines }));
  const scan = timedNode([SRI, 'scan', '--json'], home);
  const { runs, new_events } = JSON.parse(scan.stdout);
  const exported = timedNode([SRI, 'export', '--include-open', '--config', config], home);

  // One file for all, as a day is once it has been merged.
  const merged = path.join(home, 'merged.parquet');
  const instance = await DuckDBInstance.create(':memory:');
  const db = await instance.connect();
  const rows = `read_parquet('${lake}/*/*.parquet', hive_partitioning = false)`;
  await db.run(`copy (from ${rows}) to '${merged}' (compression zstd, row_group_size 2048)`);
  const single = path.join(home, 'single.parquet');
  await db.run(`copy (from ${rows} limit 1) to '${single}' (compression zstd)`);
  const [[linked]] = (await db.runAndReadAll(`select avg(len(events)) from ${rows}`)).getRows();
  db.closeSync();
  instance.closeSync();

  const bytes = filesUnder(lake).reduce((sum, file) => sum + fs.statSync(file).size, 0);
  console.log(`  ${title}: ${runs} runs, ${new_events} events`);
  report('events that belong to a run', linked, 'each');
  report('a run in the lake, as first written', bytes / runs, 'bytes', { note: `${filesUnder(lake).length} files` });
  report('a run in the lake, merged', fs.statSync(merged).size / runs, 'bytes');
  report('a file with one run', fs.statSync(single).size, 'bytes');
  return { runs, scan, exported, events: new_events };
}

export default async () => {
  await withScratch((home) => {
    layRecordings(home);
    return measure('recordings of real agents', home);
  });
  await withScratch(async (home) => {
    if (!fs.existsSync(GENERATOR)) return console.log(`  the rest is skipped: it needs ${GENERATOR}`);
    timedNode([GENERATOR, home, String(MEGABYTES)], home);
    const { runs, events, scan, exported } = await measure(`a synthetic history of ${MEGABYTES} MB`, home);
    const store = fs.statSync(path.join(home, '.skill-runtime/data/panorama.duckdb')).size;
    report('an event in the store', store / events, 'bytes');
    report('runs exported', runs / exported.seconds, 'a second');
    report('  time beside the scan that found them', exported.seconds / scan.seconds, 'times');
  });
};
