// `sri import --profile opencode`: a copy of opencode.db, or the JSON that `opencode export` prints.
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import {
  type ImportContext,
  type Importer,
  orUnreadable,
  parseLine,
  UnreadableFile,
  wholeFile,
} from '../../../core/agents.js';
import { fields, list } from '../../../core/index.js';
import { readStore } from './read-store.js';
import { opencodeStored } from './stored.js';

const START_BYTES = 16_384;

const startOf = async (file: string): Promise<string> =>
  new TextDecoder().decode(await buffer(fs.createReadStream(file, { end: START_BYTES })));

const isDatabase = (start: string): boolean => start.startsWith('SQLite format 3\0');

const isExport = (start: string): boolean =>
  /^\s*\{\s*"(info|messages)"\s*:[^]*"(id|sessionID)"\s*:\s*"ses_/.test(start);

async function readExport(file: string, { intake, observer, onBytes }: ImportContext): Promise<void> {
  const bytes = orUnreadable(() => wholeFile(file));
  const { info: session, messages } = fields(parseLine(bytes));
  if (!Array.isArray(messages))
    throw new UnreadableFile('it is cut short, or not valid JSON. Write it again with `opencode export ID > FILE`');
  const feed = intake.open(opencodeStored, file, 'reread');
  const time = Math.floor(fs.statSync(file).mtimeMs);
  for (const [position, message] of list(messages).entries()) {
    const reason = feed.push({ ...fields(message), session }, { position, time, time_source: 'file' });
    if (reason !== undefined) observer.rejected(file, 1, `message ${position + 1}: ${reason}`);
  }
  onBytes(bytes.length);
  await feed.advance();
}

export const opencodeImporter: Importer = {
  name: opencodeStored.name,
  async recognises(file) {
    const start = await startOf(file);
    return isDatabase(start) || isExport(start);
  },
  async read(file, context) {
    if (!isDatabase(await startOf(file))) return readExport(file, context);
    const { intake, observer, onBytes } = context;
    const onRejected = (row: number, reason: string): void => observer.rejected(file, row, reason);
    return readStore(file, intake, { whole: true, signal: observer.signal, onBytes, onRejected });
  },
};
