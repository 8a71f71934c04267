// Groups load signals into activations: one for each skill, turn and activating thread.
import { firstOf } from '../../util/lists.js';
import { baseName } from '../../util/paths.js';
import type { EngineInput } from '../../plugin/engine.js';
import type { Call } from '../session/calls.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import {
  type Signal,
  isCalled,
  leadsToUse,
  mayLoad,
  namesByFolder,
  orderOf,
  readSignals,
  statedSignals,
} from './load-signals.js';
import { type SkillNames, isFrom, pluginOf, tagsIn } from './skill-names.js';
import { type Turn, type Turns, commandOf, lineageOf } from '../session/turns.js';

export interface Activation {
  skill: string;
  turn: Turn;
  signals: Signal[];
  /** Events that support the activation, but do not prove it alone. */
  corroboration: OrderedEvent[];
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
  const tags = ofType((signal.fork ?? signal.turn).events, 'model.responded').map((event) => event.fact.skill);
  const spoken = [...found.in(signal.turn).map((activation) => activation.skill), commandOf(signal.turn), ...tags];
  return (
    spoken.find((name) => name !== undefined && (name === known || isCalled(name, baseName(dir)))) ??
    known ??
    baseName(dir)
  );
}

/** A skill may be asked for without its plugin's prefix, or by another name than its folder's. */
const isAliasOf = ({ skill, signals }: Activation, name: string): boolean =>
  isCalled(name, skill) || signals.some(({ dir }) => dir !== undefined && baseName(dir) === name);

/** With no folder to go by, a plugin's skill that is never tagged may have been asked for by its frontmatter name. */
const mayBeAliasOf = (activation: Activation, name: string): boolean =>
  pluginOf(name) !== undefined &&
  pluginOf(name) === pluginOf(activation.skill) &&
  isLoaded(activation) &&
  !activation.signals.some(({ instructed }) => instructed);

const wasNamed = ({ skill, signals }: Activation, name: string): boolean =>
  skill === name || signals.some(({ events }) => events.some(({ fact }) => 'skill' in fact && fact.skill === name));

/** Some agents tag each response with the active skill. A tag reveals a load that trimmed or private records omit. */
function addResponseTags(turn: Turn, found: Activations, unnamed: readonly Signal[]): void {
  const seen = new Set<string>();
  for (const event of ofType(turn.events, 'model.responded')) {
    const { skill } = event.fact;
    if (skill === undefined || seen.has(skill)) continue;
    seen.add(skill);
    const near = lineageOf(turn).flatMap((each) => found.in(each));
    const exact = near.find((other) => other.skill === skill);
    if (exact && isLoaded(exact)) continue;
    const untagged = near.filter((other) => !tagsIn(turn).includes(other.skill));
    const known =
      exact ??
      untagged.find((other) => isAliasOf(other, skill)) ??
      found.in(turn).findLast((other) => untagged.includes(other) && mayBeAliasOf(other, skill));
    if (known && !isCalled(known.skill, skill)) known.skill = skill;
    if (known && isLoaded(known)) continue;
    const hidden = unnamed.findLast((signal) => lineageOf(turn).includes(signal.turn) && signal.result === 'loaded');
    const command = commandOf(turn);
    const typed = command !== undefined && isCalled(skill, command);
    const isLeftOver = found.all.some(
      (other) => wasNamed(other, skill) && other.turn.begins < turn.begins && isLoaded(other),
    );
    if (!known && !hidden && !typed && isLeftOver) continue;
    const mode = known?.signals[0]?.mode ?? hidden?.mode ?? (typed ? 'user' : 'unknown');
    found.add(known?.skill ?? skill, {
      turn: known?.turn ?? hidden?.turn ?? turn,
      skill,
      result: 'loaded',
      mode,
      events: [event],
    });
  }
}

