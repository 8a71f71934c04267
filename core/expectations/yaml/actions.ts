// Compiles one action, written with a verb or with `kind` and `target`, into a pattern.
import type { ActionPattern, ExpectationKind } from '../../model/expectation.js';
import type { Bundle } from '../bundled-paths.js';
import { isRun } from './compare.js';
import type { YamlLocation } from './location.js';
import type { DeclaredAction, DeclaredEntry } from './schema.js';
import { TARGETS, normalized, patternFor } from './targets.js';
import { VERBS, VERB_NAMES, type Verb, categoriesOf } from './verbs.js';

export const MODIFIERS = ['flags', 'fails', 'focus', 'in_project', 'own_thread'] as const;

const KINDS: Record<Verb, ExpectationKind> = {
  run: 'command',
  verify: 'verification',
  read: 'resource',
  use: 'resource',
  write: 'output',
  dispatch: 'subagent',
  load: 'skill',
  ask: 'question',
  call: 'tool',
};

/** "any test" and "the tests" would pass for a command or a path, and then match nothing. */
const DESCRIPTION = /^(?:any$|(?:any|an?|the|all) )/i;
const NOT_EXECUTABLE = /\.(?:md|txt|json|ya?ml|toml|csv|html|xml)$/i;

export const verbsOf = (action: DeclaredAction): Verb[] => VERB_NAMES.filter((verb) => action[verb] !== undefined);

export function compileAction(
  action: DeclaredAction,
  location: YamlLocation,
  bundle: Bundle,
): ActionPattern | undefined {
  const [verb, second] = verbsOf(action);
  if (verb === undefined) return location.error(`An action needs one of these verbs: ${VERB_NAMES.join(', ')}.`);
  if (second !== undefined) return location.at(second).error('An action has one verb. Give several actions as a list.');
  const operand = action[verb] ?? '';
  if (action.in_project && verb !== 'read') location.at('in_project').error('`in_project` is only for `read`.');
  const named = (target: string): ActionPattern | undefined =>
    action.in_project && verb === 'read'
      ? projectRead(target, location.at(verb), bundle)
      : namedAction(verb, target, location.at(verb), bundle);
  const pattern = typeof operand === 'string' ? named(normalized(operand)) : categoriesOf(verb)[operand.any];
  if (!pattern) return undefined;
  // Only a verification has a result to ask about.
  const verifies = action.fails && verb === 'run' && pattern.category !== 'inspect';
  const { action: _, ...withoutUse } = pattern;
  return withModifiers(verifies ? { ...withoutUse, kind: 'verification' } : pattern, action, location, bundle);
}

export function compileKindAndTarget(
  entry: DeclaredEntry,
  location: YamlLocation,
  bundle: Bundle,
): ActionPattern | undefined {
  const { kind, action } = entry;
  if (kind === undefined) return location.error('`target` needs a `kind` beside it.');
  if (entry.target === undefined) return location.error("`target` needs a path, a command or a tool's name.");
  const target = normalized(entry.target);
  if (!TARGETS[kind].accepts(target, bundle))
    return location.at('target').error(`For the kind ${kind}, \`target\` must be ${TARGETS[kind].is}.`);
  return withModifiers({ ...patternFor(kind, target), ...(action && { action }) }, entry, location, bundle);
}

function projectRead(target: string, location: YamlLocation, bundle: Bundle): ActionPattern | undefined {
  const { accepts, is } = TARGETS.output;
  return accepts(target, bundle) && !DESCRIPTION.test(target)
    ? { kind: 'tool', action: 'read', target }
    : location.error(`With \`in_project\`, \`read\` needs ${is}.`);
}

function namedAction(verb: Verb, target: string, location: YamlLocation, bundle: Bundle): ActionPattern | undefined {
  const runs = verb === 'run' || verb === 'verify';
  const script = runs ? [target, target.split(' ')[0] ?? ''].find((file) => bundle.has(file)) : undefined;
  if (script !== undefined) return bundledScript(verb, script, target.slice(script.length + 1), location);
  const categories = Object.keys(categoriesOf(verb)).join(', ');
  if (categories !== '' && DESCRIPTION.test(target))
    return location.error(
      `\`${verb}\` needs ${VERBS[verb].takes}, not a description. For a category, write \`{ any: CATEGORY }\` with one of: ${categories}.`,
    );
  const { accepts, is } = TARGETS[runs ? 'verification' : KINDS[verb]];
  const advice = verb === 'read' ? ' For a file of the project, add `in_project: true`.' : '';
  if (!accepts(target, bundle)) return location.error(`\`${verb}\` needs ${is}.${advice}`);
  return { ...patternFor(KINDS[verb], target), ...(verb === 'read' && { action: 'read' }) };
}

function bundledScript(
  verb: Verb,
  target: string,
  subcommand: string,
  location: YamlLocation,
): ActionPattern | undefined {
  if (NOT_EXECUTABLE.test(target)) return location.error('This bundled file is not a script. Use `read` or `use`.');
  if (!/^(?:[a-z][\w:-]*)?$/i.test(subcommand))
    return location.error('Only one subcommand may follow a bundled script. Remove flags and values.');
  const script = { target, ...(subcommand !== '' && { subcommand }) };
  return verb === 'run' ? { kind: 'resource', action: 'execute', ...script } : { kind: 'verification', ...script };
}

function withModifiers(
  pattern: ActionPattern,
  action: DeclaredAction,
  location: YamlLocation,
  bundle: Bundle,
): ActionPattern {
  const { flags, fails, focus, own_thread } = action;
  const { kind, category } = pattern;
  if (flags && (!isRun(pattern) || category || bundle.has(pattern.target)))
    location.at('flags').error('`flags` is only for a named command, not for a category or a bundled script.');
  if (fails && kind !== 'verification')
    location.at('fails').error('`fails` is only for a verification: a command or script that is run, or a test.');
  if (focus && (kind !== 'subagent' || (category ?? 'review') !== 'review'))
    location.at('focus').error('`focus` is only for a reviewer. Use it with `dispatch: { any: reviewer }`.');
  return {
    ...pattern,
    ...(flags && { flags }),
    ...(fails && { fails }),
    ...(focus && { focus }),
    ...(own_thread && { own_thread }),
  };
}
