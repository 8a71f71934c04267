// Names expectations in words, for the engine's checks and for every view of a skill.
import { type ActionPattern, CATEGORIES, type Category, type Expectation, type Strength } from './expectation.js';

const CATEGORY_VERBS: Partial<Record<Category, string>> = {
  inspect: 'inspect',
  todo: 'update',
  todo_started: 'mark',
  todo_completed: 'mark',
};

export function verbFor({ kind, action, category }: ActionPattern): string {
  if (kind === 'resource') return action === 'execute' ? 'run' : (action ?? 'use');
  if (action === 'read') return action;
  const verbs = {
    command: 'run',
    tool: 'call',
    output: 'write',
    verification: 'verify',
    subagent: 'dispatch',
    skill: 'load',
    question: 'ask',
  };
  return (category && CATEGORY_VERBS[category]) ?? verbs[kind];
}

/** Whether the target is only the words for its category, such as "the tests". */
export const isGeneric = ({ kind, target, category }: ActionPattern): boolean =>
  category !== undefined && (CATEGORIES[kind] as Record<string, string>)[category] === target;

/** The target, with what narrows it. */
export function objectOf({ target, subcommand, flags, focus }: ActionPattern): string {
  return [target, subcommand, flags?.[0], focus && `(${focus})`].filter(Boolean).join(' ');
}

export function actionName(pattern: ActionPattern): string {
  if (pattern.fails) return `see ${objectOf(pattern)} fail`;
  const verb = pattern.kind === 'verification' && isGeneric(pattern) ? 'run' : verbFor(pattern);
  return `${verb} ${objectOf(pattern)}${pattern.own_thread ? ' yourself' : ''}`;
}

export const eitherName = (patterns: readonly ActionPattern[]): string => patterns.map(actionName).join(' or ');

function nameOf(expectation: Expectation): string {
  const { strength, any_of = [], at_least, for_each, precedes, follows } = expectation;
  const others = any_of.filter((other) => !isGeneric(other) || isGeneric(expectation));
  return [
    `${strength === 'prohibited' ? 'never ' : ''}${eitherName([expectation, ...others])}`,
    at_least && `${at_least} times`,
    for_each && `each time you ${actionName(for_each)}`,
    follows && `after you ${eitherName(follows)}`,
    follows && precedes && 'and',
    precedes && `before you ${eitherName(precedes)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Makes names unique: the second `x` becomes `x (2)`. */
export function numberRepeats(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return names.map((name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

/** For a sentence, in which the line tells the steps apart. */
export const withoutRepeatNumber = (name: string): string => name.replace(/ \(\d+\)$/, '');

/** A name for each of a version's expectations. No two are equal, and moving a line changes none. */
export const expectationNames = (all: readonly Expectation[]): string[] => numberRepeats(all.map(nameOf));

/** For a check that has no name: one that an earlier release stored, or that another engine made. */
export const checkName = ({ strength, verb, target }: { strength: Strength; verb: string; target: string }): string =>
  `${strength === 'prohibited' ? 'never ' : ''}${verb} ${target}`;

/** The line to look at for a check: that of SKILL.md where one is known, or else its entry's. */
export const sourceOf = ({
  file,
  line,
  skill_line,
}: {
  file: string;
  line: number;
  skill_line: number | null;
}): string => (skill_line === null ? `${file}:${line}` : `SKILL.md:${skill_line}`);
