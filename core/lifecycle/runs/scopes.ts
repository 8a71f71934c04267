// Tracks which runs are active at each point of each thread.
import { unique } from '../../util/lists.js';
import { loadsOf } from './activations.js';
import { orderOf } from './load-signals.js';
import type { Turn } from '../session/turns.js';
import type { RunDraft } from './run-draft.js';

export class Scopes {
  /** `underWay` caches the runs that are active from that load on, the latest first. */
  readonly #loads = new Map<Turn, { order: number; run: RunDraft; underWay?: RunDraft[] }[]>();

  constructor(runs: readonly RunDraft[]) {
    for (const run of runs) {
      const loads = loadsOf(run.activation);
      const forks = loads.flatMap((load) => load.fork ?? []);
      // A forked skill applies in its own subagent, and not in the thread that called it.
      if (forks.length > 0) for (const fork of forks) this.open(fork, -1, run);
      else for (const load of loads) this.open(load.turn, orderOf(load), run);
    }
  }

  open(turn: Turn, order: number, run: RunDraft): void {
    const loads = [...(this.#loads.get(turn) ?? []), { order, run }].sort((a, b) => a.order - b.order);
    for (const load of loads) load.underWay = undefined;
    this.#loads.set(turn, loads);
  }

  /** The latest first, then those that the thread inherited. */
  at(turn: Turn, order: number): readonly RunDraft[] {
    const loads = this.#loads.get(turn) ?? [];
    const last = loads.findLast((load) => load.order <= order);
    if (last)
      last.underWay ??= unique(
        loads
          .filter((load) => load.order <= order)
          .map((load) => load.run)
          .reverse(),
      );
    const own = (last?.underWay ?? []).filter(({ handedOn }) => !handedOn || order <= handedOn.order);
    const inherited = turn.parent ? this.at(turn.parent, turn.spawn?.first.order ?? turn.begins) : [];
    return inherited.length === 0 ? own : [...own, ...inherited];
  }
}
