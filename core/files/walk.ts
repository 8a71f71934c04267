// Lists the files below a folder.
import fs from 'node:fs';
import path from 'node:path';
import { causeOf, codeOf } from '../util/errors.js';

export interface FoundFile {
  file: string;
  stat: fs.Stats;
}

/** The wanted files below a folder, in order of name. Links are followed, and each folder is entered once. */
export function filesBelow(
  root: string,
  wanted: (file: string) => boolean,
  onFault: (file: string, reason: string) => void,
  flat = false,
): FoundFile[] {
  const found: FoundFile[] = [];
  const entered = new Set<string>();
  const visit = (file: string): void => {
    try {
      const stat = fs.statSync(file);
      if (stat.isFile() && wanted(file)) found.push({ file, stat });
      if (!stat.isDirectory() || entered.has(`${stat.dev}/${stat.ino}`)) return;
      entered.add(`${stat.dev}/${stat.ino}`);
      for (const entry of fs.readdirSync(file, { withFileTypes: true })) {
        const child = path.join(file, entry.name);
        if ((!flat && !entry.isFile()) || wanted(child)) visit(child);
      }
    } catch (error) {
      // Agents delete their own files at any time, and most people do not have every agent.
      const gone = codeOf(error) === 'ENOENT' && !fs.lstatSync(file, { throwIfNoEntry: false });
      if (!gone) onFault(file, causeOf(error));
    }
  };
  visit(root);
  return found.sort((a, b) => (a.file < b.file ? -1 : 1));
}
