// Tells cheaply whether anything has changed below the folders that a receiver watches.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';

export const MAX_DEPTH = 8;
export const PASSED_OVER = new Set(['.git', 'node_modules', '__pycache__', '.venv']);

export interface Survey {
  /** Of the names, sizes and times of all the files and folders. */
  checksum: number;
  /** When the last of them changed, in milliseconds since 1970. */
  changedAt: number;
}

/** A root that ends in `/*` stands for a folder without its subfolders. */
export const folderOfRoot = (root: string): string => root.replace(/\/\*$/, '');

export function surveyOf(roots: readonly string[]): Survey {
  const entered = new Set<string>();
  const survey = { checksum: 0, changedAt: 0 };
  const visit = (file: string, depth: number): void => {
    try {
      const stat = fs.statSync(file, { throwIfNoEntry: false });
      if (!stat) return;
      survey.checksum = crc32(`${file} ${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`, survey.checksum);
      survey.changedAt = Math.max(survey.changedAt, stat.ctimeMs);
      const identity = `${stat.dev}/${stat.ino}`;
      if (!stat.isDirectory() || depth < 0 || entered.has(identity)) return;
      entered.add(identity);
      for (const name of fs.readdirSync(file)) if (!PASSED_OVER.has(name)) visit(file + path.sep + name, depth - 1);
    } catch {
      // What is unreadable adds nothing, until that changes.
    }
  };
  for (const root of roots) {
    entered.clear();
    const folder = folderOfRoot(root);
    visit(folder, folder === root ? MAX_DEPTH : 0);
  }
  return survey;
}
