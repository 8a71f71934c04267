// The agents' own formats and importers, in the form that the profiles have.
import { type Fields, isFields } from '../../core/util/json.js';
import { jsonLimitError } from '../../core/util/json-limits.js';
import type { Adapter, Format } from '../../core/plugin/adapter.js';
import type { ImportContext, ImportInput, Importer, StreamImporter } from '../../core/plugin/importer.js';
import { readJsonLines } from '../../core/files/json-lines.js';
import { parseLine } from '../../core/files/line-feeder.js';
import { LineSplitter, type OnLine, TOO_LONG } from '../../core/files/lines.js';

const SAMPLE_LINES = 200;
const samples = new WeakMap<Buffer, Fields[]>();

function sampleOf(head: Buffer): Fields[] {
  if (samples.has(head)) return samples.get(head) as Fields[];
  const lines: Buffer[] = [];
  const splitter = new LineSplitter(0);
  const onLine: OnLine = (line) => {
    if (line && lines.length < SAMPLE_LINES) lines.push(line);
  };
  splitter.push(head, onLine);
  splitter.end(onLine);
  const records = lines.map(parseLine).filter(isFields);
  samples.set(head, records);
  return records;
}

async function readStream(
  input: ImportInput,
  format: Format<unknown>,
  { intake, observer }: ImportContext,
): Promise<void> {
  const feed = intake.open(format, input.uri, 'reread');
  const splitter = new LineSplitter(0);
  let lines = 0;
  const onLine: OnLine = (line, position) => {
    lines++;
    const record = line && parseLine(line);
    if (record === undefined && line?.toString().trim() === '') return feed.count('blank');
    if (record === undefined) feed.count('rejected');
    const parseError = (): string => (line ? jsonLimitError(line) : TOO_LONG);
    const reason =
      record === undefined ? parseError() : feed.push(record, { position, time: input.time, time_source: 'file' });
    if (reason !== undefined) observer.rejected(input.uri, lines, reason);
  };
  for await (const chunk of input.chunks()) {
    splitter.push(chunk, onLine);
    await feed.advance();
    if (observer.signal.aborted) return;
  }
  splitter.end(onLine);
  await feed.advance();
}

const lineImporter = (format: Format<unknown>): StreamImporter => ({
  name: format.name,
  version: format.version,
  fit: async (input, sample) =>
    sampleOf(await input.head(sample)).some((record) => format.recognises(record)) ? 'own' : 'none',
  async take(input, context) {
    const file = input.plainFile;
    if (file === undefined) return readStream(input, format, context);
    const { intake, observer, onBytes } = context;
    const onRejected = (line: number, reason: string): void => observer.rejected(file, line, reason);
    await readJsonLines(file, format, intake, { whole: true, signal: observer.signal, onBytes, onRejected });
  },
});

export interface AgentImporter extends StreamImporter {
  description: string;
  /** The importer cannot read standard input or a compressed file. */
  needsFile?: boolean;
}

const fileImporter = (importer: Importer, { formats }: Adapter): Omit<AgentImporter, 'description'> => ({
  name: importer.name,
  version: formats.find(({ name }) => name === importer.name)?.version ?? 1,
  needsFile: true,
  fit: async ({ plainFile }) => (plainFile !== undefined && (await importer.recognises(plainFile)) ? 'own' : 'none'),
  take: (input, context) => importer.read(input.uri, context),
});

const HOLDS: Record<string, string> = { hook: 'hook payloads, one a line', api: 'events, one a line' };

export function agentImporters(adapter: Adapter): AgentImporter[] {
  const own = adapter.importers ?? [];
  const title = adapter.agent?.title ?? 'Any producer';
  // Telemetry comes wrapped in OTLP, never as a file of its own.
  const formats = adapter.formats.filter(
    ({ name, channel }) =>
      channel !== 'otel' && channel !== 'import' && !own.some((importer) => importer.name === name),
  );
  return [
    ...formats.map((format) => ({
      ...lineImporter(format),
      description: format.mirrors
        ? "Another sri's minimized events, one session a line."
        : `${title}'s ${HOLDS[format.channel] ?? 'session files'}.`,
    })),
    ...own.map((importer) => ({ ...fileImporter(importer, adapter), description: `${title}'s own files.` })),
  ];
}
