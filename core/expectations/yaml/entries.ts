// Compiles one entry of `expectations`, and reports what makes it impossible to check on its own.
import { type ActionPattern, type Expectation, alternativesOf } from '../../model/expectation.js';
import type { Bundle } from '../bundled-paths.js';
import { DECLARED_FILE } from '../version.js';
import { MODIFIERS, compileAction, compileKindAndTarget, verbsOf } from './actions.js';
import { actionKey, includes } from './compare.js';
import type { YamlLocation } from './location.js';
import type { DeclaredAction, DeclaredEntry, OneOrMore } from './schema.js';
import { normalized } from './targets.js';
import { VERB_NAMES } from './verbs.js';

export interface Stated {
  expectation: Expectation;
  location: YamlLocation;
  /** The `target` as the author wrote it. A question and the skill tool compile to another. */
  target: string;
  /** The entry uses only the keys of the first release, whose files must stay valid. */
  basic: boolean;
}

const BASIC_KEYS = new Set(['kind', 'target', 'strength', 'action', 'by_script', 'before']);

type Rule = (entry: DeclaredEntry, banned: boolean) => [key: keyof DeclaredEntry, message: string] | false;

/** Keys that do not go together. */
const RULES: Rule[] = [
  ({ kind, action }) =>
    action !== undefined && kind !== 'resource' && ['action', '`action` is only for the kind resource.'],
  ({ kind, write, by_script }) =>
    by_script !== undefined &&
    kind !== 'output' &&
    write === undefined && ['by_script', '`by_script` is only for the kind output, or beside `write`.'],
  ({ kind, ask, waits }, banned) =>
    waits !== undefined &&
    (banned || (kind !== 'question' && ask === undefined)) && [
      'waits',
      '`waits` is only for a question that is a step, beside `ask`.',
    ],
  ({ kind }, banned) =>
    kind === 'verification' &&
    banned && ['strength', 'A verification is required or conditional. To ban it, write `never: { run: ... }`.'],
  ({ never, strength = 'prohibited' }) =>
    never !== undefined && strength !== 'prohibited' && ['strength', '`never` is a ban. Remove `strength`.'],
  ({ before }, banned) =>
    banned &&
    [before].flat().some((item) => typeof item === 'string') && [
      'before',
      'A ban cannot come `before` a target. To ban it until something has happened, give an action: `{ ask: user }`.',
    ],
  ({ at_least }, banned) =>
    banned && at_least !== undefined && ['at_least', '`at_least` means nothing on a ban. Remove it.'],
  ({ for_each }, banned) =>
    banned && for_each !== undefined && ['for_each', '`for_each` means nothing on a ban. Use `after`, or remove it.'],
  ({ at_least = 1, for_each }, banned) =>
    !banned &&
    at_least > 1 &&
    for_each !== undefined && ['at_least', '`at_least` and `for_each` both say how often. Keep one of them.'],
  (entry) => {
    const modifier = MODIFIERS.find((key) => entry[key] !== undefined);
    return (
      modifier !== undefined &&
      (entry.never ?? entry.any_of) !== undefined && [
        modifier,
        `Put \`${modifier}\` inside the action, beside its verb.`,
      ]
    );
  },
];

function compileActions(
  value: OneOrMore<DeclaredAction> | undefined,
  location: YamlLocation,
  bundle: Bundle,
): ActionPattern[] {
  return location.items(value).flatMap(([action, at]) => compileAction(action, at, bundle) ?? []);
}

/** The action that the entry is about, then its alternatives. */
function mainActions(entry: DeclaredEntry, location: YamlLocation, bundle: Bundle): ActionPattern[] | undefined {
  const lists = (['never', 'any_of'] as const).filter((key) => entry[key] !== undefined);
  const hasKind = (entry.kind ?? entry.target) !== undefined;
  const [first, second] = [...verbsOf(entry), ...lists, ...(hasKind ? ['kind'] : [])];
  if (first === undefined)
    return location.error(`An entry needs a verb (${VERB_NAMES.join(', ')}), \`never\`, \`any_of\`, or \`kind\`.`);
  if (second !== undefined)
    return location
      .at(second)
      .error(
        `An entry cannot have both \`${first}\` and \`${second}\`. Make two entries, or list the actions under \`any_of\` or \`never\`.`,
      );
  const [list] = lists;
  if (list) return compileActions(entry[list], location.at(list), bundle);
  const pattern = (hasKind ? compileKindAndTarget : compileAction)(entry, location, bundle);
  return pattern && [pattern];
}

/** An action cannot be placed, counted or made due by itself. */
function checkRelations(expectation: Expectation, location: YamlLocation): void {
  const { precedes = [], follows = [], only_if = [], for_each, strength } = expectation;
  const own = alternativesOf(expectation);
  const banned = strength === 'prohibited';
  const relations = { before: precedes, after: follows, only_if, for_each: for_each ? [for_each] : [] };
  for (const [key, others] of Object.entries(relations)) {
    // A step that is itself one of the others never comes after the last of them.
    const mustFollow = !banned && (key === 'after' || key === 'for_each');
    const isOwn = (other: ActionPattern): boolean =>
      own.some((each) => actionKey(each) === actionKey(other)) ||
      (mustFollow && own.every((each) => includes(other, each)));
    if (others.some(isOwn)) location.at(key).error(`\`${key}\` matches this entry's own action. Name another action.`);
  }
  if (banned && follows.length > 0 && follows.every((start) => precedes.some((end) => includes(end, start))))
    location.at('after').error('The action that starts this ban also ends it. Remove `before` or `after`.');
}

export function compileEntry(
  entry: DeclaredEntry,
  location: YamlLocation,
  line: number,
  bundle: Bundle,
): Stated | undefined {
  const { by_script, waits, skill_line, at_least = 1 } = entry;
  const strength = entry.never ? 'prohibited' : (entry.strength ?? 'required');
  for (const rule of RULES) {
    const broken = rule(entry, strength === 'prohibited');
    if (broken) location.at(broken[0]).error(broken[1]);
  }

  const [main, ...any_of] = mainActions(entry, location, bundle) ?? [];
  const later = location.at('before').items(entry.before);
  const lists = {
    any_of,
    before: later.flatMap(([item]) => (typeof item === 'string' ? [normalized(item)] : [])),
    precedes: later.flatMap(([item, at]) => (typeof item === 'string' ? [] : compileActions(item, at, bundle))),
    follows: compileActions(entry.after, location.at('after'), bundle),
    only_if: compileActions(entry.only_if, location.at('only_if'), bundle),
  };
  const [for_each] = compileActions(entry.for_each, location.at('for_each'), bundle);
  if (!main) return undefined;

  const expectation: Expectation = {
    ...main,
    strength,
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    ...(for_each && { for_each }),
    ...(at_least > 1 && { at_least }),
    ...(by_script !== undefined && { by_script }),
    ...(waits && { waits }),
    line,
    file: DECLARED_FILE,
    ...(skill_line !== undefined && { skill_line }),
  };
  checkRelations(expectation, location);
  const basic = lists.precedes.length === 0 && Object.keys(entry).every((key) => BASIC_KEYS.has(key));
  return { expectation, location, target: normalized(entry.target ?? main.target), basic };
}
