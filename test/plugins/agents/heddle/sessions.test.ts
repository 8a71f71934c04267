import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { resultOf } from '../../../../plugins/agents/heddle/tools.js';
import { asExpected, withRuntime } from '../../../support/in-process.js';
import { Sandbox, expectedOf } from '../../../support/sandbox.js';
import { editJson, garden, scan } from './support.js';

const { runs: expected } = expectedOf('heddle', 'season');

test('a session gives its runs, keeps no prose, and is read once', async () => {
  const { box } = garden();
  await withRuntime(box, async ({ ask }) => {
    const { report, runs } = await scan(ask);
    expect(runs.map(asExpected)).toEqual(expected);
    expect(report).toMatchObject({ skipped: [], rejected: 0 });
    expect(runs[0]).toMatchObject({ model: 'litellm/scripted', stages: { discovery: 'observed' } });
    expect(runs[1].resources.at(-1)).toMatchObject({ path: 'scripts/forecast.sh', status: 'denied', exit_code: null });
    expect(runs.at(-1)).toMatchObject({ tool_calls: 5, stages: { execution: 'observed', artifacts: 'observed' } });
    expect(JSON.stringify(await ask('sql', { sql: 'select input_tokens from sessions' }))).toContain('7000');
    expect((await scan(ask)).report).toMatchObject({ records: 0, files: 0 });
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
});

test('a half-written trace, and one that its session does not name yet, are read once they are ready', async () => {
  const { box, traces, revisions } = garden();
  const held = [traces[0], revisions[3]].map((file) => [file, fs.readFileSync(file, 'utf8')]);
  for (const [file, content] of held) fs.writeFileSync(file, content.slice(0, 200));
  await withRuntime(box, async ({ ask }) => {
    const early = await scan(ask);
    expect(early.runs).toHaveLength(expected.length - 2);
    expect(early.report.skipped.map(({ file }) => file).sort()).toEqual([revisions[3], traces[0]]);
    for (const [file, content] of held) fs.writeFileSync(file, content);
    const { runs } = await scan(ask);
    expect(runs.map(asExpected)).toEqual(expected);
    expect(new Set(runs.map((run) => run.session_id))).toEqual(new Set(['session-garden']));
  });
});

test('turns that only an old revision names, or no session at all, are neither lost nor doubled', async () => {
  const { box, traces, revisions } = garden();
  const last = fs.readFileSync(revisions[3]);
  editJson(revisions[3], (session) => (session.turns = []));
  fs.utimesSync(traces[3], 1, 1);
  await withRuntime(box, async ({ ask }) => {
    const { runs } = await scan(ask);
    expect(runs.map(asExpected)).toEqual(expected);
    expect(runs[0].session_id).toBe('session-garden');
    fs.writeFileSync(revisions[3], last);
    fs.appendFileSync(traces[3], '\n');
    expect((await scan(ask)).runs.map(asExpected)).toEqual(expected);
  });
});

test("the registry's folder is searched, but not the folders in it, and a damaged registry is named", async () => {
  const box = new Sandbox();
  const registry = box.write('.heddle/daemon-registry.json', '{"workspaces": [');
  fs.mkdirSync(path.join(box.home, '.heddle/profile'));
  fs.symlinkSync('nowhere', path.join(box.home, '.heddle/profile/lock'));
  const { report } = await withRuntime(box, ({ ask }) => scan(ask));
  expect(report.searched).toContainEqual(expect.objectContaining({ agent: 'heddle', folder: path.dirname(registry) }));
  expect(report.skipped).toEqual([{ file: registry, reason: expect.stringContaining('not valid JSON') }]);
});

test.each([
  ['Shell command failed with exit code 3', 3, 'failed', 3],
  ['Shell command timed out after 30000ms', 0, 'failed', undefined],
  ['Shell command aborted by host request', 0, 'unknown', undefined],
  ['Command not allowed by run_shell_inspect policy.', undefined, 'denied', undefined],
  ['Unknown tool: run_shell_mutate', undefined, 'denied', undefined],
])('a command that ends in "%s"', (error, exitCode, status, exit_code) => {
  expect(resultOf({ tool: 'run_shell_mutate' }, { ok: false, error, output: { exitCode } }, '/')).toEqual({
    status,
    exit_code,
  });
});
