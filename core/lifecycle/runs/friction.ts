// Counts the signs that a skill got in the way of its run.
import { isGeneric } from '../../model/expectation-names.js';
import { unique } from '../../util/lists.js';
import { isSkillFile } from '../../util/paths.js';
import type { Friction } from '../../model/run.js';
import { didWrite, outcomeOf } from '../session/calls.js';
import { filesUsed, insideSkill } from '../checks/matching.js';
import { occurrencesOf } from '../checks/occurrences.js';
import { ofType } from '../session/order.js';
import { stepsOf } from '../checks/progress.js';
import { type Attributed, type RunDraft, closingTurn } from './run-draft.js';

const callsAmong = (actions: readonly Attributed[]): number => unique(actions.map(({ call }) => call)).length;

/** Tests fail in the course of any work, so only the skill's scripts and the other commands that it names count. */
function prescribed(run: RunDraft): Attributed[] {
  const named = stepsOf(run).filter(
    (step) => (step.kind === 'command' || step.kind === 'verification') && !isGeneric(step) && step.category !== 'test',
  );
  return [
    ...run.actions.filter((action) => filesUsed(run.definition, action, true).some(({ how }) => how === 'executed')),
    ...occurrencesOf(named, run).flatMap(({ action }) => action ?? []),
  ];
}

export function frictionOf(run: RunDraft): Friction {
  const own = run.actions.filter(({ foreign }) => !foreign);
  const turns = unique([run.activation.turn, ...run.continuations]).filter(
    (turn) => !run.handedOn || turn !== closingTurn(run),
  );
  const editsSkill = ({ call, step }: Attributed): boolean =>
    didWrite(call, step) && (step.writes ?? []).some((path) => isSkillSource(run, path));
  return {
    refusals: callsAmong(own.filter(({ call }) => call.refused)),
    interrupts: turns.filter((turn) =>
      ofType(turn.events, 'turn.ended').some(({ fact }) => fact.status === 'interrupted'),
    ).length,
    skill_edits: callsAmong(run.actions.filter(editsSkill)),
    failed_steps: callsAmong(prescribed(run).filter(({ call, step }) => outcomeOf(call, step).status === 'failed')),
  };
}

/** Some skills write their results into their own folder. Such a write is not an edit of the skill. */
function isSkillSource(run: RunDraft, path: string): boolean {
  const inside = insideSkill(run.definition, path);
  if (inside === undefined) return false;
  const isNamed = stepsOf(run).some(({ kind, target }) => kind !== 'output' && target === inside);
  return isNamed || isSkillFile(inside) || (run.definition.version?.files.includes(inside) ?? true);
}
