import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test, vi } from 'vitest';
import { importing } from '../../plugins/adapters/traces/support.js';
import { SERIALIZERS, span } from '../../plugins/receivers/otlp/support.js';
import { FIXTURES, filesUnder } from '../../support/sandbox.js';
import { asLines, asTable, gardenTrace, recordsAs, vendorExports } from '../../support/vendors.js';

const records = recordsAs('langfuse');
const eventCount = async (ask) => (await ask('sql', { sql: 'select count(*)::integer as n from events' })).rows[0][0];

async function asParquet(box, compression) {
  const [from, to] = [box.write('rows.jsonl', asLines(records)), path.join(box.home, 'rows.parquet')];
  const instance = await DuckDBInstance.create(':memory:');
  const db = await instance.connect();
  await db.run(
    `copy (select * replace (startTime::timestamp as startTime) from '${from}') to '${to}' (compression ${compression})`,
  );
  db.closeSync();
  instance.closeSync();
  return fs.readFileSync(to);
}

test(
  'however the same records are saved, they are the same events',
  () =>
    importing(async ({ box, ask, take }) => {
      vi.stubEnv('TZ', 'Asia/Tokyo');
      const first = await take(JSON.stringify(records));
      const [lines, table] = [asLines(records), asTable(records)];
      const page = (part) => JSON.stringify({ data: part, meta: {} }, null, 1);
      const forms = {
        lines,
        'lines from Windows': `\ufeff${lines.replaceAll('\n', '\r\n\r\n')}`,
        'in reverse': asLines(records.toReversed()),
        'pages in a row': page(records.slice(0, 3)) + page(records.slice(3)),
        'zoneless times': lines.replace(/T([\d:.]+)Z/g, ' $1'),
        'another zone': lines.replace(/T09([\d:.]+)Z/g, 'T10$1+01:00'),
        table,
        'a table from a spreadsheet': `\ufeffObservations\r\n\r\n${asTable(records, ';').replace(/^.*/, (header) => header.toUpperCase())};;;\r\n`,
        'a table with JSON at the start of its lines': asTable(
          records.map((record) => ({
            extra: '{}',
            ...record,
            input: JSON.stringify(JSON.parse(record.input), null, 1),
          })),
        ),
        gzip: gzipSync(lines),
        'a gzipped table': gzipSync(table),
        parquet: await asParquet(box, 'snappy'),
        'parquet with LZ4': await asParquet(box, 'lz4'),
        'parquet with zstd, gzipped': gzipSync(await asParquet(box, 'zstd')),
      };
      const same = { profile: 'langfuse', records: 8, rejected: 0, new_events: 0, runs: 1 };
      for (const [form, content] of Object.entries(forms)) expect(await take(content), form).toMatchObject(same);
      const input = Readable.from([...gzipSync(lines)].map((byte) => Buffer.of(byte)));
      expect(await ask('import', { paths: ['-'] }, { input })).toMatchObject(same);
      expect(await eventCount(ask)).toBe(first.new_events);
      vi.unstubAllEnvs();
    }),
  180_000,
);

test("protobuf is read as one request, or as the Collector's file of them", () =>
  importing(async ({ take }) => {
    const request = (skill) =>
      Buffer.from(
        SERIALIZERS['application/x-protobuf'].span.serializeRequest([
          span({ id: skill.repeat(16), attributes: { 'skill.name': skill } }),
        ] as never) ?? [],
      );
    const framed = (bytes) => Buffer.concat([Buffer.of(0, 0, bytes.length >> 8, bytes.length & 255), bytes]);
    expect(await take(request('a'))).toMatchObject({ profile: 'otlp', records: 1, runs: 1 });
    const file = Buffer.concat([framed(request('b')), framed(request('c')), framed(request('d')).subarray(0, 40)]);
    expect(await take(file)).toMatchObject({ runs: 2, rejections: [{ line: 3, reason: 'the request breaks off' }] });
  }));

