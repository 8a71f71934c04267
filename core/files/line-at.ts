// Goes back to one record of a file that was read before.
import fs from 'node:fs';
import { fileChunks } from './chunks.js';
import { wholeFile } from './json-lines.js';
import { parseLine } from './line-feeder.js';
import { LineSplitter } from './lines.js';

export interface FoundRecord {
  record: unknown;
  /** The number of the line that it starts on. */
  line: number;
}

/** The line that starts at an offset of the inflated content. Undefined if none does, or it is longer than the limit. */
export async function lineAt(file: string, offset: number, limit: number): Promise<FoundRecord | undefined> {
  const splitter = new LineSplitter(0, limit);
  let line = 0;
  let record: unknown;
  const onLine = (bytes: Buffer | undefined, position: number): void => {
    if (position <= offset) line++;
    if (bytes && position === offset) record = parseLine(bytes);
  };
  for await (const chunk of fileChunks(file, 0, fs.statSync(file).size)) {
    splitter.push(chunk, onLine);
    if (splitter.offset > offset) break;
  }
  splitter.end(onLine);
  return record === undefined ? undefined : { record, line };
}

/** One item of a file that is a JSON list. A file that holds another value is one record. */
export async function itemAt(file: string, index: number): Promise<FoundRecord | undefined> {
  const { getNodeValue, parseTree } = await import('jsonc-parser');
  const text = new TextDecoder().decode(wholeFile(file));
  const tree = parseTree(text);
  const item = tree?.type === 'array' ? tree.children?.[index] : tree;
  return item && { record: getNodeValue(item), line: text.slice(0, item.offset).split('\n').length };
}
