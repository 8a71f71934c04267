// Works around the two characters that DuckDB misreads in the path of a database.
import fs from 'node:fs';
import path from 'node:path';
import { stableId } from '../../model/ids.js';
import { UserError } from '../../util/errors.js';
import { privateFolder } from '../../util/sockets.js';

/** The path to give DuckDB. It takes a backslash in a new file's path for a separator, so there it gets a link. */
export function databasePath(file: string): string {
  const folder = path.dirname(file);
  if (process.platform === 'win32' || !folder.includes('\\')) return file;
  const link = path.join(privateFolder(), stableId(folder));
  if (!fs.lstatSync(link, { throwIfNoEntry: false })) fs.symlinkSync(folder, link);
  return path.join(link, path.basename(file));
}

/** DuckDB resolves links, takes a `?` for the start of a URL's query, and would write its log outside the folder. */
export function refuseQuestionMark(folder: string): void {
  const real = fs.realpathSync(folder);
  if (!real.includes('?')) return;
  throw new UserError(
    `DuckDB cannot keep a store in ${real}, as the path has a question mark.`,
    'Set SRI_HOME to a folder whose path has none.',
  );
}
