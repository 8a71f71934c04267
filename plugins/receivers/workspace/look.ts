// Looks for a declared output inside a project. It reads sizes and times, never content.
import fs from 'node:fs/promises';
import path from 'node:path';
import { isOutput } from '../../../core/lifecycle/checks/matching.js';

const MAX_ENTRIES = 20_000;
const PASSED_OVER = new Set(['.git', 'node_modules', '.venv', '__pycache__']);

export interface Sighted {
  /** Relative to the project. */
  path: string;
  size: number;
  modified: number;
}

/** The real path of a file, or of the nearest folder above it that exists. */
const nearestReal = (file: string): Promise<string> => fs.realpath(file).catch(() => nearestReal(path.dirname(file)));

async function staysInside(root: string, target: string): Promise<boolean> {
  if (/^([/~]|[A-Za-z]:)|(^|\/)\.\.(\/|$)/.test(target)) return false;
  return `${await nearestReal(path.join(root, target))}${path.sep}`.startsWith(root + path.sep);
}

async function sight(root: string, relative: string): Promise<Sighted | undefined> {
  const stat = await fs.stat(path.join(root, relative)).catch(() => undefined);
  return stat && { path: relative, size: stat.size, modified: stat.mtimeMs };
}

/** Nearest the root first. Links are not followed. */
async function search(root: string, target: string): Promise<{ matches: string[]; whole: boolean }> {
  const matches: string[] = [];
  const folders = [''];
  let entries = 0;
  for (const folder of folders) {
    for (const entry of await fs.readdir(path.join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const relative = path.posix.join(folder, entry.name);
      if (entry.isDirectory() && !PASSED_OVER.has(entry.name)) folders.push(relative);
      else if (entry.isFile() && isOutput(target, relative)) matches.push(relative);
      if (++entries >= MAX_ENTRIES) return { matches, whole: false };
    }
  }
  return { matches, whole: true };
}

/**
 * The files that could be the output. The named place is tried first, and the rest of the project only if `suffices`
 * turns that down. Undefined when the look cannot tell: the target lies outside, or the project is too large.
 */
export async function lookFor(
  project: string,
  target: string,
  suffices: (file: Sighted) => boolean,
): Promise<Sighted[] | undefined> {
  const root = await fs.realpath(project).catch(() => undefined);
  if (root === undefined || !(await staysInside(root, target))) return undefined;
  const exact = /\*|\/$/.test(target) ? undefined : await sight(root, target);
  if (exact && suffices(exact)) return [exact];
  const { matches, whole } = await search(root, target);
  const found = (await Promise.all(matches.map((match) => sight(root, match)))).filter((file) => file !== undefined);
  if (exact && !matches.includes(exact.path)) found.push(exact);
  return whole || found.some(suffices) ? found : undefined;
}
