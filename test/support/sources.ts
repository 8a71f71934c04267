// The raw records of every recording, with the format that reads them.
import fs from 'node:fs';
import path from 'node:path';
import { fields } from '../../core/util/json.js';
import { EVENT_TYPES } from '../../plugins/adapters/events/envelope.js';
import { BUILT_INS } from '../../plugins/builtins.js';
import { recordsOf } from '../../plugins/receivers/otlp/records.js';
import type { Loose } from './otlp-backend.js';
import { FIXTURES, filesUnder } from './sandbox.js';
import { envelope } from './service.js';

const services = { host: { home: '/home/dev', env: {} }, paths: { state: '/', config: '/' }, clock: Date.now };

export const FORMATS: Loose[] = (
  await Promise.all(
    BUILT_INS.filter(({ kind }) => kind === 'adapter').map((plugin: Loose) =>
      plugin.create(plugin.config.parse({}), services),
    ),
  )
).flatMap((adapter) => adapter.formats);

const named = (name) => FORMATS.find((format) => format.name === name);

export const valuesIn = (file): Loose[] =>
  file.endsWith('.jsonl')
    ? fs
        .readFileSync(file, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [JSON.parse(fs.readFileSync(file, 'utf8'))];

export const everyEvent = () =>
  EVENT_TYPES.map((type) =>
    envelope(type, {
      thread_id: 'sub',
      payload: { prompt: 'p', reason: 'r', output: 'o', tool: 'Bash', path: 'a.md', command: 'git status' },
      evidence: { grade: 'observed', basis: 'seen by us' },
    }),
  );

function sourcesIn(file): [format: string, records: Loose[]][] {
  const [agent] = path.relative(FIXTURES, file).split(path.sep);
  const values = valuesIn(file);
  // Qoder's hooks follow Claude Code's.
  if (file.endsWith('hooks.jsonl'))
    return [agent, ...(agent === 'claude-code' ? ['qoder'] : [])].map((name) => [`${name}-hooks`, values]);
  if (file.includes('/otlp/')) return [[`${agent}-otel`, values]];
  const [whole] = values;
  if (file.includes('/export/'))
    return [['opencode', whole.messages.map((message) => ({ ...message, session: whole.info }))]];
  if (file.includes('/.heddle/traces/'))
    return [
      ['heddle-trace', whole.map((event) => ({ session_id: 's', trace: 't', project: '/home/dev/garden', event }))],
    ];
  return file.endsWith('.jsonl') ? [[agent, values]] : [];
}

/** What a format is given of a source's records. Telemetry is decoded first. */
export const decoded = (format, records) =>
  format.channel === 'otel'
    ? records
        .flatMap((request) => [...recordsOf(fields(request))])
        .filter((record) => record && format.recognises(record))
    : records;

export const SOURCES = [
  ...filesUnder(FIXTURES)
    .filter((file) => /\.jsonl?$/.test(file))
    .flatMap((file) =>
      sourcesIn(file).map(([name, records]) => ({
        title: path.relative(FIXTURES, file),
        format: named(name),
        records,
      })),
    ),
  { title: 'events', format: named('events'), records: everyEvent() },
];
