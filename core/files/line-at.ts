// Goes back to one line of a file that was read before.
import fs from 'node:fs';
import { fileChunks, isCompressed } from './chunks.js';
import { LineSplitter } from './lines.js';

/** The line that starts at an offset of the inflated content. Undefined if none does, or it is longer than the limit. */
export async function lineAt(file: string, offset: number, limit: number): Promise<Buffer | undefined> {
  // Starting a byte early proves that a line ends there.
  const start = isCompressed(file) ? 0 : Math.max(0, offset - 1);
  const splitter = new LineSplitter(start, limit);
  let found: Buffer | undefined;
  const onLine = (line: Buffer | undefined, position: number): void => {
    if (line && position === offset) found = Buffer.from(line);
  };
  for await (const chunk of fileChunks(file, start, fs.statSync(file).size)) {
    splitter.push(chunk, onLine);
    if (splitter.offset > offset) return found;
  }
  splitter.end(onLine);
  return found;
}
