// Runs made to order, and stored the way that the engine's are.
import { NO_FRICTION } from '../../../core/model/friction.js';
import { withDefaults } from '../../../core/model/run-defaults.js';
import { STAGES } from '../../../core/model/vocabulary.js';
import { replaceFindings } from '../../../core/store/write/findings.js';

let made = 0;

export const check = (target, status = 'satisfied', fields = {}) => ({
  kind: 'resource',
  verb: 'run',
  strength: 'required',
  evaluable: status !== 'not_evaluable',
  file: 'SKILL.md',
  line: 1,
  reason: 'as made',
  evidence: [],
  target,
  status,
  ...fields,
});

/** `count` clean runs a minute apart, each later than all before it. */
export const runsOf = (count, fields: { stages?: object; [name: string]: unknown } = {}) =>
  Array.from({ length: count }, () => ({
    id: `r_${(++made).toString(16).padStart(16, '0')}`,
    skill: 'prune',
    agent: 'one',
    session_id: `session-${made}`,
    project: '/garden',
    started_at: new Date(Date.UTC(2026, 0, 1, 0, made)).toISOString(),
    ended_at: new Date(Date.UTC(2026, 0, 1, 0, made, 1)).toISOString(),
    duration_ms: 1000,
    summary: 'Made to order.',
    model: 'small',
    tokens: { input: 100, cached: 0, output: 10 },
    loaded: true,
    skill_path: null,
    prompt_hash: null,
    activation: { mode: 'tool', failed_attempts: [] },
    version: { digest: 'v1', basis: 'time' },
    channels: ['hook'],
    verdict: 'ok',
    first_boundary: null,
    tool_calls: 1,
    resources: [{ path: 'scripts/cut.sh' }],
    artifacts: [],
    checks: [check('scripts/cut.sh')],
    findings: [],
    outcome: { reported: 'completed', verification: 'passed' },
    ...fields,
    stages: { ...Object.fromEntries(STAGES.map((stage) => [stage, 'observed'])), ...fields.stages },
  }));

export const FAILED = {
  verdict: 'failed',
  first_boundary: 'resources',
  stages: { resources: 'failed' },
  checks: [check('scripts/cut.sh', 'violated')],
  findings: [{ code: 'script_failed', verdict: 'failed', stage: 'resources', message: 'scripts/cut.sh exited 3.' }],
  outcome: { reported: 'completed', verification: 'not_run' },
};

export const SKIPPED = {
  verdict: 'needs_review',
  first_boundary: 'resources',
  stages: { resources: 'not_observed' },
  resources: [],
  checks: [check('scripts/cut.sh', 'needs_review')],
  findings: [
    { code: 'step_not_observed', verdict: 'needs_review', stage: 'resources', message: 'scripts/cut.sh was not run.' },
  ],
};

export const UNCHECKED = { checks: [], outcome: { reported: 'completed', verification: 'not_declared' } };

export const friction = (counts) => ({ friction: { ...NO_FRICTION, ...counts } });

export async function storeRuns(runtime, runs) {
  await runtime.scheduler.catchUp();
  const results = runs.map((run) => ({
    session: { agent: run.agent, session_id: run.session_id },
    runs: [withDefaults(run)],
    relationships: [],
  }));
  await runtime.store.write((db) => replaceFindings(db, [], results));
}

/** The same numbers between 0 and 1 for the same seed. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
