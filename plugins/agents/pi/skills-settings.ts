// What pi's settings say about skills: more folders, packages, and patterns that switch skills off.
import path from 'node:path';
import picomatch from 'picomatch';
import { type Host, type SettingsReader, expandHome, texts } from '../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../core/index.js';

/** Folders to search, with the patterns that apply to them. Relative patterns start at `base`. */
export interface SkillSource {
  folders: string[];
  patterns: string[];
  base: string;
}

const isPattern = (entry: string): boolean => /^[!+-]|[*?]/.test(entry);

/** pi takes a skill's file as well as a folder. */
const folderAt = (entry: string, base: string, host: Host): string =>
  path.resolve(base, expandHome(entry, host)).replace(/[/\\]SKILL\.md$/, '');

/** A `skills` list holds both paths and patterns. */
export const listedSource = (entries: unknown, base: string, host: Host): SkillSource => ({
  folders: texts(entries).flatMap((entry) => (isPattern(entry) ? [] : folderAt(entry, base, host))),
  patterns: texts(entries).filter(isPattern),
  base,
});

function packageFolder(source: string, base: string, host: Host): string {
  const npm = /^npm:(@?[^@]+)/.exec(source)?.[1];
  if (npm) return path.join(base, 'npm', 'node_modules', npm);
  const git = /^(?:git:(?:\w+:\/\/|\/\/)?|\w+:\/\/)(?:[^@/]+@)?([^/:]+)[/:]([^@#]+?)(?:\.git)?(?:[@#].*)?$/.exec(
    source,
  );
  return git ? path.join(base, 'git', ...git.slice(1)) : path.resolve(base, expandHome(source, host));
}

/** A package's skills are in the folders that its manifest lists, or in `skills`. Its entry in the settings narrows them. */
export const packageSources = (config: Fields, base: string, host: Host, settings: SettingsReader): SkillSource[] =>
  list(config.packages).flatMap((entry) => {
    const source = text(entry) ?? text(fields(entry).source);
    if (source === undefined) return [];
    const folder = packageFolder(source, base, host);
    const { pi: manifest } = settings(path.join(folder, 'package.json'));
    const own = listedSource(manifest === undefined ? ['skills'] : fields(manifest).skills, folder, host);
    const filter = fields(entry).skills;
    const wanted = texts(filter).filter((pattern) => !/^[!+-]/.test(pattern));
    const narrowed = wanted.length > 0 || (Array.isArray(filter) && filter.length === 0) ? ['!**'] : [];
    const overrides = texts(filter).map((pattern) => (wanted.includes(pattern) ? `+${pattern}` : pattern));
    return [{ ...own, patterns: [...own.patterns, ...narrowed, ...overrides] }];
  });

/** `!glob` switches a skill off, `+path` switches it on again, and `-path` overrules both. */
export function isSwitchedOff(folder: string, { patterns, base }: SkillSource): boolean {
  const spellings = [folder, path.join(folder, 'SKILL.md')]
    .flatMap((each) => [each, path.relative(base, each), path.basename(each)])
    .map((each) => each.replaceAll('\\', '/'));
  const matches = (mark: string): boolean =>
    patterns.some(
      (pattern) =>
        pattern.length > 1 &&
        pattern.startsWith(mark) &&
        spellings.some((each) => picomatch.isMatch(each, pattern.slice(1), { dot: true })),
    );
  return matches('-') || (matches('!') && !matches('+'));
}
