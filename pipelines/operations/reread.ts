// Gives a session file to its adapter again, for the text that passes through it. Nothing is stored.
import fs from 'node:fs';
import { fileChunks } from '../../core/files/chunks.js';
import { parseLine } from '../../core/files/line-feeder.js';
import { LineSplitter, type OnLine } from '../../core/files/lines.js';
import { AdapterReader } from '../../core/plugin/adapter-reader.js';
import type { Format } from '../../core/plugin/adapter.js';
import { type Feed, type Intake, fileOf } from '../../core/plugin/receiver.js';
import { emptyTally } from '../../core/privacy/record-processor.js';
import type { Runtime } from '../runtime/runtime.js';

/** Takes the place of the adapter's `hashPrompt`. */
export type Capture = (prompt: string) => string;

/** Gives the adapter the lines at some offsets, or all lines. */
export async function readLines(
  file: string,
  format: Format<unknown>,
  capture: Capture,
  only?: Set<number>,
): Promise<void> {
  const adapter = new AdapterReader(format, format.begin(file), capture);
  const splitter = new LineSplitter(0);
  const onLine: OnLine = (line, position) => {
    if (line && (only?.has(position) ?? true)) adapter.read(parseLine(line), position);
  };
  for await (const chunk of fileChunks(file, 0, fs.statSync(file).size)) splitter.push(chunk, onLine);
  splitter.end(onLine);
}

/** An intake that stores nothing. Other sources than the wanted ones keep their checkpoints, so a reader skips them. */
export function capturingIntake(stored: Intake, wanted: ReadonlySet<string>, capture: Capture): Intake {
  const open = (format: Format<unknown>, uri: string): Feed => {
    const adapter = new AdapterReader(format, format.begin(uri), capture);
    return {
      sourceId: uri,
      uri,
      resumed: false,
      tally: emptyTally(),
      push: (record, { position }) => adapter.read(record, position).rejected,
      restore: () => undefined,
      skips: (lineStart) => adapter.skips(lineStart),
      count: () => undefined,
      advance: () => Promise.resolve(),
      commit: () => Promise.resolve(0),
    };
  };
  return {
    adapters: stored.adapters,
    checkpoint: (format, uri) => (wanted.has(uri) ? undefined : stored.checkpoint(format, uri)),
    open,
    projects: () => Promise.resolve([]),
    catalog: () => Promise.resolve(),
  };
}

/** Reads all of one stored source, if it is a file on this machine. */
export async function rereadSource(
  { wiring, openIntake }: Pick<Runtime, 'wiring' | 'openIntake'>,
  source: { adapter: string; uri: string },
): Promise<void> {
  const file = fileOf(source.uri);
  const isOwn = ({ name }: Format<unknown>): boolean => name === source.adapter;
  const route = wiring.routes.find(({ adapter }) => adapter.formats.some(isOwn));
  if (!route || route.redaction.excludes(file) || !fs.statSync(file).isFile()) return;
  const folders = (await route.adapter.agent?.sessionFolders()) ?? [];
  const folder = folders.find((each) => each.read && isOwn(each.format) && each.includes(file));
  const ignorePrompt: Capture = () => '';
  if (folder?.read)
    await folder.read(file, capturingIntake(openIntake([route]), new Set([file, source.uri]), ignorePrompt), {});
  else await readLines(file, route.adapter.formats.find(isOwn) as Format<unknown>, ignorePrompt);
}
