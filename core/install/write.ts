// Reads and writes agents' settings files safely: exact text, atomic writes and backups.
import fs from 'node:fs';
import path from 'node:path';
import { UserError, causeOf, codeOf } from '../util/errors.js';
import type { FileChange } from '../plugin/installer.js';

/** The exact text of a file that may be rewritten, with any byte order mark. Undefined if there is no such file. */
export function readExactly(file: string): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    if (error instanceof TypeError) throw new UserError(`${file} is not UTF-8 text.`, 'Save it as UTF-8.');
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}.`, 'Fix that, and run this again.');
  }
}

export function writeAtomically(file: string, text: string, mode: number): void {
  const fresh = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(fresh, text, { mode, flush: true });
    fs.chmodSync(fresh, mode);
    fs.renameSync(fresh, file);
  } finally {
    fs.rmSync(fresh, { force: true });
  }
}

/** Where a write must go for links to stay links. The file need not exist. */
function linkTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** The backups that `applyChange` left beside a file, newest first. */
export const backupsOf = (file: string): string[] =>
  fs
    .readdirSync(path.dirname(file))
    .filter((name) => name.replace(/\.\d+T\d+Z\.sri-backup$/, '/') === `${path.basename(file)}/`)
    .sort()
    .reverse()
    .map((name) => path.join(path.dirname(file), name));

/** Makes a planned change. Returns the backup, which lies beside the file, since settings may hold credentials. */
export function applyChange({ path: file, before, after }: FileChange): string | undefined {
  if (readExactly(file) !== before)
    throw new UserError(`${file} has changed since it was read, and was left alone.`, 'Run this again.');
  try {
    if (after === undefined) {
      fs.rmSync(file);
      return undefined;
    }
    const target = linkTarget(file);
    if (before === undefined) {
      fs.mkdirSync(path.dirname(target), { recursive: true });
      writeAtomically(target, after, 0o600);
      return undefined;
    }
    // A rename would replace even a file that its owner made read-only.
    fs.accessSync(target, fs.constants.W_OK);
    const backup = `${file}.${new Date().toISOString().replace(/[-:.]/g, '')}.sri-backup`;
    fs.writeFileSync(backup, before, { mode: 0o600, flag: 'wx', flush: true });
    writeAtomically(target, after, fs.statSync(target).mode & 0o777);
    return backup;
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`, 'Make it writable, and run this again.');
  }
}
