// What makes a well-formed entry of expectations.yaml impossible to check.
import type { Expectation, ExpectationKind } from '../../model/skill.js';
import type { Bundle } from '../../expectations/bundled-paths.js';
import { isCommandShape } from '../../expectations/prose/from-command.js';
import type { DeclaredEntry } from './declared-schema.js';

export interface Fault {
  path: PropertyKey[];
  message: string;
}

export const spelled = (target: string): string => target.replace(/\s+/g, ' ').replace(/^\.\//, '');

const BUNDLED = "a file bundled with the skill, relative to the skill's folder";
const SHAPE =
  'one command without values, paths or quotes: a program, its subcommands and flag names, as in `git push --force`';

const TARGETS: Record<ExpectationKind, { accepts: (target: string, bundle: Bundle) => boolean; is: string }> = {
  resource: { accepts: (target, bundle) => bundle.has(target), is: BUNDLED },
  command: {
    accepts: (target, bundle) => !bundle.has(target) && isCommandShape(target),
    is: `${SHAPE}. A bundled script is a resource`,
  },
  verification: {
    accepts: (target, bundle) => bundle.has(target) || isCommandShape(target),
    is: `${BUNDLED}, or ${SHAPE}`,
  },
  tool: { accepts: (target) => /^[\w.:/-]+$/.test(target), is: "a tool's name, as the agent reports it" },
  output: {
    accepts: (target) => !/^[/~]|(?:^|\/)\.\.\/|\/$|[<>{}$\\:]/.test(target),
    is: "a file's path relative to the project, with forward slashes, `*` for a part of a name and `**` for folders",
  },
};

type Rule = (entry: DeclaredEntry, bundle: Bundle) => [key: keyof DeclaredEntry, message: string] | false;

const RULES: Rule[] = [
  ({ kind, target }, bundle) =>
    !TARGETS[kind].accepts(target, bundle) && [
      'target',
      `For the kind ${kind}, \`target\` must be ${TARGETS[kind].is}.`,
    ],
  ({ kind, action }) =>
    action !== undefined && kind !== 'resource' && ['action', '`action` is only for the kind resource.'],
  ({ kind, by_script }) =>
    by_script !== undefined && kind !== 'output' && ['by_script', '`by_script` is only for the kind output.'],
  ({ kind, strength }) =>
    kind === 'verification' &&
    strength === 'prohibited' && [
      'strength',
      'A verification is required or conditional. To ban it, use the kind command or resource.',
    ],
  ({ strength, before }) =>
    strength === 'prohibited' &&
    before !== undefined && ['before', 'What is prohibited cannot come `before` anything.'],
];

export function entryFaults(entries: DeclaredEntry[], ignored: string[], bundle: Bundle): Fault[] {
  const silenced = new Set(ignored);
  const seen = new Set<string>();
  return entries.flatMap((entry, at) => {
    const broken = RULES.map((rule) => rule(entry, bundle)).filter((result) => result !== false);
    const key = `${entry.kind} ${entry.target}`;
    if (seen.has(key)) broken.push(['target', 'An earlier entry has the same kind and target. Keep one of them.']);
    if (silenced.has(entry.target)) broken.push(['target', 'This target is also under `ignore`. Keep one of the two.']);
    seen.add(key);
    return broken.map(([name, message]) => ({ path: ['expectations', at, name], message }));
  });
}

export function orderFaults(entries: DeclaredEntry[], extracted: Expectation[]): Fault[] {
  const targets = new Set(
    [...entries, ...extracted].filter(({ strength }) => strength !== 'prohibited').map(({ target }) => target),
  );
  const choices = [...targets].slice(0, 20).join(', ');
  const circular = circularTargets(entries);
  return entries.flatMap(({ target, before = [] }, at): Fault[] => {
    const path = ['expectations', at, 'before'];
    if (before.some((later) => !targets.has(later)))
      return [{ path, message: `\`before\` must name targets of other expectations: ${choices}.` }];
    return circular.has(target)
      ? [{ path, message: '`before` leads in a circle, so no run could keep the order.' }]
      : [];
  });
}

/** The targets at which following `before` comes back to where it has been. */
function circularTargets(entries: DeclaredEntry[]): Set<string> {
  const laterThan = new Map(entries.map(({ target, before = [] }) => [target, before]));
  const circular = new Set<string>();
  const finished = new Map<string, boolean>();
  const visit = (target: string): void => {
    if (finished.get(target) === false) circular.add(target);
    if (finished.has(target)) return;
    finished.set(target, false);
    for (const later of laterThan.get(target) ?? []) visit(later);
    finished.set(target, true);
  };
  for (const target of laterThan.keys()) visit(target);
  return circular;
}
