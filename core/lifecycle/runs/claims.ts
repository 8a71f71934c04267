// Assigns one step of a call to the runs that it belongs to, by the strongest rule that applies.
import { isGeneric } from '../../model/expectation-names.js';
import { type Expectation, alternativesOf, patternsOf } from '../../model/expectation.js';
import type { RelationBasis } from '../../model/run.js';
import { type Action, attempts, filesUsed } from '../checks/matching.js';
import type { Candidates } from './candidate-runs.js';
import { ancestorsOf } from './nesting.js';
import { isCalled } from './load-signals.js';
import type { Turn } from '../session/turns.js';
import { type RunDraft, expectationsOf } from './run-draft.js';

export interface ActionInTurn extends Action {
  turn: Turn;
  /** The runs whose files the step may touch. */
  concerns: Candidates<RunDraft>;
}

export type Claims = Map<RunDraft, RelationBasis>;

/** Only a specific target marks a step as one skill's. Any skill may ask for "the tests". */
const isNamedBy = (expectation: Expectation, action: Action, run: RunDraft): boolean =>
  !isGeneric(expectation) && attempts(expectation, action, run);

const asks = (run: RunDraft, action: Action): boolean =>
  expectationsOf(run).some((each) => each.strength !== 'prohibited' && isNamedBy(each, action, run));

/** `active` are the runs under way, and `nearby` all that the turn loaded, each with the latest first. */
export function claimsOn(action: ActionInTurn, active: readonly RunDraft[], nearby: readonly RunDraft[]): Claims {
  const claims: Claims = new Map();
  const claim = (run: RunDraft | undefined, basis: RelationBasis): void => {
    const skill = run?.activation.skill;
    if (!run || [...claims.keys()].some((other) => other.activation.skill === skill)) return;
    claims.set(run, basis);
    // A subagent that loads its parent's skill for itself still does the parent's work.
    for (const other of active) {
      const { activation } = other;
      if (activation.skill === skill && activation.turn.thread !== run.activation.turn.thread)
        claims.set(other, 'inherited');
    }
  };
  const linked = action.call.skill;
  if (linked !== undefined)
    claim(
      [...active, ...nearby].find((run) => run.activation.skill === linked) ??
        [...active, ...nearby].find((run) => isCalled(run.activation.skill, linked)),
      'source_link',
    );
  if (claims.size > 0) return claims;

  const concerned = (runs: readonly RunDraft[]): RunDraft[] =>
    action.concerns.isEmpty ? [] : runs.filter((run) => action.concerns.has(run));
  // Agents read a skill's files in parallel with SKILL.md, and go back to them after its subagent has stopped.
  for (const run of [...concerned(active), ...concerned(nearby)])
    if (filesUsed(run.definition, action, false).length > 0) claim(run, 'skill_path');
  if (claims.size === 0)
    claim(
      concerned(active).find((run) => filesUsed(run.definition, action, true).length > 0),
      'skill_path',
    );
  for (const run of active) if (asks(run, action)) claim(run, 'declared');
  const [latest] = active;
  if (latest && claims.size === 0) {
    for (const run of active)
      if (expectationsOf(run).some((each) => isNamedBy(each, action, run))) claim(run, 'declared');
    claim(latest, latest.activation.turn.thread === action.turn.thread ? 'active_scope' : 'inherited');
  }
  return claims;
}

function writesFor(run: RunDraft, action: Action, claimants: readonly RunDraft[]): string[] {
  if (claimants.length === 1) return action.step.writes ?? [];
  return (action.step.writes ?? []).filter((path) => {
    const alone = { ...action, step: { writes: [path] } };
    const owners = claimants.filter((each) =>
      expectationsOf(each).some((pattern) => pattern.kind === 'output' && isNamedBy(pattern, alone, each)),
    );
    return owners.length > 0 ? owners.includes(run) : run.activation.skill === claimants[0]?.activation.skill;
  });
}

/** Adds the step to its runs, to their parents, and to any active run whose checks it affects. */
export function assign(action: ActionInTurn, claims: Claims, active: readonly RunDraft[]): void {
  const { call, step, order } = action;
  const owners = [...claims.keys()];
  for (const [run, basis] of claims)
    run.actions.push({ call, step, order, basis, writes: writesFor(run, action, owners) });

  const others = active.filter((run) => !claims.has(run));
  if (others.length === 0) return;
  const parents = owners.flatMap(ancestorsOf);
  const isAsked = (run: RunDraft): boolean =>
    expectationsOf(run).some(
      (each) =>
        each.strength !== 'prohibited' && alternativesOf(each).some((pattern) => attempts(pattern, action, run)),
    );
  const foreign = owners.some(isAsked) ? 'asked' : 'unasked';
  for (const run of others) {
    // A path that only resembles a bundled file is credited to one skill alone.
    if (filesUsed(run.definition, action, true).length > 0) continue;
    const affectsChecks = (): boolean =>
      expectationsOf(run).some((each) => patternsOf(each).some((pattern) => attempts(pattern, action, run)));
    const basis = parents.includes(run) ? 'descendant' : affectsChecks() ? 'declared' : undefined;
    if (basis) run.actions.push({ call, step, order, basis, writes: [], foreign });
  }
}
