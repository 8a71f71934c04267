// Expands `${env:NAME}` in the config's strings, and keeps the values out of messages.
import { isFields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { ConfigPath, ConfigSource } from './source.js';

/** A string of the config in which `${env:NAME}` stood. */
export interface Reference {
  place: ConfigPath;
  /** The expanded text, which must never be shown. */
  value: string;
  /** The text to show, with `<env:NAME>` for each part that came from the environment. */
  shown: string;
  /** Whether the string was one reference and nothing else. */
  whole: boolean;
  /** Whether the expansion failed. The error has then been reported. */
  broken: boolean;
}

const MARKUP = /\$\$|\$\{env:([A-Za-z_]\w*)(?::-((?:(?!\$\{)[^}])*))?\}|\$\{/g;

/** A copy of `value`, with each string replaced. Keys stay as they are. */
export function mapStrings(
  value: unknown,
  place: ConfigPath,
  change: (text: string, place: ConfigPath) => unknown,
): unknown {
  if (typeof value === 'string') return change(value, place);
  if (Array.isArray(value)) return value.map((item, at) => mapStrings(item, [...place, at], change));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, v]) => [key, mapStrings(v, [...place, key], change)]));
}

/** Works on a parsed string, so that no variable can add YAML of its own. */
export function expandText(text: string, place: ConfigPath, source: ConfigSource, env: Host['env']): Reference {
  const result = { place, value: '', shown: '', whole: false, broken: false };
  const append = (value: string, shown = value): void => {
    result.value += value;
    result.shown += shown;
  };
  const fail = (message: string): void => {
    result.broken = true;
    source.report(place, message);
  };
  let done = 0;
  for (const { 0: markup, 1: name, 2: fallback, index } of text.matchAll(MARKUP)) {
    append(text.slice(done, index));
    done = index + markup.length;
    result.whole = name !== undefined && markup === text;
    const value = name !== undefined && Object.hasOwn(env, name) ? env[name] : undefined;
    if (markup === '$$') append('$');
    else if (name === undefined) fail('write ${env:NAME} or ${env:NAME:-default}, or "$${" for a literal "${"');
    else if (!value && fallback !== undefined) append(fallback.replaceAll('$$', '$'));
    else if (value !== undefined) append(value, `<env:${name}>`);
    else fail(`the environment variable ${name} is not set; set it, or write \${env:${name}:-default}`);
  }
  append(text.slice(done));
  return result;
}

export const isFromEnvironment = ({ value, shown }: Reference): boolean => value !== shown;

/** The number or boolean that a text spells, or else the text. */
export function typed(text: string): string | number | boolean {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** The variables that a config would miss in an empty environment: those with no default, and those that `env` sets. */
export function variablesOf(config: unknown, env: Host['env']): string[] {
  const names = new Set<string>();
  mapStrings(config, [], (text) => {
    for (const { 1: name, 2: fallback } of text.matchAll(MARKUP))
      if (name !== undefined && (fallback === undefined || env[name])) names.add(name);
  });
  return [...names];
}
