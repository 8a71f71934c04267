// Walks a session turn by turn, and gives each run its turns, steps, questions and children.
import { allOf, groupBy } from '../../util/lists.js';
import { isLoaded, loadsOf } from './activations.js';
import { type Claims, type ActionInTurn, assign, claimsOn } from './claims.js';
import { type NextTurn, decide, isOpen, waitAt } from './extent.js';
import { type Candidates, candidateRunsOf } from './candidate-runs.js';
import { type Action, filesUsed, insideSkill } from '../checks/matching.js';
import { nest } from './nesting.js';
import type { OrderedEvent } from '../session/order.js';
import { Scopes } from './scopes.js';
import type { Lineage } from '../session/span-tree.js';
import { spanOf } from '../session/spans.js';
import { type Turn, type Turns, endsOf, rootOf } from '../session/turns.js';
import type { RunDraft } from './run-draft.js';

const NO_STEPS = [{}];
/** A call has fewer steps than this, so each step's order lies between that of its call and the next event. */
const STEP_SCALE = 1000;
/** How many unrelated turns may lie between two turns of a run. */
const MOST_ASIDES = 3;

function actionsOf(turns: readonly Turn[], concerned: (action: Action) => Candidates<RunDraft>): ActionInTurn[] {
  const calls = allOf(turns, (turn) => turn.calls.map((call) => ({ call, turn })));
  calls.sort((a, b) => a.call.first.order - b.call.first.order);
  return allOf(calls, ({ call, turn }) =>
    (call.steps.length > 0 ? call.steps : NO_STEPS).map((step, at) => {
      const order = call.first.order + at / STEP_SCALE;
      return { call, step, turn, order, concerns: concerned({ call, step, order }) };
    }),
  );
}

const loadEventOf = (run: RunDraft): OrderedEvent => loadsOf(run.activation)[0]?.events[0] as OrderedEvent;

/** Using a skill's files resumes its run, however long ago the run ended. Editing the skill does not. */
function usesFilesOf(run: RunDraft, actions: readonly ActionInTurn[]): boolean {
  const edits = ({ step }: Action): boolean =>
    step.writes?.some((path) => insideSkill(run.definition, path) !== undefined) ?? false;
  const uses = (action: ActionInTurn): boolean =>
    action.concerns.has(run) && filesUsed(run.definition, action, false).length > 0;
  return actions.some(uses) && !actions.some(edits);
}

/** In a trace, a call from outside the skill's span joins only by the source's own link, or by a path inside the skill. */
function claimsInTrace(action: ActionInTurn, above: readonly RunDraft[], nearby: readonly RunDraft[]): Claims {
  for (const run of above) run.childless = false;
  const claims = claimsOn(action, above, nearby);
  for (const [run, basis] of claims) if (basis === 'active_scope') claims.set(run, 'descendant');
  return claims;
}

class Attribution {
  readonly scopes: Scopes;
  readonly #above: Lineage<RunDraft>;
  readonly #loading: ReadonlySet<OrderedEvent>;
  /** The last run of each skill, the earliest first. */
  readonly #latest = new Map<string, RunDraft>();
  /** The runs that the next turn may continue, each with the number of unrelated turns since its last one. */
  #open = new Map<RunDraft, number>();

  constructor(runs: readonly RunDraft[], loaded: readonly RunDraft[], above: Lineage<RunDraft>) {
    this.scopes = new Scopes(loaded);
    this.#above = above;
    this.#loading = new Set(runs.flatMap((run) => run.activation.signals.flatMap((signal) => signal.events)));
  }

  get hasRuns(): boolean {
    return this.#latest.size > 0;
  }

  closeAll(): void {
    this.#open.clear();
  }