test('a bad record is counted and located, and the rest is kept', () =>
  importing(async ({ take }) => {
    const lines = asLines(records).split('\n');
    const spoiled = (at, change) => lines.with(at, change(lines[at])).join('\n');
    const cut = (line) => line.slice(0, 50);
    const cases: [string, number, RegExp][] = [
      [spoiled(6, cut), 7, /JSON/],
      [spoiled(0, cut), 1, /JSON/],
      [spoiled(6, () => '{"other": 1}'), 7, /^it lacks the fields of a langfuse record/],
      [spoiled(6, (line) => line.replace(/"2026[^"]*"/, '"01/03/2026"')), 7, /start time is neither/],
      [`[\n${lines.slice(0, 8).with(6, lines[6].replace(':', ' ')).join(',\n')}\n]`, 8, /not valid JSON/],
      [`{"data": [\n${lines.slice(0, 8).join(',\n').slice(0, -20)}`, 9, /breaks off/],
      [asTable(records).replace(/a1b2c3d400000007,/, '1.2E+15,'), 9, /rounded/],
    ];
    for (const [content, line, reason] of cases)
      expect(await take(content), content).toMatchObject({
        records: 8,
        rejected: 1,
        runs: 1,
        rejections: [{ line, reason: expect.stringMatching(reason) }],
      });
    const many = gzipSync(
      asLines(Array.from({ length: 40 }, (_, at) => recordsAs('langfuse', gardenTrace(), at + 2)).flat()),
    );
    const report = await take(many.subarray(0, -200));
    expect(report.skipped).toMatchObject([{ reason: expect.stringContaining('could not be decompressed') }]);
    expect(report.runs).toBeGreaterThan(10);
  }));

test('a file of another format fails, naming the profile that fits, and stores nothing', () =>
  importing(async ({ ask, take }) => {
    for (const [title, content] of Object.entries(vendorExports())) {
      const [own] = title.split(':');
      const profile = own === 'zipkin' ? 'langfuse' : 'zipkin';
      await expect(take(content, { profile }), title).rejects.toThrow(`try --profile ${own}.`);
    }
    const both = asLines([...records, ...recordsAs('zipkin')]);
    await expect(take(both)).rejects.toThrow('give --profile langfuse or --profile zipkin');
    await expect(take('{"hello": "world"}')).rejects.toThrow('no profile knows its records');
    await expect(take(asTable(records).split('\n')[0])).rejects.toThrow('a header, and no rows');
    await expect(take('')).rejects.toThrow('it is empty');
    await expect(take(Buffer.from(`\ufeff${both}`, 'utf16le'))).rejects.toThrow('save it as UTF-8');
    expect(await ask('imports', {})).toEqual([]);
  }));

test('a folder may mix formats, and hold other files', () =>
  importing(async ({ box, ask }) => {
    box.write('mixed/a.jsonl', asLines(records));
    box.write('mixed/deeper/b.json', JSON.stringify(recordsAs('zipkin')));
    box.write('mixed/README.md', '# Exports');
    const odd = box.write('mixed/package.json', '{}');
    const report = await ask('import', { paths: [path.join(box.home, 'mixed')] });
    expect(report).toMatchObject({ files: 2, runs: 2, profile_version: null, skipped: [{ file: odd }] });
  }));

test('a dry run reports what the import then does, and writes nothing', () =>
  importing(async ({ ask, take }) => {
    await take(asLines(records.slice(3)));
    const before = await eventCount(ask);
    const { id, ...dry } = await take(asLines(records), { dry_run: true });
    expect([id, await eventCount(ask), (await ask('imports', {})).length]).toEqual([null, before, 1]);
    expect(dry.new_events).toBeGreaterThan(0);
    const { records: read, new_events, runs } = dry;
    expect(await take(asLines(records))).toMatchObject({ records: read, new_events, runs });
  }));

test('an import is recorded once with its digest, and undoing it spares what another source holds', () =>
  importing(async ({ ask, take, runs }) => {
    const content = asLines([...records, ...recordsAs('langfuse', gardenTrace(), 2)]);
    const both = await take(content);
    expect(await take(content)).toMatchObject({ id: both.id, new_events: 0, runs: 2 });
    const digest = createHash('sha256').update(content).digest('hex');
    expect(await ask('imports', {})).toMatchObject([
      { complete: true, files: [{ digest, profile: 'langfuse', profile_version: 2 }] },
    ]);

    const before = await runs();
    const one = await take(JSON.stringify(records));
    expect(await ask('undo_import', { id: both.id })).toMatchObject({ removed_events: both.new_events / 2 });
    expect(await runs()).toEqual(before.filter((run) => run.session_id === records[0].traceId));
    await ask('undo_import', { id: one.id.slice(2, 8) });
    expect([await runs(), await eventCount(ask), await ask('imports', {})]).toEqual([[], 0, []]);
    await expect(ask('undo_import', { id: one.id })).rejects.toThrow('No import has an id');
  }));

test('undoing the import of a session file leaves what a scan read from it', () =>
  importing(async ({ box, ask, runs }) => {
    const home = box.restore(path.join(FIXTURES, 'claude-code/clean/home'), '.');
    const paths = filesUnder(path.join(home, '.claude/projects'));
    const { id, profile } = await ask('import', { paths, cwd: box.project });
    await ask('scan', {});
    const before = await runs();
    expect([profile, before.length]).toEqual(['claude-code', 1]);
    expect(await ask('undo_import', { id })).toMatchObject({ removed_events: 0 });
    expect(await runs()).toEqual(before);
  }));
