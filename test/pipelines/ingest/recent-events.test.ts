import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { fetchSessions } from '../../../core/store/read/events.js';
import { packEvents } from '../../../core/store/write/packing.js';
import { RecentEvents } from '../../../pipelines/ingest/recent-events.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { START } from '../../support/story.js';
import { Transcript } from '../../support/transcript.js';

const byId = (events) => events.toSorted((a, b) => a.id.localeCompare(b.id));

/** A file is written anew, with the rows of its own session or of another. An earlier start makes them the better copies. */
const writing = fc.record({
  file: fc.nat(2),
  session: fc.nat(1),
  rowsOf: fc.nat(1),
  calls: fc.nat(2),
  earlier: fc.nat(1),
  agentId: fc.constantFrom(undefined, undefined, 'helper'),
});

test('the engine is given what the store holds, whether files are new, longer, replaced or copies', async () => {
  const box = new Sandbox();
  await withRuntime(box, async ({ ask, runtime }) => {
    const engine = vi.spyOn(runtime.wiring.routes[0].engine, 'reconstruct');
    const reads = vi.spyOn(runtime.writer.recent, 'snapshot');
    let [trial, fromMemory] = [0, 0];
    reads.mockImplementation(() => {
      const held = RecentEvents.prototype.snapshot.call(runtime.writer.recent);
      return (session) => held(session) && (() => (fromMemory++, held(session)?.()));
    });
    const scans = fc.array(fc.array(writing, { minLength: 1, maxLength: 3 }), { minLength: 3, maxLength: 3 });
    const property = fc.asyncProperty(scans, async (all) => {
      trial++;
      for (const writings of all) {
        for (const { file, session, rowsOf, calls, earlier, agentId } of writings) {
          const common = { sessionId: `s${trial}-${session}`, agentId };
          const rows = new Transcript(`${trial}-${rowsOf}`, common, START - earlier * 1000).user('Go.');
          for (let call = 0; call < calls; call++) rows.sh('cat é\ud800.md');
          box.write(`.claude/projects/p/${trial}-${file}.jsonl`, rows.toString());
        }
        engine.mockClear();
        await ask('scan', {});
        for (const [{ events }] of engine.mock.calls as never[] as [{ events: never[] }][]) {
          const [stored] = await runtime.store.read((db) => fetchSessions(db, events.slice(0, 1)));
          expect(byId(events)).toEqual(byId(stored()));
        }
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
    expect(fromMemory).toBeGreaterThan(5);
  });
});

test('a session is held only if all its events are, and none is while the engine does not keep up', () => {
  const recent = new RecentEvents();
  const add = (session_id, length) =>
    recent.add(packEvents(Array.from({ length }, () => ({ agent: 'a', session_id, fact: {} }) as never)).groups);
  const heldOf = (session_id, events, appended = true) =>
    recent.snapshot()({ agent: 'a', session_id, events, appended } as never)?.().length;
  add('old', 2);
  add('old', 1);
  expect([heldOf('old', 3), heldOf('old', 4), heldOf('old', 3, false)]).toEqual([3, undefined, undefined]);
  add('long', 45_000);
  add('next', 1);
  expect([heldOf('old', 3), heldOf('next', 1)]).toEqual([undefined, undefined]);
  add('later', 1);
  expect(heldOf('later', 1)).toBe(1);
});
