import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packEvents, unpackEvents } from '../../../core/store/write/packing.js';
import { openSpool } from '../../../pipelines/hooks/spool.js';
import { pack, unpack } from '../../../plugins/adapters/exported-runs/packing.js';
import { CHANNELS, FACTS, PROSE, allFactsBut, processFactsIn } from '../../support/process-channels.js';
import { adapt } from '../../support/replay.js';
import { Sandbox, filesUnder } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';
import { FORMATS } from '../../support/sources.js';

const MISSING: Record<string, string[]> = {
  'claude-code-otel': ['closing_questions', 'summaries'],
  'codex-hooks': ['question_tools', 'todos', 'refusals'],
  'codex-otel': ['closing_questions'],
  'opencode-otel': ['closing_questions', 'refusals'],
  'heddle-trace': ['subagents', 'question_tools'],
  'gemini-cli-hooks': ['refusals'],
  'gemini-cli-otel': ['closing_questions', 'summaries'],
  'copilot-cli-hooks': ['closing_questions', 'refusals'],
  'copilot-cli-otel': ['closing_questions', 'summaries', 'refusals'],
  pi: ['refusals'],
  'pi-hooks': ['refusals'],
  'qoder-hooks': ['refusals'],
};

const named = (name) => FORMATS.find((format) => format.name === name);
const factsOf = (name, records, redactors: object[] = []) =>
  adapt(named(name), records, redactors).events.map(({ fact }) => fact);

describe.each(Object.entries(CHANNELS))('%s', (title, { format: name = title, records }) => {
  const format = named(name);
  const { events, refusals, adaptation } = adapt(format, records);
  const shown = processFactsIn(events.map(({ fact }) => fact));

  test('shows the facts that its agent sends, and all that it declares', () => {
    expect(refusals).toEqual([]);
    expect(shown).toEqual(allFactsBut(...(MISSING[name] ?? [])));
    expect(shown).toEqual(expect.arrayContaining(format.capabilities.process.shows.map((fact) => FACTS[fact])));
    expect(format.capabilities.process.since).toBeLessThanOrEqual(format.version);
  });

  test('keeps no prose in its events, nor in its state after any record', () => {
    expect(JSON.stringify(records)).toContain(PROSE);
    expect(JSON.stringify([events, adaptation.tally])).not.toContain(PROSE);
    for (const at of records.keys())
      expect(JSON.stringify([adapt(format, records.slice(0, at + 1)).savedState])).not.toContain(PROSE);
  });

  test('loses none of them when packed for the store or for an export', () => {
    expect(unpackEvents(packEvents(events))).toEqual(events);
    const [{ attributes }] = pack({ events } as never);
    expect(unpack(attributes)).toEqual({ events });
  });

  test("redacts a subagent's type, and garbles no word of a vocabulary", () => {
    const redact = (text) => text.replace(/^(code-reviewer|review|security|completed|test)$/, 'hidden');
    expect(processFactsIn(factsOf(name, records, [{ redact }]))).toEqual(
      shown.map((fact) => fact.replace('code-reviewer', 'hidden')),
    );
  });
});

test('the queue of hooks holds the facts, and no prose', async () => {
  const box = new Sandbox();
  const messages = Object.entries(CHANNELS)
    .filter(([name]) => name.endsWith('-hooks'))
    .flatMap(([format, { records }]) =>
      records.map((record, at) => ({ format, stamp: 1.7e15 + at * 1000, body: Buffer.from(JSON.stringify(record)) })),
    );
  (await openSpool(box.host, undefined))?.(messages);
  const kept = filesUnder(box.state)
    .map((file) => fs.readFileSync(file, 'utf8'))
    .join('\n');
  expect(kept).toContain('code-reviewer');
  expect(kept).not.toContain(PROSE);
});

const hook = (hook_event_name, more) => ({ session_id: 's', cwd: '/p', hook_event_name, ...more });
const log = (name, more) => ({
  signal: 'log',
  attributes: {
    'session.id': 's',
    'conversation.id': 's',
    'event.name': name,
    tool_use_id: 'c',
    call_id: 'c',
    ...more,
  },
});
const bash = (command) => ({ tool_name: 'Bash', tool_use_id: 'c', tool_input: { command } });

test.each([
  [
    "a subagent's last message",
    'claude-code-hooks',
    hook('SubagentStop', { agent_id: 'a', last_assistant_message: 'Which do you want?' }),
  ],
  ['a courtesy', 'codex-hooks', hook('Stop', { last_assistant_message: 'Done. Anything else?' })],
  [
    'a summary that a command only shows',
    'claude-code-hooks',
    hook('PostToolUse', { ...bash('cat log.txt'), tool_response: { stdout: '=== 7 passed in 0.12s ===' } }),
  ],
  ['a refusal by a setting', 'claude-code-otel', log('tool_decision', { decision: 'reject', source: 'config' })],
  ['a refusal by a setting', 'codex-otel', log('codex.tool_decision', { decision: 'denied', source: 'Config' })],
  ['a dispatch without its arguments', 'claude-code-otel', log('tool_result', { tool_name: 'Agent', success: true })],
  [
    "a producer's own use of the fields' names",
    'events',
    envelope('tool.completed', { payload: { subagent: 'a', question: 'Why?', todo: [1], refused: 'no', output: {} } }),
  ],
])('%s is no process fact in %s', (_, name, record) => {
  const facts = factsOf(name, [record]);
  expect(facts).not.toEqual([]);
  expect(processFactsIn(facts)).toEqual([]);
});

test('calls that a refusal cancels are not refusals of their own', () => {
  const tool_response = "The user doesn't want to proceed with this tool use.";
  const tool_calls = ['a', 'b'].map((tool_use_id) => ({ ...bash('ls'), tool_use_id, tool_response }));
  const facts = factsOf('claude-code-hooks', [hook('PostToolBatch', { tool_calls })]);
  expect(facts.map((fact) => 'refused' in fact)).toEqual([true, false]);
});

test("a subagent's type is kept only if it is a name, and an imported path passes the redactors", () => {
  const dispatch = { tool_name: 'Agent', tool_use_id: 'a', tool_input: { subagent_type: `ask ${PROSE} first` } };
  const records = [dispatch, bash(`node -e 'require("./acme/a.js")'`)].map((call) => hook('PreToolUse', call));
  const facts = factsOf('claude-code-hooks', records, [{ redact: (text) => text.replace('acme', 'hidden') }]);
  expect(JSON.stringify(facts)).not.toContain(PROSE);
  expect(facts[1]).toMatchObject({ steps: [{ imports: ['/p/hidden/a.js'] }] });
});

test("the event API reads a subagent's description, and a stated role overrules it", () => {
  const dispatches = [{}, { role: 'explore' }].map((stated) =>
    envelope('tool.started', { payload: { subagent: { description: 'Fix review findings', ...stated } } }),
  );
  expect(factsOf('events', dispatches).map((fact) => 'subagent' in fact && fact.subagent)).toEqual([
    { role: 'implement', fixes: true },
    { role: 'explore' },
  ]);
});
