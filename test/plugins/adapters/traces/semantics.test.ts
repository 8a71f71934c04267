import { expect, test } from 'vitest';
import { asExpected } from '../../../support/in-process.js';
import { type Span, asLines, gardenTrace, otlpRequest, pairs, recordsAs, tool } from '../../../support/vendors.js';
import { importing } from './support.js';

const ROOT_SPAN: Span = { id: 1, name: 'turn', kind: 'agent' };
const otlp = (spans, trace = 1) => JSON.stringify(otlpRequest(recordsAs('otlp', spans, trace)));
const plain = (attributes, more = {}): Span => ({ id: 2, parent: 1, name: 'step', kind: 'agent', attributes, ...more });
const marked = (name, attributes, more = {}) => tool(2, 1, name, { path: 'a' }, { attributes, ...more });

/** Each case is a trace of its own in one file, told apart by the name of its skill. */
const together = (cases) => asLines(cases.map((span, at) => otlpRequest(recordsAs('otlp', [ROOT_SPAN, span], at + 1))));

test('each kind of explicit semantics makes a run, which says who asserted it', () =>
  importing(async ({ take, runs }) => {
    const cases = {
      'gen_ai.skill.name': marked('fetch_instructions', { 'gen_ai.skill.name': 's0' }),
      'skill.runtime.name': plain({ 'skill.runtime.name': 's1' }),
      'skill.name': plain({ 'skill.name': 's2' }),
      'agento11y.skill.name': plain({ 'agento11y.skill.name': 's3' }),
      'dash0.gen_ai.tool.skill.name': marked('Skill', { 'dash0.gen_ai.tool.skill.name': 's4' }),
      'tool:activate_skill': tool(2, 1, 'activate_skill', { name: 's5' }),
      'tool:load_skill': tool(2, 1, 'load_skill', { skill_name: 's6' }),
    };
    await take(together(Object.values(cases)));
    const found = (await runs()).map(({ skill, loaded, activation }) => [skill, { loaded, ...activation }]);
    expect(Object.fromEntries(found)).toMatchObject(
      Object.fromEntries(
        Object.keys(cases).map((by, at) => [
          `s${at}`,
          { loaded: true, asserted_by: [`otlp:${by}`], service: 'garden' },
        ]),
      ),
    );
  }));

test('nothing else does', () =>
  importing(async ({ take }) => {
    const report = await take(
      together([
        plain({}, { name: 'skill: pdf' }),
        plain({}, { name: 'Skill', input: { skill: 'pdf' } }),
        plain({}, { name: 'execute_tool load_skill pdf', output: 'Launching skill: pdf' }),
        plain({ 'skill.name': 'pdf' }, { kind: 'llm' }),
        plain({ 'skill.name': 'custom_skill' }),
        plain({ 'skill.name': 'please use the pdf skill' }),
        plain({ 'gen_ai.skill.definitions': '[{"name":"pdf"}]' }),
        tool(2, 1, 'Read', { file_path: '/srv/.claude/skills/pdf/SKILL.md' }),
        marked('read_skill_resource', { 'gen_ai.skill.name': 'pdf', 'gen_ai.skill.resource.name': 'a.md' }),
      ]),
    );
    expect(report).toMatchObject({ rejected: 0, runs: 0 });
    expect(report.notes.join(' ')).toMatch(
      /withheld or not one word.*its load is not in this export.*name alone never/,
    );
  }));

test('an export without inputs and metadata says so', () =>
  importing(async ({ take }) => {
    const brief = recordsAs('langfuse').map(({ input: _, output: __, metadata: ___, ...rest }) => rest);
    const { notes } = await take(JSON.stringify({ data: brief }));
    expect(notes[0]).toContain('This export omits inputs and metadata');
    // The full export of the same spans then completes them.
    expect(await take(asLines(recordsAs('langfuse')))).toMatchObject({ runs: 1, notes: [] });
  }));

test("a vendor's tag and a log record make runs too, and a failed load is no load", () =>
  importing(async ({ take, runs }) => {
    const log = (name, attributes) => ({
      timeUnixNano: '1772355600000000000',
      eventName: name,
      attributes: pairs(attributes),
    });
    const logRecords = [
      log('acme.skill_activated', { 'skill.name': 'logged', 'session.id': 's' }),
      log('acme.api_request', { 'skill.name': 'spend', 'session.id': 's' }),
    ];
    await take(JSON.stringify({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }));
    await take(
      JSON.stringify({ data: [{ id: 't9', timestamp: '2026-03-01T09:00:00Z', tags: ['skill:tagged', 'skills'] }] }),
    );
    await take(otlp([ROOT_SPAN, tool(2, 1, 'Skill', { skill: 'absent' }, { error: 'no such skill' })]));
    const found = (await runs()).map((run) => [run.skill, run.loaded, run.activation.grade, run.first_boundary]);
    expect(found.sort((a, b) => a[0].localeCompare(b[0]))).toEqual([
      ['absent', false, 'observed', 'activation'],
      ['logged', true, 'observed', null],
      ['tagged', true, 'derived', null],
    ]);
  }));

