// The store's path, and a way round the two characters that DuckDB misreads in one: a backslash and a question mark.
import fs from 'node:fs';
import path from 'node:path';
import { stableId } from '../../model/ids.js';
import { privateFolder } from '../../util/sockets.js';

export const storeFile = (stateFolder: string): string => path.join(stateFolder, 'data', 'panorama.duckdb');

/** A file's path through a link to its folder, if DuckDB would misread the folder's own. The folder must exist. */
export function linkedPath(file: string): string {
  if (process.platform === 'win32') return file;
  const folder = fs.realpathSync(path.dirname(file));
  if (!/[\\?]/.test(folder + path.dirname(file))) return file;
  const link = path.join(privateFolder(), stableId(folder));
  if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(folder, link);
  return path.join(link, path.basename(file));
}

/**
 * DuckDB resolves the links in a database's path, and then takes a `?` for the start of a URL's query, which puts its log
 * outside the folder. Only a path with this scheme, in capitals, keeps its links.
 */
export function databasePath(file: string): string {
  const linked = linkedPath(file);
  return linked === file ? file : `FILE://${linked}`;
}
