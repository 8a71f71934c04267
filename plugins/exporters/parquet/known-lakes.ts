// Remembers each lake that this machine has written to, so that `sri forget` reaches it after it has left the config.
import fs from 'node:fs';
import path from 'node:path';
import { stableId } from '../../../core/model/ids.js';
import type { Paths } from '../../../core/plugin/host.js';

const folderOf = ({ state }: Paths): string => path.join(state, 'exports');

/** Records the lake's path, and returns the file of its write log, which lies beside that record. */
export function rememberLake(lake: string, paths: Paths): string {
  const stem = path.join(folderOf(paths), `lake-${stableId(lake)}`);
  fs.mkdirSync(folderOf(paths), { recursive: true, mode: 0o700 });
  if (!fs.statSync(`${stem}.path`, { throwIfNoEntry: false })?.size)
    fs.writeFileSync(`${stem}.path`, lake, { flush: true });
  return `${stem}.duckdb`;
}

export function knownLakes(paths: Paths): string[] {
  const folder = folderOf(paths);
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => /^lake-\w+\.path$/.test(name))
    .map((name) => fs.readFileSync(path.join(folder, name), 'utf8'))
    .filter((lake) => fs.existsSync(lake));
}