/** Live channels report a typed skill before its inline commands run, so a failure on record overrides them. */
function applyTypedFailure(activation: Activation): void {
  const typed = activation.signals.filter(({ mode }) => mode === 'user');
  if (!typed.some(({ result }) => result !== 'loaded') || typed.some(({ instructed }) => instructed)) return;
  const premature = typed.filter(({ result }) => result === 'loaded');
  activation.signals = activation.signals.filter((signal) => !premature.includes(signal));
  activation.corroboration.push(...premature.flatMap(({ events }) => events));
}

/** A name that a built-in command has is a skill's only if a folder, the agent or the catalog shows one. */
function isBuiltInCommand({ skill, signals, corroboration }: Activation, names: SkillNames): boolean {
  const events = [...signals.flatMap((signal) => signal.events), ...corroboration];
  if (!isFrom(events, 'maybe_builtin') || isFrom(events, 'other') || signals.some(({ dir }) => dir)) return false;
  const isOnlyTagged = signals.every((signal) => signal.events[0]?.fact.type === 'model.responded');
  return isOnlyTagged || signals.some(({ copy }) => copy) || !names.isInstalled(skill);
}

export function findActivations(
  events: readonly OrderedEvent[],
  calls: readonly Call[],
  turns: Turns,
  input: EngineInput,
  names: SkillNames,
): Activation[] {
  const knownName = namesByFolder(events, input);
  const { traits } = input;
  const stated = names.resolve(statedSignals(events, turns));
  // Reading a skill that the skill tool has already loaded is not a new load.
  const isNew = (read: Signal): boolean =>
    !stated.some(
      (load) =>
        load.result === 'loaded' &&
        load.turn.begins <= read.turn.begins &&
        (load.skill === read.skill || load.dir === read.dir),
    );
  // Of an agent that is known only from a trace, the trace alone can show a skill tool.
  const hasSkillTool = Object.keys(traits.tools ?? {}).length > 0 || stated.some(({ mode }) => mode === 'tool');
  const traced = new Set(hasSkillTool ? [] : calls.filter(mayLoad));
  const reads = traits.skillInFolder
    ? readSignals(calls, turns, (dir) => knownName(dir) ?? traits.skillInFolder?.(dir))
    : [
        ...readSignals([...traced], turns, (dir) => knownName(dir) ?? baseName(dir)),
        ...readSignals(
          calls.filter((call) => !traced.has(call)),
          turns,
          knownName,
        ).filter(leadsToUse),
      ].filter(isNew);
  const signals = [...stated, ...reads].sort((a, b) => orderOf(a) - orderOf(b));
  const found = new Activations();
  const unnamed: Signal[] = [];
  for (const signal of signals) if (signal.skill !== undefined) found.add(signal.skill, signal);
  for (const signal of signals.filter((each) => each.skill === undefined)) {
    if (signal.dir === undefined) unnamed.push(signal);
    else found.add(nameFromFolder(signal, signal.dir, found, knownName(signal.dir)), signal);
  }
  for (const activation of found.all) applyTypedFailure(activation);
  for (const turn of turns.all) addResponseTags(turn, found, unnamed);

  for (const activation of found.all) activation.signals.sort((a, b) => orderOf(a) - orderOf(b));
  for (const signal of unnamed) {
    const near = found.in(signal.turn);
    const next = near.find((other) => other.signals.some((each) => orderOf(each) > orderOf(signal)));
    // A call too malformed to name its skill counts as an attempt at the next skill. A nameless load only corroborates.
    if (signal.result === 'malformed') next?.signals.unshift(signal);
    else if (signal.result === 'loaded') (next ?? near.at(-1))?.corroboration.push(...signal.events);
  }
  for (const event of ofType(events, 'skill.suspected')) {
    const near = lineageOf(turns.of(event)).flatMap((turn) => found.in(turn));
    near.find((other) => other.skill === event.fact.skill)?.corroboration.push(event);
  }
  const begins = (activation: Activation): number => firstOf(activation.signals, orderOf) ?? 0;
  return found.all
    .filter((activation) => !isBuiltInCommand(activation, names))
    .sort((a, b) => begins(a) - begins(b) || (a.skill < b.skill ? -1 : 1));
}
