import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { eraseSessions } from '../../../core/store/maintenance/erase.js';
import { routeOf } from '../../../pipelines/runtime/wiring.js';
import { envelopeFormat } from '../../../plugins/adapters/events/format.js';
import { appendLines, sessionFile, sessionLines } from '../../bench/long-session.mjs';
import { post, withRuntime } from '../../support/in-process.js';
import { FIXTURES, Sandbox } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';

const FINDINGS = `
  select 'run', id, revision || body from finding.runs
  union all select 'session', session_id, body::varchar from finding.sessions
  union all select 'link', run_id, links::varchar from relationship.links as links order by all`;

test('a long session is judged from its bookmark while it only grows, and whole after any other change', {
  timeout: 180_000,
}, async () => {
  const box = new Sandbox();
  box.restore(`${FIXTURES}/claude-code/project`, box.project);
  const [file, lines] = [sessionFile(box.home, 'long'), sessionLines(box.home, 'long')];
  appendLines(file, lines, 1500);
  await withRuntime(box, async ({ ask, runtime, warnings }) => {
    await ask('scan', {});
    const whole = vi.spyOn(runtime.wiring.routes[0].engine, 'reconstruct');
    const findings = () => runtime.store.read((db) => db.all(FINDINGS));
    /** Resolves to how often the whole session was needed. A rebuild must then change nothing, not even a revision. */
    const wholeAfter = async (change) => {
      whole.mockClear();
      await change();
      await ask('scan', {});
      const [needed, found] = [whole.mock.calls.length, await findings()];
      await ask('rebuild', {});
      expect(JSON.stringify(await findings()) === JSON.stringify(found)).toBe(true);
      return needed;
    };
    const grow = async (...counts) => {
      for (const count of counts) {
        appendLines(file, lines, count);
        await runtime.scanner.scanOne('sessions', { changed: new Set([file]) });
      }
    };

    expect(await wholeAfter(() => grow(1, 1, 2, 3, 5, 8, 13, 21, 34))).toBe(0);
    expect(await wholeAfter(() => grow(800))).toBe(1);
    const oldest = (await ask('runs', {})).at(-1);
    expect(await wholeAfter(() => ask('verify', { run: oldest.id, passed: false, by: 'ci' }))).toBe(1);
    expect((await ask('run', { id: oldest.id })).verdict).toBe('failed');
    const skill = `${box.project}/.claude/skills/watering-plan/SKILL.md`;
    expect(await wholeAfter(() => fs.appendFileSync(skill, '\nNever run `git push`.\n'))).toBe(1);
    const growAndEdit = () => {
      appendLines(file, lines, 3);
      fs.appendFileSync(skill, '\nNever run `git reset`.\n');
    };
    expect(await wholeAfter(growAndEdit)).toBe(1);

    await runtime.store.write((db) => eraseSessions(db, [{ agent: 'claude-code', session_id: 'long' }]));
    expect([await runtime.store.read((db) => db.all('from state.bookmarks')), warnings]).toEqual([[], []]);
  });
});

/** Makes a change once, when the events of a chunk have just been fetched. */
function afterFetching({ store }, change) {
  const read = store.read.bind(store);
  let changed;
  vi.spyOn(store, 'read').mockImplementation(async (work) => {
    const result = await read(work);
    if (typeof result?.[0] === 'function') await (changed ??= change());
    return result;
  });
}

test('a live event overtakes a backlog, and the backlog does not undo it', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    await post(
      runtime,
      envelope('skill.activated', { session_id: 'old' }),
      envelope('skill.activated', { session_id: 'both' }),
    );
    await runtime.scheduler.reconstructPending();

    const { engine } = routeOf('my-agent', runtime.wiring.routes)!;
    afterFetching(runtime, () => post(runtime, envelope('skill.failed', { session_id: 'both', turn_id: 't2' })));
    const judged = vi.spyOn(engine, 'reconstruct');
    await ask('rebuild', {});
    expect(judged).toHaveBeenCalledTimes(3);
    const stored = await runtime.store.read((db) => db.all('select session_id, loaded from finding.runs order by all'));
    expect(stored.map(Object.values).join(' ')).toBe('both,false both,true old,true');
    expect(await runtime.scheduler.reconstructPending()).toBe(0);
  }));

test.each(['memory', 'the store'])(
  'a session that is excluded while it is being judged from %s leaves no findings',
  (from) =>
    withRuntime(new Sandbox(), async ({ runtime }) => {
      await post(runtime, ...['kept', 'gone'].map((session_id) => envelope('skill.activated', { session_id })));
      if (from !== 'memory') runtime.writer.recent.clear();
      const write = runtime.store.write.bind(runtime.store);
      // The engine's first write is that of its findings.
      vi.spyOn(runtime.store, 'write').mockImplementationOnce(async (findings) => {
        const feed = runtime.openIntake(runtime.wiring.routes).open(envelopeFormat, 'POST', 'resume');
        feed.restore({ exclusions: [{ agent: 'my-agent', session_id: 'gone' }] });
        await feed.advance();
        await feed.commit();
        return write(findings);
      });
      expect(await runtime.scheduler.reconstructPending()).toBe(2);
      for (const table of ['normalized.events', 'finding.runs', 'finding.sessions']) {
        const left = await runtime.store.read((db) => db.all(`select distinct session_id from ${table}`));
        expect(left, table).toEqual([{ session_id: 'kept' }]);
      }
    }),
);
