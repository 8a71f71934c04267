// Fills in the fields that a run lacks when an earlier release stored it, or when another engine made it.
import { repositoryOf } from '../util/checkouts.js';
import { adherenceOf, uncheckedReasonOf } from './adherence.js';
import { checkName, numberRepeats } from './expectation-names.js';
import { fileKindOf } from './file-kinds.js';
import { NO_FRICTION } from './friction.js';
import type { Artifact, Check, Run } from './run.js';

type Optional<Shape, Key extends keyof Shape> = Omit<Shape, Key> & Partial<Pick<Shape, Key>>;

type DefaultedField =
  | 'adherence'
  | 'unchecked_reason'
  | 'friction'
  | 'parent_run_id'
  | 'repository'
  | 'turns'
  | 'working_ms'
  | 'waiting_ms';

/** A run as an engine gives it. What it leaves out gets a default, so a `RunDetail` has every field. */
export interface EngineRun extends Optional<Omit<Run, 'checks' | 'artifacts'>, DefaultedField> {
  checks: Optional<Check, 'name' | 'skill_line'>[];
  artifacts: Optional<Artifact, 'kind'>[];
}

function namedChecks(checks: EngineRun['checks']): Check[] {
  const names = numberRepeats(checks.map((check) => check.name ?? checkName(check)));
  return checks.map((check, at) => ({
    ...check,
    name: names[at] as string,
    skill_line: check.skill_line ?? (check.file === 'SKILL.md' ? check.line : null),
  }));
}

export function withDefaults(run: EngineRun): Run {
  const adherence = run.adherence ?? adherenceOf(run.checks);
  return {
    ...run,
    adherence,
    unchecked_reason: adherence === 'unchecked' ? (run.unchecked_reason ?? uncheckedReasonOf(run)) : null,
    friction: run.friction ?? { ...NO_FRICTION },
    parent_run_id: run.parent_run_id ?? null,
    repository: run.repository ?? repositoryOf(run.project),
    turns: run.turns ?? 1,
    working_ms: run.working_ms === undefined ? run.duration_ms : run.working_ms,
    waiting_ms: run.waiting_ms === undefined && run.duration_ms !== null ? 0 : (run.waiting_ms ?? null),
    checks: namedChecks(run.checks),
    artifacts: run.artifacts.map((artifact) => ({ ...artifact, kind: artifact.kind ?? fileKindOf(artifact.path) })),
  };
}
