// Gives each step of each call to the runs that it belongs to, by the strongest rule that applies.
import { groupBy, unique } from '../util/lists.js';
import type { RelationBasis } from '../model/run.js';
import type { Expectation } from '../model/skill.js';
import { type Activation, isLoaded, loadsOf } from './runs/activations.js';
import { interestsOf } from './interests.js';
import { type Action, type MatchContext, attempts, filesUsed, insideSkill } from './checks/matching.js';
import { isCalled, orderOf } from './runs/load-signals.js';
import type { Lineage } from './session/span-tree.js';
import { spanOf } from './session/spans.js';
import { type Turn, type Turns, rootOf } from './session/turns.js';

export interface Attributed extends Action {
  basis: RelationBasis;
  /** The written files that are this run's: another run may have declared the rest. */
  writes: readonly string[];
}

/** A run while it is being put together. */
export interface Work extends MatchContext {
  activation: Activation;
  actions: Attributed[];
  /** Later turns that took it up again without loading the skill. */
  continuations: Turn[];
  /** In a trace, no tool call lies below the skill's span: its steps, if any, were recorded elsewhere. */
  childless?: boolean;
}

export const expectationsOf = (work: Work): readonly Expectation[] => work.definition.version?.expectations ?? [];

/** Which runs are under way at each point of each thread. */
export class Scopes {
  /** `underWay` is what holds from that load on: the latest first. */
  readonly #loads = new Map<Turn, { order: number; work: Work; underWay?: Work[] }[]>();

  constructor(works: readonly Work[]) {
    for (const work of works) {
      const loads = loadsOf(work.activation);
      const forks = loads.flatMap((load) => load.fork ?? []);
      // A forked skill holds sway in its own subagent, and not in the thread that called it.
      if (forks.length > 0) for (const fork of forks) this.open(fork, -1, work);
      else for (const load of loads) this.open(load.turn, orderOf(load), work);
    }
  }

