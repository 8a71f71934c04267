// Validates one component's options against its plugin's schema, and words the errors.
import { z } from 'zod';
import { messageOf } from '../../core/util/errors.js';
import { fields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { Plugin } from '../../core/plugin/plugin.js';
import type { ComponentConfig } from './config.js';
import { expandText, isFromEnvironment, mapStrings, type Reference, typed } from './environment.js';
import { shapeOf } from './option-schema.js';
import type { ConfigPath, ConfigSource } from './source.js';

type Issue = z.core.$ZodIssue;

const EXPECTED: Record<string, string> = {
  string: 'text (quotes make any value text)',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, as in [a, b]',
  object: 'a map',
  record: 'a map',
};

const startsWith = (place: ConfigPath, start: ConfigPath): boolean => start.every((step, at) => place[at] === step);

const samePlace = (a: ConfigPath, b: ConfigPath): boolean => a.length === b.length && startsWith(a, b);

const isWrongType = ({ code }: Issue): boolean => ['invalid_type', 'invalid_value', 'invalid_union'].includes(code);

const placesOf = (issue: Issue): ConfigPath[] => [
  issue.path,
  ...(issue.code === 'invalid_union' ? issue.errors.flat().flatMap(placesOf) : []).map((at) => [...issue.path, ...at]),
];

/** A schema that would drop a misspelt option in silence is made to refuse it. */
const strict = (schema: z.ZodType): z.ZodType =>
  schema instanceof z.ZodObject && !schema.def.catchall && 'strict' in schema ? schema.strict() : schema;

/** A plugin's own message may quote any value, so it is used only where it cannot give one of the environment away. */
function explain(issue: Issue, place: ConfigPath, hidden: readonly Reference[]): string {
  if (issue.code === 'invalid_type') return `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
  const involved = hidden.filter(
    (reference) => startsWith(reference.place, place) || (reference.value && issue.message.includes(reference.value)),
  );
  if (involved.length === 0) return `is not valid: ${issue.message}`;
  const standard = issue.code === 'custom' ? undefined : z.locales.en().localeError(issue as z.core.$ZodRawIssue);
  const names = involved.flatMap(({ shown }) => shown.match(/(?<=<env:)\w+/g) ?? []);
  return `is not valid${typeof standard === 'string' ? `: ${standard}` : ''}; check the variable ${names.join(', ')}`;
}

interface Declaration {
  id: string;
  plugin: Plugin;
  place: ConfigPath;
  value: unknown;
}

function report(issue: Issue, declared: Declaration, references: readonly Reference[], source: ConfigSource): void {
  const place = [...declared.place, ...issue.path];
  if (references.some((reference) => reference.broken && samePlace(reference.place, place))) return;
  const owner = `the ${declared.plugin.kind} ${declared.id}`;
  const subject = issue.path.length > 0 ? `option "${z.core.toDotPath(issue.path)}" of ${owner}` : owner;
  const given = issue.path.reduce<unknown>((at, step) => (at as Record<PropertyKey, unknown>)?.[step], declared.value);
  if (issue.code === 'unrecognized_keys') {
    const { keys } = issue.path.reduce((shape, step) => shape.at(step), shapeOf(declared.plugin));
    for (const key of issue.keys) source.reportKey([...place, key], `unknown option "${key}" of ${owner}`, keys);
  } else if (issue.code === 'invalid_value') {
    source.report(place, `${subject} is ${given === undefined ? 'missing' : 'not valid'}`, issue.values.map(String));
  } else if (issue.code === 'invalid_type' && given === undefined) {
    source.report(place, `${subject} is missing`);
  } else {
    source.report(place, `${subject} ${explain(issue, place, references.filter(isFromEnvironment))}`);
  }
}

/** Fills in the environment and the defaults. If it reports a problem, the result's options are not to be used. */
export async function readOptions(
  declared: Declaration,
  source: ConfigSource,
  env: Host['env'],
): Promise<ComponentConfig> {
  const { id, plugin, place, value } = declared;
  const references = new Map<string, Reference>();
  mapStrings(value, place, (text, at) => references.set(JSON.stringify(at), expandText(text, at, source, env)));
  const all = [...references.values()];
  const retyped = new Set<Reference>();
  const filled = (side: 'value' | 'shown'): unknown =>
    mapStrings(value, place, (text, at) => {
      const reference = references.get(JSON.stringify(at));
      return reference && retyped.has(reference) ? typed(reference[side]) : (reference?.[side] ?? text);
    });
  const parse = (): Promise<z.ZodSafeParseResult<unknown>> => strict(plugin.config).safeParseAsync(filled('value'));
  try {
    let result = await parse();
    // A variable is text first, so that a token of digits stays a token. Where text is refused, it may be a number.
    const refused = result.error?.issues.filter(isWrongType).flatMap(placesOf) ?? [];
    for (const reference of all) {
      if (reference.whole && refused.some((at) => samePlace([...place, ...at], reference.place)))
        retyped.add(reference);
    }
    if (retyped.size > 0) result = await parse();
    for (const issue of result.error?.issues ?? []) report(issue, declared, all, source);
    return { id, plugin, options: result.data, written: fields(filled('shown')) };
  } catch (error) {
    const cause = all.some(isFromEnvironment) ? '' : `: ${messageOf(error)}`;
    source.reportKey(place, `the ${plugin.kind} ${id} failed while checking its options${cause}`);
    return { id, plugin, options: undefined };
  }
}
