// Gathers signals into activations: one for each skill, turn and activating thread.
import { firstOf } from '../../util/lists.js';
import { baseName } from '../../util/paths.js';
import type { EngineInput } from '../../plugin/engine.js';
import type { Call } from '../session/calls.js';
import { type Placed, ofType } from '../session/order.js';
import { type Signal, isCalled, namesByFolder, orderOf, readSignals, statedSignals } from './load-signals.js';
import { type Turn, type Turns, commandOf, lineageOf } from '../session/turns.js';

export interface Activation {
  skill: string;
  turn: Turn;
  /** In order. */
  signals: Signal[];
  /** Events that agree, and prove nothing alone. */
  corroboration: Placed[];
}

export const loadsOf = (activation: Activation): Signal[] =>
  activation.signals.filter((signal) => signal.result === 'loaded');

export const isLoaded = (activation: Activation): boolean =>
  activation.signals.some((signal) => signal.result === 'loaded');

class Activations {
  readonly all: Activation[] = [];
  readonly #byTurn = new Map<Turn, Activation[]>();

  in(turn: Turn): readonly Activation[] {
    return this.#byTurn.get(turn) ?? [];
  }

  add(skill: string, signal: Signal): Activation {
    const { turn } = signal;
    let activation = this.in(turn).find((other) => other.skill === skill);
    if (!activation) {
      activation = { skill, turn, signals: [], corroboration: [] };
      this.all.push(activation);
      this.#byTurn.set(turn, [...this.in(turn), activation]);
    }
    activation.signals.push(signal);
    return activation;
  }
}

/** A forked skill's text names only its folder. The rest of the turn may have its full name. */
function nameFromFolder(signal: Signal, dir: string, found: Activations, known: string | undefined): string {
  const stamps = ofType((signal.fork ?? signal.turn).events, 'model.responded').map((event) => event.fact.skill);
  const spoken = [...found.in(signal.turn).map((activation) => activation.skill), commandOf(signal.turn), ...stamps];
  return (
    spoken.find((name) => name !== undefined && (name === known || isCalled(name, baseName(dir)))) ??
    known ??
    baseName(dir)
  );
}

/** A skill may be asked for without its plugin's prefix, or by another name than its folder's. */
const isAliasOf = ({ skill, signals }: Activation, name: string): boolean =>
  isCalled(name, skill) || signals.some(({ dir }) => dir !== undefined && baseName(dir) === name);

/** The agent's own stamp on its responses shows a load that trimmed or private records leave out. */
function addStamps(turn: Turn, found: Activations, unnamed: readonly Signal[]): void {
  const seen = new Set<string>();
  for (const event of ofType(turn.events, 'model.responded')) {
    const { skill } = event.fact;
    if (skill === undefined || seen.has(skill)) continue;
    seen.add(skill);
    const near = lineageOf(turn).flatMap((each) => found.in(each));
    const known = near.find((other) => other.skill === skill) ?? near.find((other) => isAliasOf(other, skill));
    if (known) known.skill = skill;
    if (known && isLoaded(known)) continue;
    const hidden = unnamed.findLast((signal) => lineageOf(turn).includes(signal.turn) && signal.result === 'loaded');
    const command = commandOf(turn);
    const typed = command !== undefined && isCalled(skill, command);
    const lingers = found.all.some(
      (other) => other.skill === skill && other.turn.begins < turn.begins && isLoaded(other),
    );
    if (!known && !hidden && !typed && lingers) continue;
    const mode = known?.signals[0]?.mode ?? hidden?.mode ?? (typed ? 'user' : 'unknown');
    found.add(skill, { turn: known?.turn ?? hidden?.turn ?? turn, skill, result: 'loaded', mode, events: [event] });
  }
}

export function findActivations(
  events: readonly Placed[],
  calls: readonly Call[],
  turns: Turns,
  input: EngineInput,
): Activation[] {
  const knownName = namesByFolder(events, input);
  const { traits } = input;
  const reads = traits.skillInFolder
    ? readSignals(calls, turns, (dir) => knownName(dir) ?? traits.skillInFolder?.(dir))
    : [];
  const signals = [...statedSignals(events, turns), ...reads].sort((a, b) => orderOf(a) - orderOf(b));
  const found = new Activations();
  const unnamed: Signal[] = [];
  for (const signal of signals) if (signal.skill !== undefined) found.add(signal.skill, signal);
  for (const signal of signals.filter((each) => each.skill === undefined)) {
    if (signal.dir === undefined) unnamed.push(signal);
    else found.add(nameFromFolder(signal, signal.dir, found, knownName(signal.dir)), signal);
  }
  for (const turn of turns.all) addStamps(turn, found, unnamed);

  for (const activation of found.all) activation.signals.sort((a, b) => orderOf(a) - orderOf(b));
  for (const signal of unnamed) {
    const near = found.in(signal.turn);
    const next = near.find((other) => other.signals.some((each) => orderOf(each) > orderOf(signal)));
    // A call too malformed to name its skill is an attempt at the one that follows. A nameless load only agrees.
    if (signal.result === 'malformed') next?.signals.unshift(signal);
    else if (signal.result === 'loaded') (next ?? near.at(-1))?.corroboration.push(...signal.events);
  }
  for (const event of ofType(events, 'skill.suspected')) {
    const near = lineageOf(turns.of(event)).flatMap((turn) => found.in(turn));
    near.find((other) => other.skill === event.fact.skill)?.corroboration.push(event);
  }
  const begins = (activation: Activation): number => firstOf(activation.signals, orderOf) ?? 0;
  return found.all.sort((a, b) => begins(a) - begins(b) || (a.skill < b.skill ? -1 : 1));
}
