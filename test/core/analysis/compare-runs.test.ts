import path from 'node:path';
import { expect, test } from 'vitest';
import { compareRuns } from '../../../core/analysis/compare-runs.js';
import type { RunDetail } from '../../../core/model/run-detail.js';
import { withRuntime } from '../../support/in-process.js';
import { FIXTURES, Sandbox } from '../../support/sandbox.js';
import { reporting } from '../../support/story.js';

const stores = new Map();

/** The first run of each scenario, in detail. Each store is made once. */
async function recorded(channel, ...names) {
  const key = [channel, ...names].join();
  if (stores.has(key)) return structuredClone(stores.get(key));
  const box = new Sandbox();
  box.write('.skill-runtime/prompt.key', 'the same in every store');
  const runs = await withRuntime(box, async ({ ask }) => {
    const found: RunDetail[] = [];
    for (const name of names) {
      const [agent, scenario] = name.split('/');
      if (channel === 'transcript') box.lay(agent, scenario);
      else {
        box.restore(path.join(FIXTURES, agent, 'project'), box.project);
        const log = box.restore(path.join(FIXTURES, name, 'hooks.jsonl'), `${name}.jsonl`);
        await ask('import', { profile: `${agent}-hooks`, paths: [log] });
      }
      await ask('scan', {});
      const fresh = (await ask('runs', {})).findLast((run) => !found.some((old) => old.session_id === run.session_id));
      const { parent: _, children: __, ...run } = await ask('run', { id: fresh!.id });
      found.push(run);
    }
    const [a, b = a] = found;
    expect(await ask('compare', { a: a.id.slice(0, 8), b: b.id, same_task: true })).toEqual(compareRuns(a, b, true));
    return found;
  });
  stores.set(key, runs);
  return structuredClone(runs);
}

const NAMES = ['clean', 'steps-skipped', 'script-fails', 'unknown-skill', 'interrupted'];
async function transcripts() {
  const names = [...NAMES.map((name) => `claude-code/${name}`), 'codex/clean', 'codex/script-fails'];
  const [clean, skipped, fails, unknown, interrupted, codex, codexFails] = await recorded('transcript', ...names);
  return { clean, skipped, fails, unknown, interrupted, codex, codexFails };
}

const masks = ({ dimensions }) => Object.keys(dimensions).filter((name) => !dimensions[name].comparable);

test('runs of different prompts yield no claim until they are said to be the same task', async () => {
  const { clean, skipped } = await transcripts();
  const masked = compareRuns(clean, skipped);
  expect(masks(masked)).toEqual(['lifecycle', 'outcome', 'time']);
  expect(masked).toMatchObject({ differences: [], first_divergence: null });
  expect(masked.dimensions.lifecycle.reason).toContain('--same-task');
  expect(masked.stages.find(({ stage }) => stage === 'resources')).toMatchObject({ a: 'observed', b: 'not_observed' });

  const compared = compareRuns(clean, skipped, true);
  expect(masks(compared)).toEqual([]);
  expect(compared.first_divergence).toBe('resources');
  expect(compared.differences[0]).toMatchObject({ kind: 'check', a: 'satisfied', b: 'not observed' });
});

test('two agents that did the same with one prompt compare without the flag, and do not differ', async () => {
  const { clean, codex } = await transcripts();
  const compared = compareRuns(clean, codex);
  expect(masks(compared)).toEqual([]);
  expect(compared.differences).toEqual([]);
});

test('a failure that one channel cannot see is no difference', async () => {
  const { codexFails, fails } = await transcripts();
  const [hooked] = await recorded('hook', 'codex/script-fails');
  expect(hooked.verdict).not.toBe(codexFails.verdict);
  for (const seeing of [codexFails, fails]) {
    const compared = compareRuns(seeing, hooked, true);
    expect(compared.differences).toEqual([]);
    expect(compared.stages.find(({ stage }) => stage === 'resources')?.comparable).toBe(false);
    expect(masks(compared)).toContain('time');
  }
});

test('a failure that both can see is the first divergence, across agents too', async () => {
  const { codex, fails } = await transcripts();
  const compared = compareRuns(codex, fails, true);
  expect(compared.first_divergence).toBe('resources');
  expect(compared.differences[0].b).toMatch(/^exit \d+$/);
  expect(compared.differences.find(({ kind }) => kind === 'verdict')).toMatchObject({ a: 'ok', b: 'failed' });
});

test('each dimension is decided on its own', async () => {
  const { clean, unknown } = await transcripts();
  const changed = (fields) => compareRuns(clean, { ...clean, id: 'r_other', ...fields });
  expect(masks(changed({ duration_ms: null }))).toEqual(['time']);
  expect(masks(changed({ outcome: { ...clean.outcome, verification: 'unknown' } }))).toEqual(['outcome']);
  expect(masks(changed({ prompt_hash: null }))).toHaveLength(3);
  expect(masks(compareRuns(clean, unknown, true))).toHaveLength(3);
  expect(changed({ stages: { ...clean.stages, artifacts: 'unsupported' }, artifacts: [] }).differences).toEqual([]);
  expect(changed({ duration_ms: clean.duration_ms + 100 }).differences).toEqual([]);
  expect(changed({ duration_ms: 600_000 }).differences).toMatchObject([{ dimension: 'time', b: '600.0 s' }]);
});

test('a run never differs from itself, and swapping two runs swaps only the sides', async () => {
  const runs = Object.values(await transcripts());
  const claims = (a, b, side) =>
    compareRuns(a, b, true)
      .differences.map((each) => `${each.subject} ${each[side]}`)
      .sort();
  for (const a of runs) {
    expect(compareRuns(a, a).differences).toEqual([]);
    for (const b of runs) expect(claims(a, b, 'a')).toEqual(claims(b, a, 'b'));
  }
});

test.each(['sum', 'check', 'unlisted'])('a failure of %s.sh is the same with and without its exit code', (script) => {
  const failing = (exit_code) => ({
    ...reporting().follow().sh(`@report/bin/${script}.sh`, { status: 'failed', exit_code }).end().run,
    timeline: [],
    sources: [],
  });
  expect(compareRuns(failing(3), failing(undefined), true).differences).toEqual([]);
  expect(compareRuns(failing(3), failing(4), true).differences).toMatchObject([{ a: 'exit 3', b: 'exit 4' }]);
});
