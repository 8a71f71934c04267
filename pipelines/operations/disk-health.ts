// Tells `sri doctor` whether events can be stored.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { storeFile } from '../../core/store/db/file-path.js';
import { causeOf } from '../../core/util/errors.js';

const PROBE_BYTES = 2 ** 20;

/** Only a real write also finds a used-up quota, a lack of inodes and a read-only mount. */
function probe(folder: string): string | undefined {
  const file = path.join(folder, `probe.${process.pid}`);
  try {
    fs.writeFileSync(file, randomBytes(PROBE_BYTES), { flush: true });
    return undefined;
  } catch (error) {
    return causeOf(error);
  } finally {
    if (fs.existsSync(file)) fs.rmSync(file);
  }
}

function hasRoomToDouble(file: string): boolean {
  const { bavail, bsize } = fs.statfsSync(file);
  return bavail * bsize > fs.statSync(file).size;
}

/** `writeError` is why the service's latest write failed, if it did. */
export function diskProblem(state: string, writeError?: string): { problem: string; fix: string } | undefined {
  const file = storeFile(state);
  if (!fs.existsSync(file)) return undefined;
  const cause = probe(path.dirname(file));
  if (cause !== undefined)
    return {
      problem: `Cannot write in ${path.dirname(file)}: ${cause}. New events are not being stored.`,
      fix: 'Free some space, or make the folder writable. The service then goes on by itself.',
    };
  if (writeError === undefined || (writeError.includes('disk is full') && hasRoomToDouble(file))) return undefined;
  return {
    problem: `The latest events could not be stored. ${writeError}`,
    fix: 'Fix that cause. If the store is damaged, run `sri stop`, then `sri restore FILE`.',
  };
}
