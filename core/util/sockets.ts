// Chooses the paths of the local sockets that hooks and commands use to reach the service.
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { UserError } from './errors.js';

/** macOS has 104 bytes for a socket's path and its closing zero. */
const MAX_SOCKET_PATH_BYTES = 103;

/** Not under TMPDIR: a hook and the service must agree on it, whatever their environments. */
export function privateFolder(): string {
  const uid = process.getuid?.();
  const folder = `/tmp/sri-${uid}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== uid || (stats.mode & 0o077) !== 0)
    throw new UserError(`${folder} is not a folder private to you.`, 'Remove it, or use a shorter SRI_HOME.');
  return folder;
}

/** A recursive mkdir reports a read-only file system as a missing folder, so each level is made by itself. */
function makeFolder(folder: string): void {
  if (existsSync(folder)) return;
  makeFolder(path.dirname(folder));
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if (!existsSync(folder)) throw error;
  }
}

/** Where the local socket `name` of a state folder is. The folder around it exists, and is closed to other users. */
export function socketPath(stateFolder: string, name: string): string {
  const owner = createHash('sha256').update(path.resolve(stateFolder)).digest('hex').slice(0, 16);
  if (process.platform === 'win32') return `\\\\.\\pipe\\sri-${owner}-${name}`;
  const usual = path.resolve(stateFolder, 'run', `${name}.sock`);
  if (Buffer.byteLength(usual) > MAX_SOCKET_PATH_BYTES) return path.join(privateFolder(), `${owner}-${name}.sock`);
  makeFolder(path.dirname(usual));
  return usual;
}
