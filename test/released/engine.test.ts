// An engine as it could be written against the first release's types. `npm run typecheck` holds it to today's.
import { expect, test } from 'vitest';
import type { Engine, Reconstruction, Run } from '../../core/index.js';
import { runShape } from '../support/api-schemas.js';
import { withRuntime } from '../support/in-process.js';
import { Sandbox } from '../support/sandbox.js';

/** It uses nothing outside itself, so that its text can be loaded as a plugin. */
function createEngine(): Engine {
  return {
    version: 1,
    reconstruct({ events: [event] }): Reconstruction {
      const at = '2026-01-01T00:00:00.000Z';
      const shared = {
        agent: event!.agent,
        agent_version: null,
        session_id: event!.session_id,
        project: null,
        started_at: at,
        ended_at: at,
        model: null,
        tokens: { input: 0, cached: 0, output: 0 },
        channels: [],
      };
      const check: Run['checks'][number] = {
        kind: 'command',
        target: 'make',
        strength: 'required',
        file: 'SKILL.md',
        line: 7,
        status: 'satisfied',
        verb: 'run',
        evaluable: true,
        reason: 'ran',
        evidence: [],
      };
      const seen = 'observed';
      const run: Run = {
        ...shared,
        id: 'r_0000000000000001',
        skill: 'build',
        thread_id: null,
        turn_id: null,
        duration_ms: 40,
        prompt_hash: null,
        loaded: true,
        activation: { mode: 'tool', grade: seen, failed_attempts: [] },
        skill_path: null,
        version: null,
        verdict: 'ok',
        first_boundary: null,
        summary: 'It ran.',
        stages: {
          request: seen,
          discovery: seen,
          activation: seen,
          instructions: seen,
          resources: seen,
          execution: seen,
          artifacts: seen,
          outcome: seen,
        },
        tool_calls: 1,
        resources: [],
        artifacts: [{ path: 'test/a.test.ts', grade: seen, event_id: event!.id }],
        checks: [check, check],
        findings: [],
        outcome: { reported: 'completed', verification: 'not_declared', verified_by: null },
      };
      const session = { ...shared, forked_from: null, turns: 1, skills_offered: null, skills_undescribed: [] };
      return { session, runs: [run], relationships: [] };
    },
  };
}

test("an engine of the first release's shape gives runs that have every field", async () => {
  const box = new Sandbox().lay('claude-code', 'clean');
  const plugin = `export default ({ z }) => ({ kind: 'engine', type: 'own', description: '', config: z.object({}), create: ${String(createEngine)} });`;
  const config = {
    plugins: [box.write('own.mjs', plugin)],
    receivers: { sessions: {} },
    adapters: { 'claude-code': {} },
    engines: { own: {} },
    pipelines: { only: { receivers: ['sessions'], adapters: ['claude-code'], engine: 'own', redactors: [] } },
  };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
  await withRuntime(box, async ({ ask, warnings }) => {
    await ask('scan', {});
    const [run] = await ask('runs', { adherence: ['followed'] });
    expect(warnings).toEqual([]);
    expect(runShape.parse(run)).toMatchObject({
      unchecked_reason: null,
      parent_run_id: null,
      turns: 1,
      working_ms: 40,
      waiting_ms: 0,
      friction: { refusals: 0 },
      checks: [{ name: 'run make', skill_line: 7 }, { name: 'run make (2)' }],
      artifacts: [{ kind: 'test' }],
    });
  });
});