  /** `own` are the runs that the turn or its subagents loaded, in order. */
  addTurn(turn: Turn, previous: Turn | undefined, own: readonly RunDraft[], actions: readonly ActionInTurn[]): void {
    for (const run of own) this.#latest.delete(run.activation.skill);
    const [first] = own.filter((run) => run.activation.turn === turn);
    const opening = first ? actions.filter(({ order }) => order < loadEventOf(first).order) : actions;
    const next = previous && { turn, previous, actions: opening, loads: first?.activation.skill };
    const continued = this.#continued(turn, next, actions);
    for (const run of continued) {
      run.continuations.push(turn);
      run.lastOpenIn = turn;
      run.handedOn = undefined;
      this.scopes.open(turn, -1, run);
    }
    for (const run of own) this.#latest.set(run.activation.skill, run);

    this.#attribute(own, actions);
    const end = turn.thread === null ? endsOf(turn).at(-1) : undefined;
    for (const run of end ? this.scopes.at(turn, end.order) : []) {
      const wait = waitAt(turn, run);
      if (wait) run.questions.push(wait);
    }
    for (const run of [...continued, ...own]) if (isOpen(run)) this.#open.set(run, 0);
  }

  /** The earlier runs that the turn continues, the earliest first. */
  #continued(turn: Turn, next: NextTurn | undefined, actions: readonly ActionInTurn[]): RunDraft[] {
    const [open, continued] = [this.#open, new Set<RunDraft>()];
    this.#open = new Map();
    for (const [run, asides] of open) {
      run.lastOpenIn = turn;
      const isLatest = this.#latest.get(run.activation.skill) === run;
      const decision = next && isLatest ? decide(run, next) : 'ended';
      if (decision === 'continues') continued.add(run);
      if (decision === 'aside' && asides < MOST_ASIDES) this.#open.set(run, asides + 1);
    }
    const latestRuns = [...this.#latest.values()];
    for (const run of latestRuns) if (usesFilesOf(run, actions)) continued.add(run);
    // A parent that is still open lasts at least as long as its child.
    for (const { parent } of continued)
      if (parent && open.has(parent) && latestRuns.includes(parent)) continued.add(parent);
    for (const run of continued) this.#open.delete(run);
    return latestRuns.filter((run) => continued.has(run));
  }

  #attribute(own: readonly RunDraft[], actions: readonly ActionInTurn[]): void {
    const nearby = own.toReversed();
    const waiting = own.toSorted((a, b) => loadEventOf(b).order - loadEventOf(a).order);
    const nestUpTo = (order: number): void => {
      for (let run = waiting.at(-1); run && loadEventOf(run).order <= order; run = waiting.at(-1)) {
        waiting.pop();
        const load = loadEventOf(run);
        const around = spanOf(load) ? this.#above(load) : this.scopes.at(run.activation.turn, load.order);
        nest(
          run,
          load,
          around.filter((other) => other !== run && !waiting.includes(other)),
        );
      }
    };
    for (const action of actions) {
      const { call, step, turn } = action;
      nestUpTo(call.first.order);
      if (this.#loading.has(call.first) && call.steps.length === 1 && step.reads?.length === 1) continue;
      const inTrace = spanOf(call.first) !== undefined;
      const active = inTrace ? this.#above(call.first) : this.scopes.at(turn, call.first.order);
      assign(action, (inTrace ? claimsInTrace : claimsOn)(action, active, nearby), active);
    }
    nestUpTo(Infinity);
  }
}

/** Runs that began before the turn `closedAt` are treated as closed from that turn on. */
export function attribute(runs: readonly RunDraft[], turns: Turns, above: Lineage<RunDraft>, closedAt?: Turn): Scopes {
  const loaded = runs.filter((run) => isLoaded(run.activation));
  const loadedIn = groupBy(loaded, (run) => rootOf(run.activation.turn));
  const concerned = candidateRunsOf(loaded);
  const attribution = new Attribution(runs, loaded, above);
  let previous: Turn | undefined;
  for (const [root, family] of groupBy(turns.all, rootOf)) {
    const own = loadedIn.get(root) ?? [];
    if (root === closedAt) attribution.closeAll();
    if (own.length > 0 || attribution.hasRuns) attribution.addTurn(root, previous, own, actionsOf(family, concerned));
    previous = root;
  }
  return attribution.scopes;
}
