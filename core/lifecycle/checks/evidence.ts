// What a run read, ran and wrote, and what its channels could have shown.
import type { FactOf } from '../../model/facts.js';
import { projectPath } from '../../util/paths.js';
import type { Artifact, Outcome, ResourceUse } from '../../model/run.js';
import type { Stage } from '../../model/vocabulary.js';
import type { Capabilities } from '../../plugin/adapter.js';
import { loadsOf } from '../runs/activations.js';
import type { Work } from '../attribution.js';
import { didWrite, outcomeOf, readStatus, wasStranded } from '../session/calls.js';
import { filesUsed } from './matching.js';
import type { Placed } from '../session/order.js';
import { type Turn, type Turns, endingOf } from '../session/turns.js';

/** All that the rules may look at when they judge one run. */
export interface Evidence {
  work: Work;
  project: string | null;
  capabilities: readonly Capabilities[];
  inspections: readonly Placed<FactOf<'artifact.inspected'>>[];
  verifications: readonly Placed<FactOf<'outcome.verified'>>[];
}

const NEEDS_ARGUMENTS: readonly Stage[] = ['resources', 'artifacts'];

export const hidesArguments = ({ work }: Evidence): boolean => work.actions.some((action) => action.call.opaque);

const NEEDS_CALLS: readonly Stage[] = [...NEEDS_ARGUMENTS, 'execution'];

export function canShow(evidence: Evidence, stage: Stage): boolean {
  if (NEEDS_CALLS.includes(stage) && evidence.work.childless) return false;
  if (NEEDS_ARGUMENTS.includes(stage) && hidesArguments(evidence)) return false;
  return evidence.capabilities.some((channel) => channel.stages.includes(stage));
}

export function resourcesOf({ work }: Evidence): ResourceUse[] {
  return work.actions.flatMap((action) => {
    const { call, step } = action;
    if (wasStranded(call, step)) return [];
    return filesUsed(work.definition, action, true).flatMap(({ path, spelled, how }): ResourceUse[] => {
      const event_id = call.cited.id;
      if (how === 'read')
        return [{ path, action: how, status: readStatus(call, step, spelled), exit_code: null, event_id }];
      const { status, exitCode } = outcomeOf(call, step);
      return how === 'executed' ? [{ path, action: how, status, exit_code: exitCode, event_id }] : [];
    });
  });
}

export function artifactsOf({ work, project, inspections }: Evidence): Artifact[] {
  const artifacts = new Map<string, Artifact>();
  const add = (path: string, grade: Artifact['grade'], event_id: string): void => {
    const shown = projectPath(path, project);
    if (!artifacts.has(shown)) artifacts.set(shown, { path: shown, grade, event_id });
  };
  for (const { call, step, writes } of work.actions) {
    if (!didWrite(call, step)) continue;
    // A file tool reports its write. A command line only implies one.
    const grade = (step.program ?? step.script) === undefined ? call.cited.grade : 'derived';
    for (const path of writes) add(path, grade, call.cited.id);
  }
  for (const { id, fact } of inspections) if (fact.exists && fact.changed) add(fact.path, 'derived', id);
  return [...artifacts.values()];
}

/** The turn whose end is the run's end. */
export function closingTurn({ activation, continuations }: Work): Turn {
  return continuations.at(-1) ?? loadsOf(activation).findLast((load) => load.fork)?.fork ?? activation.turn;
}

export function reportedOutcome({ work, capabilities }: Evidence, turns: Turns): Outcome['reported'] {
  const ending = endingOf(closingTurn(work));
  const told = closingTurn(work).events.some((event) => event.fact.type === 'turn.ended');
  if (!capabilities.some((channel) => channel.turn_ends)) return told ? ending : 'unknown';
  // A background subagent outlives the turn that started it.
  const helpers = work.actions.filter((action) => action.call.first.thread_id !== null);
  const busy = new Set(helpers.map((action) => turns.of(action.call.first)));
  return ending === 'completed' && [...busy].some((turn) => turn.parent && endingOf(turn) === 'open') ? 'open' : ending;
}
