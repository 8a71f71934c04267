import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { UNCHECKED, runsOf, storeRuns } from '../../core/analysis/support.js';
import { Workshop } from '../../plugins/explainers/support.js';
import { EditedSkill, entries } from '../../support/edited-skill.js';
import { withRuntime } from '../../support/in-process.js';
import { mockModel } from '../../support/mock-model.js';
import { SRI, Sandbox } from '../../support/sandbox.js';
import { envelope, serve } from '../../support/service.js';

/** The SDK's client, on the built command. */
async function connect(box, args: string[] = [], options = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const faults: unknown[] = [];
  client.onerror = (error) => void faults.push(error);
  const server = { command: process.execPath, args: [SRI, 'mcp', ...args], env: box.env, cwd: box.project };
  await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  const attempt = async (name, input) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: (content[0] as { text: string }).text, isError };
  };
  const call = async (name, input = {}) => {
    const { text, isError } = await attempt(name, input);
    expect([isError, faults], text).toEqual([false, []]);
    expect(text).not.toContain('CANARY');
    return JSON.parse(text);
  };
  return { client, attempt, call };
}

test('an agent finds out why a skill failed, with no service and no scan before, and no model is asked', async () => {
  const model = await mockModel();
  const box = new Workshop().configure({ rules: {}, openai: { endpoint: model.endpoint, model: 'm' } });
  box.skill('invoice').skill('idle', { description: 'Waters plants.' }).run('invoice');
  box.run('invoice', {
    exit: 3,
    more: (transcript) => {
      for (let step = 0; step < 100; step++) transcript.sh('ls');
    },
  });
  const { client, call } = await connect(box);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'overview',
    'list_runs',
    'explain_run',
    'get_skill',
    'draft_checks',
    'compare',
    'sql',
  ]);
  expect(tools.every(({ annotations }) => annotations?.readOnlyHint)).toBe(true);

  const [overview, listed] = await Promise.all([
    call('overview'),
    call('list_runs', { skill: 'invoice', since: '1d' }),
  ]);
  expect(overview).toMatchObject({ verdicts: { failed: 1, ok: 1 }, attention: { length: 1 } });
  const [failed, clean] = listed.runs;
  const { run, inferences } = await call('explain_run', { run: failed.id.slice(0, 8) });
  expect(run).toMatchObject({ first_boundary: 'resources', findings: [{ target: 'scripts/bill.sh' }] });
  expect([run.timeline.length, run.timeline_omitted > 40]).toEqual([60, true]);
  expect(run.timeline).toContainEqual(expect.objectContaining({ exit_code: 3 }));
  expect(inferences).toMatchObject([{ grade: 'inferred', code: 'fails_sometimes' }]);
  expect(await call('get_skill', { name: 'idle' })).toMatchObject({ runs: 0, why: [{ agent: 'claude-code' }] });
  expect((await call('get_skill', { name: 'invoice' })).why[0].missed).toMatchObject({ turns: [], total: 0 });
  const compared = await call('compare', { a: clean.id, b: failed.id });
  expect(await call('compare', { skill: 'invoice' })).toMatchObject({ groups: [{ runs: 2 }] });
  expect((await call('sql')).views).toContainEqual(expect.objectContaining({ name: 'runs' }));
  expect(await call('sql', { query: 'select skill from runs', limit: 1 })).toMatchObject({
    rows: [['invoice']],
    truncated: true,
  });

  // The store is free between calls.
  await withRuntime(box, async ({ ask }) => {
    expect(compared).toEqual(await ask('compare', { a: clean.id, b: failed.id }));
    expect((await ask('sql', { sql: 'from inferences' })).rows).toEqual([]);
  });
  expect(model.requests).toEqual([]);
});

test('beside the service, on the newest protocol, a wrong call is an answer that names the cause', async () => {
  const box = new Sandbox();
  const service = await serve(box);
  await service.post([envelope('skill.activated')]);
  const { attempt, call } = await connect(box, ['--no-scan'], { versionNegotiation: { mode: 'auto' } });
  for (const [name, input, words] of [
    ['sql', { query: 'delete from normalized.events' }, 'read-only'],
    ['sql', { query: `from read_text('${box.write('notes.txt', 'x')}')` }, 'not allowed'],
    ['sql', { query: "select repeat('x', 100000)" }, 'too long'],
    ['explain_run', { run: 'zz' }, 'No run has an id'],
    ['list_runs', { since: 'lately' }, 'Give an age'],
    ['list_runs', { verdicts: ['bad'] }, 'verdicts'],
    ['get_skill', { name: 'nothing' }, 'nothing'],
    ['compare', { a: 'r_' }, 'either a and b'],
  ])
    expect(await attempt(name, input)).toEqual({ isError: true, text: expect.stringContaining(words as string) });
  expect((await call('list_runs')).runs).toMatchObject([{ skill: 'pdf' }]);
  await service.stop();
  expect((await call('list_runs')).runs).toHaveLength(1);
});

test('it ends with its input, and prints nothing of its own', async () => {
  const child = new Sandbox().spawn('mcp');
  child.stdin.end();
  expect([await child.stdout.toArray(), await child.exited]).toEqual([[], 0]);
});

test('an agent can list the unchecked runs, each with its reason', async () => {
  const box = new Sandbox();
  await withRuntime(box, ({ runtime }) => storeRuns(runtime, [...runsOf(2), ...runsOf(1, UNCHECKED)]));
  const { call } = await connect(box, ['--no-scan']);
  expect(await call('list_runs')).toMatchObject({ matching: { ok: 3 }, ok_unchecked: 1 });
  expect((await call('list_runs', { adherence: ['unchecked'] })).runs).toMatchObject([
    { headline: 'unchecked: nothing observable', unchecked_reason: 'nothing_observable' },
  ]);
});

test('an agent gets the prompt for a draft, and tries its answer, which saves nothing', async () => {
  const { box } = new EditedSkill().run('make dig', 'make mulch');
  const { call } = await connect(box);
  expect((await call('draft_checks', { name: 'beds' })).prompt).toContain('7| 3. Water it all well.');
  expect(await call('draft_checks', { name: 'beds', draft: entries('run: make water, skill_line: 70') })).toEqual({
    valid: false,
    errors: [expect.stringContaining('ends at line 7')],
  });
  expect(await call('draft_checks', { name: 'beds', draft: entries('run: make water, skill_line: 7') })).toMatchObject({
    file_name: 'beds.yaml',
    changed: [{ from: 'followed', to: 'deviated' }],
  });
  expect((await call('list_runs')).runs).toMatchObject([{ adherence: 'followed' }]);
});
