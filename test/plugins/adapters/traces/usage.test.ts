// Token counts as each vendor writes them, and profiles that take the session from outside a record.
import { stringify } from 'csv-stringify/sync';
import { expect, test } from 'vitest';
import { asLines } from '../../../support/vendors.js';
import { importing } from './support.js';

const at = (n) => `2026-03-01T09:00:0${n}.000Z`;
const TOKENS = { input: 1000, cached: 900, output: 50 };
const skill = { skill: 'watering-plan' };

const langfuse = (usageDetails) =>
  [
    { type: 'TOOL', name: 'Skill', input: skill, parentObservationId: '', usageDetails: {} },
    { type: 'GENERATION', name: 'llm', input: {}, parentObservationId: 'o0', usageDetails },
  ].map((row, n) => ({ id: `o${n}`, traceId: 't', startTime: at(n), endTime: at(n + 1), ...row }));

const weave = (...calls) =>
  [{ op_name: 'weave:///a/b/op/Skill:1', inputs: skill }, ...calls].map((call, n) => ({
    id: `c${n}`,
    trace_id: 't',
    parent_id: n > 0 ? `c${n - 1}` : null,
    op_name: 'weave:///a/b/op/ask:1',
    started_at: at(n),
    ended_at: at(9 - n),
    ...call,
  }));

const langsmith = (more) =>
  [
    { id: 'r0', run_type: 'tool', name: 'Skill', inputs: skill },
    { id: 'r1', run_type: 'llm', parent_run_id: 'r0', ...more },
  ].map((run, n) => ({ trace_id: 't', start_time: at(n), ...run }));

const datadog = (metrics) =>
  [
    { span_id: '1', name: 'Skill', meta: { kind: 'tool', input: { value: JSON.stringify(skill) } } },
    { span_id: '2', parent_id: '1', meta: { kind: 'llm' }, metrics },
  ].map((span, n) => ({ trace_id: '7', start_ns: `${Date.parse(at(n))}000000`, ...span }));

const anthropic = {
  input_tokens: 10,
  cache_read_input_tokens: 900,
  cache_creation_input_tokens: 90,
  output_tokens: 50,
};
const chat = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 900 } };
const responses = { input_tokens: 1000, output_tokens: 50, input_tokens_details: { cached_tokens: 900 } };
const usage_metadata = { input_tokens: 1000, output_tokens: 50, input_token_details: { cache_read: 900 } };
const summary = (usage, success?) => ({ usage: { 'm-4.1': usage }, status_counts: success && { success, error: 0 } });
const passedOn = { summary: summary(chat), output: { id: 'response-1', model: 'm-4.1', usage: chat } };
const buckets = { input: 10, input_cached_tokens: 900, input_cache_creation: 90, output: 50, total: 1050 };

test.each([
  ['Langfuse', langfuse(buckets)],
  ["Langfuse with Anthropic's names", langfuse(anthropic)],
  ['Langfuse with reasoning', langfuse({ input: 100, input_cache_read: 900, output: 20, output_reasoning: 30 })],
  ['Weave, whose parents add up', weave({ summary: summary(anthropic, 2) }, { summary: summary(anthropic, 1) })],
  ['Weave with the Responses API', weave({ summary: summary({ ...responses, cache_read_input_tokens: 900 }, 1) })],
  ['Weave, with a response that is passed on', weave(passedOn, passedOn)],
  [
    'Weave without outputs',
    weave({ summary: summary(chat) }, { summary: summary(chat), op_name: 'weave:///a/b/op/openai.chat.create:1' }),
  ],
  ['LangSmith', langsmith({ prompt_tokens: 1000, completion_tokens: 50, prompt_token_details: { cache_read: 900 } })],
  ["LangSmith's outputs", langsmith({ outputs: { usage_metadata } })],
  ["LangSmith's metadata", langsmith({ extra: { metadata: { usage_metadata } } })],
  ['Datadog', datadog({ input_tokens: 1000, cache_read_input_tokens: 900, output_tokens: 50 })],
])('%s counts each token once', (title, records) =>
  importing(async ({ take, runs }) => {
    await take(asLines(records));
    expect(await runs()).toMatchObject([{ tokens: TOKENS, ...(title.startsWith('Weave') && { model: 'm-4.1' }) }]);
  }),
);

test('version 1 counts as it did, and a new import of the same file corrects it', () =>
  importing(async ({ take, runs }) => {
    await take(asLines(langfuse(buckets)), { profile: 'langfuse@1' });
    expect(await runs()).toMatchObject([{ tokens: { input: 10, cached: 0, output: 50 } }]);
    await take(asLines(langfuse(buckets)));
    expect(await runs()).toMatchObject([{ tokens: TOKENS }]);
  }));

test.each([
  ['dates', /Time$/],
  ['cells', /./],
])('a table whose %s are JSON-encoded is read', (_, encoded) =>
  importing(async ({ take, runs }) => {
    const records = langfuse(buckets);
    const cells = (record) =>
      Object.entries(record).map(([name, value]) => (encoded.test(name) ? JSON.stringify(value) : value));
    const table = stringify([Object.keys(records[0] ?? {}), ...records.map(cells)]);
    expect(await take(table)).toMatchObject({ profile: 'langfuse', records: 2, rejected: 0 });
    expect(await runs()).toMatchObject([{ started_at: at(0), tokens: TOKENS }]);
  }),
);

const profileWith = (box, trace_id) =>
  box.write(
    'mine.yaml',
    JSON.stringify({
      name: 'mine',
      records: {
        start: { when: { session: true }, is: 'header' },
        step: {
          when: { n: true },
          is: 'step',
          fields: { trace_id, span_id: 'n', start: 'at', tool: 'tool', input: 'args' },
        },
      },
    }),
  );
const step = { n: 1, at: at(1), tool: 'Skill', args: skill };
const sessionsOf = async (runs) => (await runs()).map((run) => run.session_id).sort();

test('a header record names the session of the records after it, in its own file only', () =>
  importing(async ({ box, take, runs }) => {
    const profile = profileWith(box, 'up.session');
    expect(await take(asLines([{ session: 'a' }, step, { session: 'b' }, step]), { profile })).toMatchObject({
      records: 4,
      rejected: 0,
    });
    await take(JSON.stringify([{ session: 'c' }, step]), { profile });
    expect(await take(asLines([step]), { profile })).toMatchObject({ rejected: 1 });
    expect(await sessionsOf(runs)).toEqual(['a', 'b', 'c']);
  }));

test("a file's name, or its folder's, names the session", () =>
  importing(async ({ box, ask, runs }) => {
    const paths = [box.write('logs/day-1/run-x.1.jsonl', asLines([step]))];
    for (const source of [{ file: 'name', match: '^run-(.+)' }, { file: 'folder' }])
      await ask('import', { paths, profile: profileWith(box, source) });
    expect(await sessionsOf(runs)).toEqual(['day-1', 'x.1']);
  }));
