// Reads a Claude Code plugin's manifest and a marketplace's list, and says which of their entries load no skill.
import fs from 'node:fs';
import path from 'node:path';
import { type SkillProblem, isFields, isSkillFile, skillError, skippedBy } from '../../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../../core/index.js';
import { AGENT } from './rules.js';

export const MANIFEST = '.claude-plugin/plugin.json';
export const MARKETPLACE = '.claude-plugin/marketplace.json';

export interface SkillEntry {
  /** The folder that the entry means. */
  folder: string;
  problem?: SkillProblem;
}

export interface Manifest {
  name: string | undefined;
  entries: SkillEntry[];
  /** Each of these stops the whole plugin from loading. */
  fatal: SkillProblem[];
}

interface JsonFile {
  values: Fields;
  invalid?: SkillProblem;
  problem(code: string, message: string, about?: string): SkillProblem;
}

const MAX_BYTES = 2 ** 22;

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isPlugin = (folder: string): boolean => statOf(path.join(folder, MANIFEST))?.isFile() === true;

function readJson(folder: string, file: string): JsonFile | undefined {
  const stats = statOf(path.join(folder, file));
  if (!stats?.isFile() || stats.size > MAX_BYTES) return undefined;
  let source = '';
  const at = (code: string, message: string, offset: number): SkillProblem => {
    const line = offset < 0 ? null : source.slice(0, offset).split('\n').length;
    return skippedBy(AGENT, { ...skillError(code, line, message), file });
  };
  const problem: JsonFile['problem'] = (code, message, about) =>
    at(code, message, about === undefined ? -1 : source.indexOf(JSON.stringify(about)));
  let offset = -1;
  try {
    source = new TextDecoder().decode(fs.readFileSync(path.join(folder, file)));
    const values: unknown = JSON.parse(source);
    if (isFields(values)) return { values, problem };
  } catch (cause) {
    // The parser's own message quotes the file, which may hold credentials.
    offset = Number(/at position (\d+)/.exec(String(cause))?.[1] ?? -1);
  }
  const fix = source.includes('\0') ? 'Save it as UTF-8' : 'Check its quotes and commas, and remove any comments';
  const message = `${path.basename(file)} is not a valid JSON object, so Claude Code loads nothing that it lists. ${fix}.`;
  return { values: {}, problem, invalid: at('manifest_invalid', message, offset) };
}

function entryOf(plugin: string, entry: string, json: JsonFile): SkillEntry {
  const folder = path.resolve(plugin, entry);
  const problem = (code: string, words: string): SkillProblem =>
    json.problem(code, `The plugin's \`skills\` entry ${entry.slice(0, 200)} ${words}.`, entry);
  if (path.relative(plugin, folder).split(path.sep)[0] === '..') {
    return { folder, problem: problem('manifest_entry_outside', 'leaves the plugin. Move the skill into it') };
  }
  const stats = statOf(folder);
  if (!stats) return { folder, problem: problem('manifest_entry_missing', 'does not exist. Correct it, or remove it') };
  if (stats.isDirectory()) return { folder };
  const isSkill = isSkillFile(path.basename(folder));
  const fix = isSkill ? `Name its folder, ${path.posix.dirname(entry)}` : 'Name a folder that holds a SKILL.md';
  return {
    folder: isSkill ? path.dirname(folder) : folder,
    problem: problem('manifest_entry_file', `is a file, and loads nothing. ${fix}`),
  };
}

function manifestOf(plugin: string, { name, skills = [] }: Fields, json: JsonFile): Manifest {
  const given: unknown[] = [skills].flat();
  const paths = given.filter((entry) => typeof entry === 'string');
  const fatal = (cause: string, fix: string, about?: string): SkillProblem =>
    json.problem('manifest_invalid', `${cause}, so Claude Code does not load the plugin. ${fix}.`, about);
  return {
    name: text(name),
    entries: paths.map((entry) => entryOf(plugin, entry, json)),
    fatal: [
      ...(text(name) ? [] : [fatal("The plugin's manifest has no `name`", 'Give it one')]),
      ...(paths.length < given.length
        ? [fatal('`skills` is not a path or a list of paths', 'Write it as one', 'skills')]
        : []),
      ...paths
        .filter((entry) => entry !== '.' && !entry.startsWith('./'))
        .map((entry) =>
          fatal(
            `The \`skills\` entry ${entry.slice(0, 200)} does not start with ./`,
            'Give the path from the plugin, as in ./skills/name',
            entry,
          ),
        ),
    ],
  };
}

/** Undefined for a plugin without a manifest, which is allowed. */
export function readManifest(plugin: string): Manifest | undefined {
  const json = readJson(plugin, MANIFEST);
  if (json?.invalid) return { name: undefined, entries: [], fatal: [json.invalid] };
  return json && manifestOf(plugin, json.values, json);
}

/** What a marketplace's list says of the plugins in its own folder. */
export function readMarketplace(folder: string): (Manifest & { plugin: string })[] {
  const json = readJson(folder, MARKETPLACE);
  if (!json) return [];
  if (json.invalid) return [{ plugin: folder, name: undefined, entries: [], fatal: [json.invalid] }];
  const base = path.resolve(folder, text(fields(json.values.metadata).pluginRoot) ?? '.');
  return list(json.values.plugins).flatMap((each) => {
    const source = text(fields(each).source);
    if (source === undefined) return [];
    const plugin = [folder, base].map((from) => path.resolve(from, source)).find((at) => statOf(at)?.isDirectory());
    if (plugin !== undefined) return [{ plugin, ...manifestOf(plugin, fields(each), json) }];
    const message = `The plugin's \`source\`, ${source.slice(0, 200)}, is not a folder. Correct it, or remove the plugin.`;
    return [
      {
        plugin: folder,
        name: undefined,
        entries: [],
        fatal: [json.problem('manifest_entry_missing', message, source)],
      },
    ];
  });
}