  open(turn: Turn, order: number, work: Work): void {
    const loads = [...(this.#loads.get(turn) ?? []), { order, work }].sort((a, b) => a.order - b.order);
    for (const load of loads) load.underWay = undefined;
    this.#loads.set(turn, loads);
  }

  /** The latest first, then those that the thread inherited. */
  at(turn: Turn, order: number): readonly Work[] {
    const loads = this.#loads.get(turn) ?? [];
    const last = loads.findLast((load) => load.order <= order);
    if (last)
      last.underWay ??= unique(
        loads
          .filter((load) => load.order <= order)
          .map((load) => load.work)
          .reverse(),
      );
    const own = last?.underWay ?? [];
    const inherited = turn.parent ? this.at(turn.parent, turn.spawn?.first.order ?? turn.begins) : [];
    return inherited.length === 0 ? own : [...own, ...inherited];
  }
}

const NO_STEPS = [{}];

interface Situated extends Action {
  turn: Turn;
  /** The runs whose files or expectations it may concern. */
  concerns: ReadonlySet<Work>;
}

function actionsOf(turns: readonly Turn[], from: number, concerned: (action: Action) => ReadonlySet<Work>): Situated[] {
  let order = from;
  return turns
    .flatMap((turn) => turn.calls.map((call) => ({ call, turn })))
    .sort((a, b) => a.call.first.order - b.call.first.order)
    .flatMap(({ call, turn }) =>
      (call.steps.length > 0 ? call.steps : NO_STEPS).map((step) => ({
        call,
        step,
        turn,
        order: order++,
        concerns: concerned({ call, step, order }),
      })),
    );
}

const declares = (work: Work, action: Action): boolean =>
  expectationsOf(work).some((each) => attempts(each, action, work));

/** Opens the scope of the earlier runs that a turn takes up again. */
function continueRuns(root: Turn, earlier: readonly Work[], all: readonly Situated[], scopes: Scopes): void {
  const unclaimed = new Set(all.filter((action) => scopes.at(action.turn, action.call.first.order).length === 0));
  const continued = earlier.toReversed().filter((work) => {
    const actions = all.filter((action) => action.concerns.has(work));
    const edits = ({ step }: Action): boolean =>
      step.writes?.some((path) => insideSkill(work.definition, path) !== undefined) ?? false;
    if (actions.some((action) => filesUsed(work.definition, action, false).length > 0) && !all.some(edits)) return true;
    if (!actions.some((action) => unclaimed.has(action))) return false;
    const unmet = expectationsOf(work).filter(
      (each) => each.strength === 'required' && !work.actions.some((action) => attempts(each, action, work)),
    );
    const meeting = actions.filter(
      (action) => unclaimed.has(action) && unmet.some((each) => attempts(each, action, work)),
    );
    for (const action of meeting) unclaimed.delete(action);
    return meeting.length > 0;
  });
  for (const work of continued.reverse()) {
    work.continuations.push(root);
    scopes.open(root, -1, work);
  }
}

function claimsOn(action: Situated, active: readonly Work[], nearby: readonly Work[]): Map<Work, RelationBasis> {
  const claims = new Map<Work, RelationBasis>();
  const claim = (work: Work | undefined, basis: RelationBasis): void => {
    const skill = work?.activation.skill;
    if (!work || [...claims.keys()].some((other) => other.activation.skill === skill)) return;
    claims.set(work, basis);
    // A subagent that loads its parent's skill for itself still does the parent's work.
    for (const other of active) {
      const { activation } = other;
      if (activation.skill === skill && activation.turn.thread !== work.activation.turn.thread)
        claims.set(other, 'inherited');
    }
  };
  const linked = action.call.skill;
  if (linked !== undefined)
    claim(
      [...active, ...nearby].find((work) => isCalled(work.activation.skill, linked)),
      'source_link',
    );
  if (claims.size > 0) return claims;

  const concerned = (works: readonly Work[]): Work[] =>
    action.concerns.size === 0 ? [] : works.filter((work) => action.concerns.has(work));
  const engaged = concerned(active);
  // Agents read a skill's files in parallel with SKILL.md, and go back to them after its subagent has stopped.
  for (const work of [...engaged, ...concerned(nearby)])
    if (filesUsed(work.definition, action, false).length > 0) claim(work, 'skill_path');
  if (claims.size === 0)
    claim(
      engaged.find((work) => filesUsed(work.definition, action, true).length > 0),
      'skill_path',
    );
  // A ban gives way when another skill that is under way asks for the same thing.
  const asks = (work: Work): boolean =>
    expectationsOf(work).some((each) => each.strength !== 'prohibited' && attempts(each, action, work));
  for (const work of engaged) if (asks(work)) claim(work, 'declared');
  const [latest] = active;
  if (latest && claims.size === 0) {
    for (const work of engaged) if (declares(work, action)) claim(work, 'declared');
    const home = latest.activation.turn.thread === action.turn.thread;
    claim(latest, home ? 'active_scope' : 'inherited');
  }
  return claims;
}

/** In a trace, a call from outside the skill's span joins only by the source's own link, or by a path inside the skill. */
function claimsInTrace(action: Situated, above: readonly Work[], nearby: readonly Work[]): Map<Work, RelationBasis> {
  for (const work of above) work.childless = false;
  const claims = claimsOn(action, above, nearby);
  for (const [work, basis] of claims) if (basis === 'active_scope') claims.set(work, 'descendant');
  return claims;
}

function writesFor(work: Work, action: Action, claimants: readonly Work[]): string[] {
  if (claimants.length === 1) return action.step.writes ?? [];
  return (action.step.writes ?? []).filter((path) => {
    const alone = { ...action, step: { writes: [path] } };
    const owners = claimants.filter((each) =>
      expectationsOf(each).some((e) => e.kind === 'output' && attempts(e, alone, each)),
    );
    return owners.length > 0 ? owners.includes(work) : work.activation.skill === claimants[0]?.activation.skill;
  });
}

export function attribute(works: readonly Work[], turns: Turns, above: Lineage<Work>): Scopes {
  const loaded = works.filter((work) => isLoaded(work.activation));
  const scopes = new Scopes(loaded);
  const loadedIn = groupBy(loaded, (work) => rootOf(work.activation.turn));
  const loading = new Set(works.flatMap((work) => work.activation.signals.flatMap((signal) => signal.events)));
  const latest = new Map<string, Work>();
  const concerned = interestsOf(loaded);
  let order = 0;
  for (const [root, family] of groupBy(turns.all, rootOf)) {
    const own = loadedIn.get(root) ?? [];
    if (own.length === 0 && latest.size === 0) continue;
    const actions = actionsOf(family, order, concerned);
    const nearby = own.toReversed();
    order += actions.length;
    for (const work of own) latest.delete(work.activation.skill);
    continueRuns(root, [...latest.values()], actions, scopes);
    for (const work of own) latest.set(work.activation.skill, work);

    for (const action of actions) {
      const { call, step, turn } = action;
      if (loading.has(call.first) && call.steps.length === 1 && step.reads?.length === 1) continue;
      const claims = spanOf(call.first)
        ? claimsInTrace(action, above(call.first), nearby)
        : claimsOn(action, scopes.at(turn, call.first.order), nearby);
      for (const [work, basis] of claims) {
        work.actions.push({
          call,
          step,
          order: action.order,
          basis,
          writes: writesFor(work, action, [...claims.keys()]),
        });
      }
    }
  }
  return scopes;
}
