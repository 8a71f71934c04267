import { expect, test } from 'vitest';
import { withRuntime } from '../../../support/in-process.js';
import { CLAUDE_CALLS, CLAUDE_REFUSED, PROSE, allFactsBut, processFactsIn } from '../../../support/process-channels.js';
import { Sandbox } from '../../../support/sandbox.js';
import { otlpRequest, recordsAs, tool } from '../../../support/vendors.js';
import { importing } from './support.js';

const trace = (calls) => {
  const spans = [['Skill', { skill: 'watering-plan' }, ''], ...calls].map(([name, input, output], at) =>
    tool(at + 1, at === 0 ? undefined : 1, name, input, { output }),
  );
  return JSON.stringify(otlpRequest(recordsAs('otlp', spans)));
};

const stored = async (ask) =>
  processFactsIn(
    (await ask('sql', { sql: 'select fact::varchar as fact from normalized.events' })).rows.map(([fact]) =>
      JSON.parse(fact),
    ),
  );

test('a trace shows the process facts of well-known tools, and no prose is stored', () =>
  importing(async ({ ask, take }) => {
    await take(trace([...CLAUDE_CALLS, CLAUDE_REFUSED]), { profile: 'otlp@1' });
    expect(await stored(ask)).toEqual(allFactsBut('closing_questions'));
    expect(JSON.stringify(await ask('sql', { sql: 'from normalized.cited_events' }))).not.toContain(PROSE);
  }));

test('a profile can name its own tools, and overrules the well-known ones', () =>
  importing(async ({ box, ask, take }) => {
    const tools = '{ question: { names: [consult] }, shell: { names: [Task] } }';
    const profile = box.write('mine.yaml', `name: mine\nextends: otlp@1\ntools: ${tools}\n`);
    await take(
      trace([
        ['consult', {}, ''],
        ['Task', { command: 'pytest' }, ''],
      ]),
      { profile },
    );
    expect(await stored(ask)).toEqual(['purpose test', 'question tool']);
  }));

test("an earlier version of an agent's format can still be pinned, and a later one cannot", () =>
  importing(async ({ take }) => {
    const stop = JSON.stringify({ session_id: 's', turn_id: 't', hook_event_name: 'Stop' });
    expect(await take(stop, { profile: 'codex-hooks@1' })).toMatchObject({ records: 1, rejected: 0 });
    await expect(take(stop, { profile: 'codex-hooks@99' })).rejects.toThrow('reads codex-hooks up to version');
  }));

test('a file that an earlier release imported gains the facts when it is imported again', () => {
  const box = new Sandbox();
  const paths = [box.write('trace.json', trace(CLAUDE_CALLS.slice(1, 2)))];
  return withRuntime(box, async ({ ask, runtime }) => {
    const first = await ask('import', { paths });
    await runtime.store.write((db) =>
      db.run(`update evidence.sources set adapter_version = 1; update evidence.records set adapter_version = null;
        update normalized.events set fact = json_merge_patch(fact, '{"question": null}')`),
    );
    expect(await stored(ask)).toEqual([]);
    const second = await ask('import', { paths });
    expect(await stored(ask)).toEqual(['question tool']);
    expect(second.id).not.toBe(first.id);
    expect((await ask('import', { paths })).id).toBe(second.id);
  });
});
