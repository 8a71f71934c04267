import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { UserError } from '../../core/util/errors.js';
import { Input } from '../../pipelines/import/input.js';
import { jsonRows } from '../../plugins/adapters/traces/containers/json.js';
import { TRACES } from '../../plugins/adapters/traces/format.js';
import { profileImporter } from '../../plugins/adapters/traces/importer.js';
import { loadProfile, profileNames } from '../../plugins/adapters/traces/profile/load.js';
import { UnreadableFile } from '../../core/files/json-lines.js';
import { parseExact } from '../../plugins/receivers/otlp/exact-json.js';
import { SERIALIZERS, span } from '../plugins/receivers/otlp/support.js';
import type { Loose } from '../support/otlp-backend.js';
import { adapt } from '../support/replay.js';
import { ROOT, Sandbox } from '../support/sandbox.js';
import { vendorExports } from '../support/vendors.js';
import { PATIENCE, edits, garbled, mutated, oneOf, rounds, runsOf, watched } from './support.js';

const PROFILES = Object.fromEntries(profileNames().map((name) => [name, loadProfile(name)]));
const EXPORTS = Object.entries(vendorExports()).map(([title, text]) => ({ name: title.split(':')[0], text }));
const SYNTAX = [...'{}[]",:\\\n\r\t\0\''.split(''), 'null', 'NaN', '1e999', '\ufeff', '"data":[', '"spans":', '\xff'];

const faults = new Set<string>();
afterAll(() => expect([...faults]).toEqual([]));

/** An import without a store. Only the file may be at fault, and every refusal must name a cause. */
async function survives(profile, bytes: Buffer) {
  const feeds: Loose[] = [];
  const open = (format) => {
    const { adaptation } = adapt(watched(format, faults), []);
    feeds.push(adaptation);
    return { push: (record, arrival) => adaptation.push(record, arrival), count() {}, async advance() {} };
  };
  const rejected = (_file, line) => expect(line).toBeGreaterThan(0);
  const context: Loose = { intake: { adapters: [{ formats: [TRACES] }], open }, observer: { rejected, signal: {} } };
  const [importer, input] = [profileImporter(profile), await Input.ofStream(Readable.from([bytes]))];
  try {
    if ((await importer.fit(input, 1 << 18)) !== 'none') await importer.take(input, context);
  } catch (error) {
    expect(error).toBeInstanceOf(UnreadableFile);
  }
  const events = feeds.flatMap((feed) => feed.take().events);
  // The order in which spans arrive cannot matter.
  expect(runsOf(events.toReversed(), TRACES).sort(byId)).toEqual(runsOf(events, TRACES).sort(byId));
}

const byId = (a, b) => a.id.localeCompare(b.id);

test(
  'an export with odd values',
  () => {
    const documents = EXPORTS.flatMap(({ name, text }) =>
      parseExact(text) ? [{ name, value: parseExact(text) }] : [],
    );
    const property = fc.asyncProperty(oneOf(documents), edits, ({ name, value }, changes) =>
      survives(PROFILES[name], Buffer.from(JSON.stringify(mutated(value, changes)))),
    );
    return fc.assert(property, rounds(150));
  },
  PATIENCE,
);

test(
  'an export with damaged bytes',
  () => {
    const request = SERIALIZERS['application/x-protobuf'].span.serializeRequest([
      span({ attributes: { 'skill.name': 'a' } }),
    ] as never);
    const files = [...EXPORTS, { name: 'otlp', text: Buffer.from(request ?? []).toString('latin1') }];
    const property = fc.asyncProperty(oneOf(files), edits, fc.nat(39), ({ name, text }, changes, most) =>
      survives(PROFILES[name], Buffer.from(garbled(text, changes.slice(0, 1 + most), SYNTAX), 'latin1')),
    );
    return fc.assert(property, rounds(150));
  },
  PATIENCE,
);

test(
  'a damaged profile is refused with its file, or runs',
  async () => {
    const box = new Sandbox();
    const property = fc.asyncProperty(oneOf(EXPORTS), edits, fc.boolean(), async ({ name, text }, changes, asText) => {
      const yaml = fs.readFileSync(path.join(ROOT, `profiles/${name}/v1.yaml`), 'utf8');
      const few = changes.slice(0, 2);
      const file = box.write(
        'mine.yaml',
        asText ? garbled(yaml, few, [...SYNTAX, '*a', '&a ', '- ', '!!x ']) : stringify(mutated(parse(yaml), few)),
      );
      let profile;
      try {
        profile = loadProfile(file);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
        return;
      }
      await survives(profile, Buffer.from(text));
    });
    await fc.assert(property, rounds(60));
  },
  PATIENCE,
);

test(
  'a document gives the same records wherever it is cut into chunks and pieces',
  () => {
    const splitKeys = { keys: new Set(['data', 'spans']), selfContained: new Set<string>() };
    const record = fc.record({
      id: fc.string({ unit: fc.constantFrom(...'"\\[]{},é\n'.split('')) }),
      more: fc.jsonValue({ maxDepth: 2 }),
    });
    const page = fc.record({ first: fc.jsonValue({ maxDepth: 1 }), spans: fc.array(record), last: fc.string() });
    const recordsIn = (documents) =>
      documents.flatMap(({ data }) => data.flatMap(({ first, spans }) => spans.map((each) => [first, each])));
    const property = fc.asyncProperty(
      fc.array(page),
      fc.nat(2),
      fc.integer({ min: 1, max: 60 }),
      fc.nat(200),
      async (data, indent, size, limit) => {
        const text = JSON.stringify({ data }, null, indent);
        const bytes = Buffer.from(text);
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
          bytes.subarray(at * size, (at + 1) * size),
        );
        const pieces: unknown[] = [];
        for await (const rows of jsonRows(bytes, chunks, splitKeys, { first: limit, next: limit }))
          for (const { value } of rows) pieces.push(value);
        expect(recordsIn(pieces)).toEqual(recordsIn([parseExact(text)]));
      },
    );
    return fc.assert(property, rounds(80));
  },
  PATIENCE,
);
