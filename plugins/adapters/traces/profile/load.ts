// Finds a profile by its name, with or without a version, or by its path.
import fs from 'node:fs';
import path from 'node:path';
import { LineCounter, isNode, parseDocument, visit } from 'yaml';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { packageFile } from '../../../../core/util/package-files.js';
import { type Profile, compile } from './compile.js';
import { type Layer, profileSchema } from './schema.js';

const FOLDER = packageFile('profiles');
/** What every profile builds on, unless it extends another. */
export const BASE = 'conventions';

export const isProfilePath = (reference: string): boolean => /[/\\]|\.ya?ml$/i.test(reference);

/** The built-in profiles, without the base. */
export const profileNames = (): string[] =>
  fs.readdirSync(FOLDER).filter((name) => name !== BASE && !name.includes('.'));

export const versionsOf = (name: string): number[] =>
  fs
    .readdirSync(path.join(FOLDER, name))
    .flatMap((file) => /^v(\d+)\.yaml$/.exec(file)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);

function builtInFile(reference: string): string {
  const [name = '', pinned] = reference.toLowerCase().split(/@v?/);
  if (name !== BASE && !profileNames().includes(name))
    throw new UserError(`There is no profile "${reference}".`, '`sri profiles list` names them all.');
  const versions = versionsOf(name);
  const version = pinned === undefined ? versions.at(-1) : versions.find((each) => String(each) === pinned);
  if (version !== undefined) return path.join(FOLDER, name, `v${version}.yaml`);
  throw new UserError(`The profile ${name} has no version ${pinned}.`, `Its versions are: ${versions.join(', ')}.`);
}

function textOf(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    throw new UserError(`Cannot read the profile ${file}: ${causeOf(error)}.`);
  }
}

function parseLayer(file: string): Layer {
  const lineCounter = new LineCounter();
  const document = parseDocument(textOf(file), { lineCounter, prettyErrors: false });
  const fail = (problems: [offset: number, message: string][]): never => {
    const lines = problems.map(([offset, message]) => `${file}:${lineCounter.linePos(offset).line}: ${message}`);
    throw new UserError(lines.join('\n'), '`sri profiles show langfuse` prints a profile to compare with.');
  };
  if (document.errors.length > 0) fail(document.errors.map((error) => [error.pos[0], error.message]));
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) fail([[alias.range?.[0] ?? 0, `no anchor &${alias.source} comes before this`]]);
    },
  });
  const parsed = profileSchema.safeParse(document.toJS());
  const offsetOf = (keys: readonly PropertyKey[]): number => {
    const node = document.getIn(keys, true);
    return isNode(node) ? (node.range?.[0] ?? 0) : keys.length > 0 ? offsetOf(keys.slice(0, -1)) : 0;
  };
  if (parsed.success) return parsed.data;
  return fail(
    parsed.error.issues.map((issue) => [
      offsetOf(issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path),
      `${issue.path.filter((key) => typeof key === 'string').join('.') || 'profile'}: ${issue.message}`,
    ]),
  );
}

const builtInLayers = new Map<string, Layer>();

function layersOf(file: string, visited: readonly string[]): [Layer, ...Layer[]] {
  if (visited.includes(file))
    throw new UserError(`The profile ${file} extends itself.`, 'Break the loop of `extends`.');
  const layer = builtInLayers.get(file) ?? parseLayer(file);
  if (file.startsWith(FOLDER)) builtInLayers.set(file, layer);
  if (layer.name === BASE && layer.extends === undefined) return [layer];
  // Pinned, so that a new version of the base changes no profile that is in use.
  return [layer, ...layersOf(fileOf(layer.extends ?? `${BASE}@1`, path.dirname(file)), [...visited, file])];
}

const fileOf = (reference: string, folder: string): string =>
  isProfilePath(reference) ? path.resolve(folder, reference) : builtInFile(reference);

export function loadProfile(reference: string): Profile {
  const file = fileOf(reference, '.');
  return compile(layersOf(file, []), file);
}
