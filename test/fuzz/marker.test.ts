// A marker is planted in all the free text of every source, and must come out nowhere.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openSpool } from '../../pipelines/hooks/spool.js';
import { unpack } from '../../plugins/adapters/exported-runs/packing.js';
import { parseExact } from '../../plugins/receivers/otlp/exact-json.js';
import { openStore } from '../plugins/agents/opencode/support.js';
import { editConfig, mockServer } from '../support/forwarding.js';
import { readLake } from '../support/lake.js';
import { backend } from '../support/otlp-backend.js';
import { adapt } from '../support/replay.js';
import { FIXTURES, Sandbox, filesUnder } from '../support/sandbox.js';
import { serve } from '../support/service.js';
import { SOURCES, decoded, everyEvent, valuesIn } from '../support/sources.js';
import { asLines, gardenTrace, vendorExports } from '../support/vendors.js';
import { PATIENCE, oneOf, rounds } from './support.js';

const MARKER = 'zqmarker';
/** The recordings' own marker too. */
const LEAK = /zqmarker[\w.]*|CANARY/gi;
const FREE_KEY =
  /(^|[._])(text|content|prompt|message|messages|input|output|result|response|stdout|stderr|error|reason|title|summary|description|thinking|query|goal|args|body|note|patch|diff|preview|(old|new)_?string)$/i;
const COMMAND_KEY = /(^|_)(command|cmd)$/;

type Plant = (text: string, marker: string) => string;
const PLANTS: Record<string, Plant> = {
  after: (text, marker) => `${text}\n${marker}`,
  before: (text, marker) => `${marker} ${text}`,
  alone: (_, marker) => marker,
  'as a path': (_, marker) => `/srv/${marker}/notes.md`,
};

