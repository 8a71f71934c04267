// For tests that move every recording from one store to another.
import fs from 'node:fs';
import path from 'node:path';
import { listRuns, withDetail } from '../../core/store/read/runs.js';
import { deliver, recording, writeStore } from '../plugins/agents/opencode/support.js';
import { FIXTURES, filesUnder, scenariosOf } from './sandbox.js';
import { gardenTrace, vendorExports } from './vendors.js';

/** Every run in full. Only where its events were read from differs between stores. */
export async function detailed({ store }) {
  const runs = await store.read(async (db) => withDetail(db, await listRuns(db)));
  return JSON.parse(
    JSON.stringify(runs, (key, value) => (/^(sources|source_id|sender)$/.test(key) ? undefined : value)),
  );
}

async function collectOpenCode(box, { ask, runtime }) {
  const all = scenariosOf('opencode').map((scenario) => recording(scenario, box));
  const lines = (start, of) => of.flatMap(({ statements }) => statements.filter((line) => line.startsWith(start)));
  writeStore(box, [...lines('CREATE', all.slice(0, 1)), ...lines('INSERT', all)]);
  await deliver(
    runtime,
    all.flatMap(({ rows }) => rows),
  );
  await ask('scan', {});
  await ask('import', { paths: all.map(({ at }) => at('otlp')).filter((folder) => fs.existsSync(folder)) });
}

async function collectTraces(box, { ask }) {
  box.restore(path.join(FIXTURES, 'claude-code/project'), box.project);
  const paths = Object.keys(vendorExports()).map((title, at) =>
    box.write(`vendors/${at}`, vendorExports(gardenTrace(), at + 1)[title]),
  );
  await ask('import', { paths, cwd: box.project });
}

async function collectRecordings(agent, box, { ask }) {
  const live: string[] = [];
  for (const scenario of scenariosOf(agent)) {
    box.lay(agent, scenario);
    for (const part of ['hooks.jsonl', 'otlp']) {
      const recorded = path.join(FIXTURES, agent, scenario, part);
      if (!fs.existsSync(recorded)) continue;
      const copy = box.restore(recorded, path.join(scenario, part));
      live.push(...(part === 'otlp' ? filesUnder(copy) : [copy]));
    }
  }
  await ask('scan', {});
  if (live.length > 0) await ask('import', { paths: live });
}

export const KINDS_OF_EVIDENCE = ['claude-code', 'codex', 'opencode', 'heddle', 'traces'];

/** All the scenarios of an agent through all their channels, or a trace of each vendor, in one store. */
export function collectAll(kind, box, store) {
  if (kind === 'traces') return collectTraces(box, store);
  return kind === 'opencode' ? collectOpenCode(box, store) : collectRecordings(kind, box, store);
}
