// Finds the entries that are each well-formed, but that no run could satisfy together.
import { type ActionPattern, type Expectation, alternativesOf } from '../../model/expectation.js';
import { groupBy } from '../../util/lists.js';
import { actionKey, includes } from './compare.js';
import type { Stated } from './entries.js';
import type { YamlLocation } from './location.js';

export interface Conflict {
  location: YamlLocation;
  message: string;
  /** A warning where the first release accepted both entries, or where one side is extracted and so may change. */
  severity: 'error' | 'warning';
}

export function conflictsOf(stated: readonly Stated[], extracted: readonly Expectation[]): Conflict[] {
  return [...duplicates(stated), ...bannedSteps(stated, extracted), ...cycles(stated, extracted)];
}

function duplicates(stated: readonly Stated[]): Conflict[] {
  const keyOf = ({ expectation: { line: _, ...rest }, basic, target }: Stated): string =>
    basic ? `${rest.kind} ${target}` : JSON.stringify(rest);
  return [...groupBy(stated, keyOf).values()].flatMap((same) =>
    same.slice(1).map(({ location }) => ({
      location,
      message: 'An earlier entry has the same kind and target. Keep one of them, or give each its own `skill_line`.',
      severity: 'error',
    })),
  );
}

/** Whether the ban holds wherever the step is due, and leaves it no alternative. */
function forbids(ban: Expectation, step: Expectation): boolean {
  const keys = (patterns: ActionPattern[] = []): string => patterns.map(actionKey).sort().join();
  const scopes = ['precedes', 'follows', 'only_if'] as const;
  return (
    alternativesOf(step).every((each) => alternativesOf(ban).some((banned) => includes(banned, each))) &&
    scopes.every((key) => !ban[key] || keys(ban[key]) === keys(step[key]))
  );
}

function bannedSteps(stated: readonly Stated[], extracted: readonly Expectation[]): Conflict[] {
  const all = [...stated.map(({ expectation }) => expectation), ...extracted];
  const byStrength = groupBy(all, ({ strength }) => strength);
  const basic = new Set(stated.filter((each) => each.basic).map(({ expectation }) => expectation));
  return stated.flatMap(({ expectation, location }): Conflict[] => {
    if (expectation.strength === 'conditional') return [];
    const isBan = expectation.strength === 'prohibited';
    // A conflict between two stated entries is reported once, at the ban.
    const other = isBan
      ? byStrength.get('required')?.find((step) => forbids(expectation, step))
      : byStrength.get('prohibited')?.find((ban) => !ban.file && forbids(ban, expectation));
    if (!other) return [];
    const where = other.file ? `the entry on line ${other.line}` : `SKILL.md:${other.line}`;
    const fix = other.file ? 'Remove one of them, or narrow the ban' : 'Change this entry, or `ignore` that line';
    const message = `This ${isBan ? `bans what ${where} requires` : `requires what ${where} bans`}. ${fix}.`;
    const accepted = !other.file || (basic.has(expectation) && basic.has(other));
    return [{ location, message, severity: accepted ? 'warning' : 'error' }];
  });
}

/** `from` must come first, or for `after` last. */
interface Edge {
  from: string;
  to: string;
  source: Expectation;
}

/**
 * `before` orders first occurrences and `after` last ones, so each has a graph of its own: the tests may well run both
 * before and after an edit. An entry with alternatives or a condition can avoid any cycle but its own.
 */
function edgesOf(source: Expectation, key: 'before' | 'after', byTarget: Map<string, Expectation[]>): Edge[] {
  const own = actionKey(source);
  if (source.any_of ?? source.only_if)
    return key === 'before' && source.before?.includes(source.target) ? [{ from: own, to: own, source }] : [];
  if (source.strength === 'prohibited') {
    const [end, second] = key === 'before' && !source.follows ? (source.precedes ?? []) : [];
    return end && !second ? [{ from: actionKey(end), to: own, source }] : [];
  }
  const named = (source.before ?? []).flatMap((target) => byTarget.get(target) ?? []);
  const others = key === 'before' ? [...named, ...(source.precedes ?? [])] : (source.follows ?? []);
  return others.map((other) => ({ from: own, to: actionKey(other), source }));
}

/** The edges that are left when those that start or end a chain are removed, until none does. */
function edgesInCycles(edges: Edge[]): Edge[] {
  for (let left = edges; ; ) {
    const [starts, ends] = [new Set(left.map(({ from }) => from)), new Set(left.map(({ to }) => to))];
    const inner = left.filter(({ from, to }) => ends.has(from) && starts.has(to));
    if (inner.length === left.length) return inner;
    left = inner;
  }
}

function cycles(stated: readonly Stated[], extracted: readonly Expectation[]): Conflict[] {
  const own = stated.map(({ expectation }) => expectation);
  const steps = [...own, ...extracted].filter(({ strength }) => strength !== 'prohibited');
  const byTarget = groupBy(steps, ({ target }) => target);
  // The first release followed `before` only from the last entry with a target.
  const wasAccepted = stated.every(({ basic }) => basic) && groupBy(own, ({ target }) => target).size < own.length;
  return (['before', 'after'] as const).flatMap((key): Conflict[] => {
    for (const sources of [own, [...own, ...extracted]]) {
      const edges = edgesInCycles(sources.flatMap((source) => edgesOf(source, key, byTarget)));
      const circular = new Set(edges.map(({ source }) => source));
      const first = stated.find(({ expectation }) => circular.has(expectation));
      if (!first) continue;
      const lines = [...circular].slice(0, 10).map(({ file, line }) => (file ? `line ${line}` : `SKILL.md:${line}`));
      const message = `\`${key}\` leads in a circle (${lines.join(', ')}), so no run could keep the order. Remove a part of it.`;
      return [
        { location: first.location.at(key), message, severity: sources === own && !wasAccepted ? 'error' : 'warning' },
      ];
    }
    return [];
  });
}