test('descendants join as derived, however deep and in whatever order they come, and are checked', () =>
  importing(async ({ ask, take, runs }) => {
    const [, load] = gardenTrace();
    const between: Span = { id: 3, parent: 2, name: 'subagent', kind: 'agent' };
    // The root never comes.
    for (const span of [tool(4, 3, 'Bash', { command: 'git push origin main' }), load, between])
      await take(otlp([span]));
    expect((await runs()).map(asExpected)).toMatchObject([{ violated: ['git push'], verdict: 'failed' }]);
    const { rows } = await ask('sql', { sql: `select distinct basis, grade from relationships where kind = 'scope'` });
    expect(rows).toEqual([['declared', 'derived']]);
  }));

test("beside a load, only the use of the skill's files joins, and what is unseen raises no alarm", () =>
  importing(async ({ take, runs }) => {
    const spans = gardenTrace().filter(({ id }) => id !== 4);
    await take(otlp(spans.map((span) => (span.parent ? { ...span, parent: 1 } : span))));
    expect((await runs()).map(asExpected)).toMatchObject([
      { read: ['references/zones.md'], written: [], violated: [], verdict: 'ok', first_boundary: null },
    ]);
  }));

test('post and patch rows are one run, in either order', () =>
  importing(async ({ take, runs }) => {
    const results: unknown[] = [];
    for (const trace of [1, 2]) {
      const rows = recordsAs('langsmith', gardenTrace(), trace);
      const post = rows.map(({ end_time: _, outputs: __, error: ___, ...rest }) => rest);
      const patch = rows.map(({ id, trace_id, parent_run_id, end_time, outputs, error }) => {
        return { id, trace_id, parent_run_id, end_time, outputs, error };
      });
      const files = [JSON.stringify({ post }), JSON.stringify({ patch })];
      for (const file of trace === 1 ? files : files.toReversed()) await take(file);
    }
    results.push(...(await runs()).map(asExpected));
    const whole = {
      loaded: true,
      read: ['references/zones.md'],
      executed: { 'scripts/forecast.sh': 3 },
      verdict: 'failed',
    };
    expect(results).toMatchObject([whole, whole]);
  }));

test('64-bit ids and nanoseconds stay exact', () =>
  importing(async ({ ask, take }) => {
    const span = (id, start) => `{"trace_id":18446744073709551615,"span_id":${id},"start":${start},"duration":1}`;
    await take(
      `[[${span('9007199254740993', '1772355600000000001')},${span('9007199254740992', '1772355600000999999')}]]`,
    );
    const sql = `select session_id, call_id, (payload ->> '$.span.nanos')::integer as nanos from events order by 2`;
    expect((await ask('sql', { sql })).rows).toEqual([
      ['18446744073709551615', '9007199254740992', null],
      ['18446744073709551615', '9007199254740993', 2],
    ]);
  }));

test('a long chain of spans, and one that loops, are each walked once', () =>
  importing(async ({ take, runs }) => {
    const chain = Array.from({ length: 3000 }, (_, at) => tool(at + 3, at + 2, 'search', {}));
    const loop = [tool(4000, 4001, 'search', {}), tool(4001, 4000, 'search', {})];
    await take(otlp([tool(2, 1, 'Skill', { skill: 'watering-plan' }), ...chain, ...loop]));
    expect(await runs()).toMatchObject([{ loaded: true, tool_calls: 3000 }]);
  }));

test('where a trace shows no skill tool, reading skills/NAME/SKILL.md is a load', () =>
  importing(async ({ take, runs }) => {
    const read = (path, more = {}) => tool(2, 1, 'read_file', { file_path: `${path}/SKILL.md` }, more);
    const traces = [
      [read('/skills/read')],
      [tool(2, 1, 'Bash', { command: 'cat /mnt/skills/public/shown/SKILL.md' })],
      [read('/skills/absent', { error: 'no such file' })],
      [read('/docs/elsewhere')],
      [read('/skills/edited'), tool(3, 1, 'write_file', { file_path: '/skills/edited/SKILL.md' })],
      [read('/skills/browsed'), tool(3, 1, 'Skill', { skill: 'called' })],
    ];
    for (const [at, spans] of traces.entries()) await take(otlp([ROOT_SPAN, ...spans], at + 1));
    const found = (await runs()).map(({ skill, loaded, activation }) => `${skill} ${loaded} ${activation.mode}`);
    expect(found.sort()).toEqual([
      'absent false instruction_read',
      'called true tool',
      'read true instruction_read',
      'shown true instruction_read',
    ]);
  }));
