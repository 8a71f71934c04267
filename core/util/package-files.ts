// Locates the files that ship with sri.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

// Resolved by the package's name, since this code lies at different depths in the source and in the build.
const ROOT = path.dirname(createRequire(import.meta.url).resolve('skill-runtime-intelligence/package.json'));

/** The absolute path of a file that ships with sri, given relative to its package.json. */
export const packageFile = (relative: string): string => path.join(ROOT, relative);

let version: string | undefined;

export function packageVersion(): string {
  version ??= (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
  return version;
}
