// Finds the files that an `apply_patch` text writes. A deleted file is not among them.
import { toPaths } from '../operand.js';

// Lines of content begin with a space, `+` or `-`, so none can pass for a header.
const HEADER = /^\*\*\* (Add File|Update File|Move to): (.{1,1024})$/gm;

/** The files that a patch writes. */
export function patchPaths(patch: string, cwd?: string): string[] {
  const named = Array.from(patch.matchAll(HEADER), (header) => header[2]?.trim());
  return [...new Set(toPaths(named, cwd))];
}
