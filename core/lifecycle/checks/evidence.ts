// Collects what a run read, ran and wrote, and what its channels could have shown.
import type { FactOf } from '../../model/facts.js';
import { fileKindOf } from '../../model/file-kinds.js';
import { projectPath } from '../../util/paths.js';
import type { Artifact, Outcome, ResourceUse } from '../../model/run.js';
import type { ProcessFact, Stage } from '../../model/vocabulary.js';
import type { Capabilities } from '../../plugin/adapter.js';
import { type Call, didWrite, outcomeOf, readStatus, skippedAfterFailedCd } from '../session/calls.js';
import { filesUsed } from './matching.js';
import type { OrderedEvent } from '../session/order.js';
import { stepsRemain } from './progress.js';
import { type Turns, endingOf } from '../session/turns.js';
import { type RunDraft, closingTurn, endsOnWait } from '../runs/run-draft.js';

/** Everything that the checks and findings of one run may use. */
export interface Evidence {
  run: RunDraft;
  project: string | null;
  capabilities: readonly Capabilities[];
  processFacts: ReadonlySet<ProcessFact>;
  /** The calls that started a subagent whose own calls were recorded. */
  threads: ReadonlySet<Call>;
  inspections: readonly OrderedEvent<FactOf<'artifact.inspected'>>[];
  verifications: readonly OrderedEvent<FactOf<'outcome.verified'>>[];
}

const NEEDS_ARGUMENTS: readonly Stage[] = ['resources', 'artifacts'];

export const hidesArguments = ({ run }: Evidence): boolean => run.actions.some((action) => action.call.opaque);

const NEEDS_CALLS: readonly Stage[] = [...NEEDS_ARGUMENTS, 'execution'];

export function canShow(evidence: Evidence, stage: Stage): boolean {
  if (NEEDS_CALLS.includes(stage) && evidence.run.childless) return false;
  if (NEEDS_ARGUMENTS.includes(stage) && hidesArguments(evidence)) return false;
  return evidence.capabilities.some((channel) => channel.stages.includes(stage));
}

export function resourcesOf({ run }: Evidence): ResourceUse[] {
  return run.actions.flatMap((action) => {
    const { call, step } = action;
    if (skippedAfterFailedCd(call, step)) return [];
    return filesUsed(run.definition, action, true).flatMap(({ path, spelled, how }): ResourceUse[] => {
      const event_id = call.cited.id;
      if (how === 'read')
        return [{ path, action: how, status: readStatus(call, step, spelled), exit_code: null, event_id }];
      if (how === 'imported') return [{ path, action: 'executed', status: 'unknown', exit_code: null, event_id }];
      const { status, exitCode } = outcomeOf(call, step);
      return how === 'executed' ? [{ path, action: how, status, exit_code: exitCode, event_id }] : [];
    });
  });
}

export function artifactsOf({ run, project, inspections }: Evidence): Artifact[] {
  const artifacts = new Map<string, Artifact>();
  const add = (path: string, grade: Artifact['grade'], event_id: string): void => {
    const shown = projectPath(path, project);
    if (!artifacts.has(shown)) artifacts.set(shown, { path: shown, kind: fileKindOf(shown), grade, event_id });
  };
  for (const { call, step, writes } of run.actions) {
    if (!didWrite(call, step)) continue;
    // A file tool reports its write. A command line only implies one.
    const grade = (step.program ?? step.script) === undefined ? call.cited.grade : 'derived';
    for (const path of writes) add(path, grade, call.cited.id);
  }
  for (const { id, fact } of inspections) if (fact.exists && fact.changed) add(fact.path, 'derived', id);
  return [...artifacts.values()];
}

/** Whether the session so far ends on a question that the skill's remaining steps wait for. */
export const awaitsAnswer = (run: RunDraft): boolean =>
  !run.handedOn && endsOnWait(run) && run.lastOpenIn === run.continuations.at(-1) && stepsRemain(run);

export function reportedOutcome({ run, capabilities }: Evidence, turns: Turns): Outcome['reported'] {
  if (run.handedOn) return 'completed';
  if (awaitsAnswer(run)) return 'open';
  const ending = endingOf(closingTurn(run));
  const told = closingTurn(run).events.some((event) => event.fact.type === 'turn.ended');
  if (!capabilities.some((channel) => channel.turn_ends)) return told ? ending : 'unknown';
  // A background subagent outlives the turn that started it.
  const helpers = run.actions.filter((action) => action.call.first.thread_id !== null);
  const busy = new Set(helpers.map((action) => turns.of(action.call.first)));
  return ending === 'completed' && [...busy].some((turn) => turn.parent && endingOf(turn) === 'open') ? 'open' : ending;
}