/** Free text has a space in it, or a key that says so. Each object also gets a field that no adapter knows. */
function planted(value, plant: Plant, key = '') {
  const marker = `${MARKER}_${key.replace(/\W/g, '_')}`;
  if (Array.isArray(value)) return value.map((item) => planted(item, plant, key));
  if (typeof value === 'object' && value !== null) {
    // OTLP names a value beside it.
    const keyOf = (name) => (/^(value|stringValue)$/.test(name) ? (value.key ?? key) : name);
    const own = Object.entries(value).map(([name, field]) => [name, planted(field, plant, keyOf(name))]);
    return { ...Object.fromEntries(own), novel: `${MARKER}_novel` };
  }
  if (typeof value !== 'string') return value;
  const embedded = /^[{[]/.test(value) ? parseExact(value) : undefined;
  if (embedded) return JSON.stringify(planted(embedded, plant, key));
  // A command's program and paths are kept by design, and the rest of it is not.
  if (COMMAND_KEY.test(key))
    return /\s/.test(value) ? `${value}\nA=${marker} echo "${marker}" --to=${marker} # ${marker}` : value;
  return FREE_KEY.test(key) || /\s/.test(value) ? plant(value, marker) : value;
}

test(
  "no adapter's events, state, tallies or refusals hold it",
  () => {
    const leaks = new Set<string>();
    const formats = [...new Set(SOURCES.map(({ format }) => format))];
    const look = ({ format, records }, how) => {
      const { events, refusals, adaptation } = adapt(format, decoded(format, planted(records, PLANTS[how])));
      const kept = JSON.stringify([events, refusals, adaptation.tally, adaptation.storable(adaptation.adapter.state)]);
      for (const leak of kept.match(LEAK) ?? []) leaks.add(`${format.name}, ${how}: ${leak}`);
    };
    for (const source of SOURCES) look(source, 'after');
    for (const format of formats) {
      const own = SOURCES.filter((source) => source.format === format);
      fc.assert(fc.property(oneOf(own), oneOf(Object.keys(PLANTS)), look), rounds(10));
    }
    expect([...leaks]).toEqual([]);
  },
  PATIENCE,
);

/** Lays out one session of each agent where a scan finds it, with the marker in it and in its skill's body. */
function laySessions(box) {
  box.lay('claude-code', 'script-fails').lay('codex', 'script-fails').lay('heddle', 'season');
  for (const file of filesUnder(box.home)) {
    if (/\.jsonl?$/.test(file)) box.write(file, asLines(planted(valuesIn(file), PLANTS.after)));
    if (file.endsWith('.jsonl')) fs.appendFileSync(file, `{"cut short": "${MARKER}\n`);
    if (file.endsWith('.md')) fs.appendFileSync(file, `\nThe ${MARKER} is a word of the body.\n`);
  }
  const store = openStore(box);
  store.run(fs.readFileSync(box.restore(path.join(FIXTURES, 'opencode/clean/store.sql'), 'store.sql'), 'utf8'));
  store.run(`update part set data = json_replace(data, '$.text', (data ->> '$.text') || ' ${MARKER}',
    '$.state.output', (data ->> '$.state.output') || ' ${MARKER}', '$.state.title', '${MARKER}');
    update session set title = '${MARKER}';`);
  store.close();
}

const liveSources = (channel) =>
  SOURCES.filter(({ title, format }) => format.channel === channel && /\/(clean|model-error)\//.test(title));

test(
  'no table, queue file, log, reply or export holds it',
  async () => {
    const box = new Sandbox();
    laySessions(box);
    const [sink, team] = [await backend(), await mockServer()];
    const [lake, lines] = [path.join(box.home, 'lake'), path.join(box.home, 'runs.jsonl')];
    editConfig(box, (config, pipeline) => {
      config.exporters = {
        jsonl: { path: lines },
        otlp: { endpoint: sink.url },
        parquet: { path: lake, interval_seconds: 0 },
        forward: { servers: [team.url], token_file: box.write('token', 'sri_token') },
      };
      pipeline.exporters = Object.keys(config.exporters);
    });

    const messages = liveSources('hook').flatMap(({ format, records }) =>
      [...planted(records, PLANTS.after).map((record) => JSON.stringify(record)), `{${MARKER}`].map((body, at) => {
        return { format: format.name, stamp: 1_700_000_000_000_000 + at * 1000, body: Buffer.from(body) };
      }),
    );
    (await openSpool(box.host, undefined))?.(messages);
    const queue = filesUnder(path.join(box.state, 'queue')).map((file) => fs.readFileSync(file, 'utf8'));

    const service = await serve(box);
    const replies = [await service.ask('scan'), await service.post([...planted(everyEvent(), PLANTS.after), MARKER])];
    for (const request of liveSources('otel').flatMap(({ records }) => planted(records, PLANTS.after)))
      replies.push(await service.post(request, request.resourceLogs ? '/v1/logs' : '/v1/traces'));
    const titles = Object.keys(vendorExports());
    const paths = titles.map((title, at) =>
      box.write(`exports/${at}`, vendorExports(gardenTrace(`${MARKER} said`), at + 1)[title]),
    );
    const imported = await service.ask('import', { paths });
    replies.push(imported, await service.ask('export', { asked: { patience_ms: 0, include_open: true } }));
    const runs = await service.ask('runs');
    await service.stop();

    expect(imported.runs).toBe(titles.length);
    expect(new Set(runs.flatMap((run) => run.channels))).toEqual(
      new Set(['hook', 'otel', 'transcript', 'import', 'api']),
    );
    expect(new Set(runs.map((run) => run.agent)).size).toBeGreaterThanOrEqual(7);
    const places = {
      queue,
      replies,
      jsonl: fs.readFileSync(lines, 'utf8'),
      otlp: sink.spans().map((span) => [span, unpack(span.attributes)]),
      parquet: await readLake(lake, 'from runs'),
      forward: team.parcels,
    };
    for (const [place, content] of Object.entries(places)) {
      expect(JSON.stringify(content), place).toContain('watering-plan');
      expect(JSON.stringify(content).match(LEAK), place).toBeNull();
    }
    expect(service.log().match(LEAK)).toBeNull();
    expect(await box.placesHolding(MARKER)).toEqual([]);
  },
  PATIENCE,
);
