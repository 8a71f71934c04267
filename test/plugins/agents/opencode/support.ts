import fs from 'node:fs';
import path from 'node:path';
import Database from 'libsql';
import { opencodeHooks } from '../../../../plugins/agents/opencode/hooks.js';
import { submit } from '../../../../core/plugin/submit.js';
import { FIXTURES, Sandbox } from '../../../support/sandbox.js';

export const STORE = '.local/share/opencode/opencode.db';

/** A sandbox with the garden's skills, and the files of one recording with their paths moved to it. */
export function recording(scenario, box = new Sandbox()) {
  box.restore(path.join(FIXTURES, 'opencode/project'), box.project);
  const folder = box.restore(path.join(FIXTURES, 'opencode', scenario), `recorded/${scenario}`);
  const at = (name) => path.join(folder, name);
  const lines = (name) => fs.readFileSync(at(name), 'utf8').trimEnd().split('\n');
  return {
    scenario,
    box,
    at,
    rows: lines('hooks.jsonl').map((line) => JSON.parse(line)),
    statements: lines('store.sql'),
  };
}

/** Writes to a store as OpenCode does. Until `close`, what is written lies in the write-ahead log. */
export function openStore(box, name = STORE) {
  const file = path.resolve(box.home, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const db = new Database(file);
  db.exec('pragma journal_mode = wal; pragma synchronous = off; pragma foreign_keys = off');
  return { file, run: (...statements) => db.exec(statements.join('\n')), close: () => db.close() };
}

export function writeStore(box, statements, name = STORE) {
  const store = openStore(box, name);
  store.run(...statements);
  store.close();
  return store.file;
}

/** Stores rows as the hooks receiver does, each read alone. */
export async function deliver(runtime, rows) {
  const submissions = rows.map((row, position) => ({
    format: opencodeHooks,
    push: (feed) => feed.push(row, { position, time: row.at, time_source: 'received' }),
  }));
  await submit(runtime.openIntake(runtime.wiring.routes), 'hook', submissions);
}

export async function scanned(ask) {
  await ask('scan', {});
  return (await ask('runs', {})).reverse();
}

export const rowsOf = async (ask, sql) => (await ask('sql', { sql })).rows;
