import fc from 'fast-check';
import { expect, test } from 'vitest';
import { factSchema } from '../../core/model/facts.js';
import { append, emptyBatch } from '../../core/store/write/append.js';
import { packEvents } from '../../core/store/write/packing.js';
import { withRuntime } from '../support/in-process.js';
import { adapt } from '../support/replay.js';
import { Sandbox } from '../support/sandbox.js';
import { FORMATS, SOURCES, decoded } from '../support/sources.js';
import { PATIENCE, edits, mutated, oneOf, rounds, runsOf, watched } from './support.js';

/** These take their records from profiles, or from another sri. */
const ELSEWHERE = /^(traces|exported-runs|forward)/;

test(
  'whatever is wrong with a record, it is read or refused by name, and the engine and the store take the result',
  async () => {
    const faults = new Set<string>();
    const batch = emptyBatch();
    batch.sources.set('s', { id: 's', uri: null, adapter: 'fuzz', adapter_version: 1, channel: 'api' } as never);
    for (const format of FORMATS.filter(({ name }) => !ELSEWHERE.test(name))) {
      const own = SOURCES.filter((source) => source.format === format);
      expect(own.length, format.name).toBeGreaterThan(0);
      const property = fc.property(oneOf(own.map((_, at) => at)), edits, (at, changes) => {
        const records = decoded(format, mutated(own[at].records, changes));
        for (const record of records) if (record && typeof record === 'object') format.recognises(record);
        const { events } = adapt(watched(format, faults), records);
        for (const { fact } of events) factSchema.parse(fact);
        for (const run of runsOf(events, format)) expect(run.duration_ms ?? 0).toBeGreaterThanOrEqual(0);
        if (batch.events.length < 20_000 && changes.length > 30)
          batch.events.add({ source_id: 's' }, packEvents(events));
      });
      fc.assert(property, rounds(30));
    }
    expect([...faults]).toEqual([]);
    await withRuntime(new Sandbox(), async ({ runtime, ask, warnings }) => {
      await runtime.store.write((db) => append(db, batch));
      expect((await ask('runs', {})).length).toBeGreaterThan(0);
      expect(warnings).toEqual([]);
    });
  },
  PATIENCE,
);
