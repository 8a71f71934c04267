// Finds the bundled file that a path in a skill's text stands for.
import { baseName } from '../util/paths.js';

/** The ways of writing "this skill's folder": `$SKILL_ROOT/`, `{baseDir}/`, `<path-to-skill>/`, `SKILL_DIR/`. */
const OWN_FOLDER = /^(?:[$<{[]+[^/]*(?:skill(?!s)|base_?dir)[^/]*|[A-Z_]*SKILL(?!S)[A-Z_]*)$/i;
/** A plugin keeps its skills in `skills/NAME`, and the scripts that they share beside those. */
const PLUGIN_FILE = /^\$\{?\w*PLUGIN_ROOT\}?\/(?!skills\/)([\w./-]{1,200})$/;
const PLACEHOLDER = /[<>{}$*[\]…]|\.\.\./;
const SCRIPT = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|bat|cmd|r|swift|go)$|^(?:scripts|bin)\/[^.]+$/i;
/** Names that the user's project is as likely to have as the skill. */
const COMMON_NAME =
  /^(?:readme|license|changelog|agents|claude|contributing|package|tsconfig|requirements|index|config|pyproject|makefile)\b/i;

export const isScript = (file: string): boolean => SCRIPT.test(file);

const inPlugin = (path: string): string | undefined => PLUGIN_FILE.exec(path)?.[1]?.replace(/^/, '../../');

export class Bundle {
  private readonly files: ReadonlySet<string>;
  private readonly byName = new Map<string, string | undefined>();
  private readonly folders = new Set<string>();
  private readonly folderName: string;

  constructor(files: readonly string[], folderName: string) {
    this.files = new Set(files);
    this.folderName = folderName;
    for (const file of this.files) {
      this.byName.set(baseName(file), this.byName.has(baseName(file)) ? undefined : file);
      const parts = file.split('/');
      for (let length = 1; length < parts.length; length++) this.folders.add(parts.slice(0, length).join('/'));
    }
  }

  has(file: string): boolean {
    return this.files.has(file);
  }

  /** The bundled file that the path names, whatever stands before it for the skill's folder. */
  find(spelling: string): string | undefined {
    const path = clean(spelling);
    if (this.files.has(path)) return COMMON_NAME.test(path) && path === spelling ? undefined : path;
    const inner =
      this.belowOwnFolder(path) ?? /^(?:[$<{][^/]*|.*path\/to(?:\/[^/]*skill[^/]*)?)\/(.+\/.+)$/.exec(path)?.[1];
    if (inner !== undefined || inPlugin(path))
      return [inner, inPlugin(path)].find((file) => file && this.files.has(file));
    return path.includes('/') || COMMON_NAME.test(path) || !path.includes('.') ? undefined : this.byName.get(path);
  }

  /** A link is relative to SKILL.md, so nothing about it is guessed. */
  findLinked(url: string): string | undefined {
    const path = linkedPath(url);
    const inner = this.belowOwnFolder(path) ?? path;
    return this.files.has(inner) ? inner : undefined;
  }

  /** The path inside the skill of a missing file that a link, or a path under the skill's own folder, names. */
  missing(spelling: string, isLink: boolean): string | undefined {
    const path = isLink ? linkedPath(spelling) : clean(spelling);
    const inner = this.belowOwnFolder(path) ?? (isLink || this.isReference(path) ? path : undefined);
    if (inner === undefined || PLACEHOLDER.test(inner) || !/^[\p{L}\w][\p{L}\w ./-]{0,200}\.\w{1,8}$/u.test(inner))
      return undefined;
    return this.files.has(inner) || this.folders.has(inner) || /^skill\.md$/i.test(inner) || inner.includes('../')
      ? undefined
      : inner;
  }

  /** A script or a text that the path puts below the skill's own folder or its plugin's, which the listing lacks. */
  namedInside(spelling: string): string | undefined {
    const path = clean(spelling);
    const inner =
      (this.find(path) ? undefined : inPlugin(path)) ??
      this.missing(path.startsWith(`${this.folderName}/`) ? `skills/${path}` : spelling, false);
    return inner !== undefined && (isScript(inner) || inner.endsWith('.md')) ? inner : undefined;
  }

  /** Projects have `scripts/` and `assets/` of their own, but hardly `references/`. */
  private isReference(path: string): boolean {
    return /^references?\/[^/]+\.md$/.test(path) && this.folders.has(path.slice(0, path.indexOf('/')));
  }

  private belowOwnFolder(path: string): string | undefined {
    const parts = path.split('/');
    if (
      parts.length > 1 &&
      OWN_FOLDER.test(parts[0] ?? '') &&
      /^[$<{[A-Z]/.test(path) &&
      !parts.includes(this.folderName)
    )
      return parts.slice(1).join('/');
    const at = parts.lastIndexOf(this.folderName, -2);
    const inner = parts.slice(at + 1).join('/');
    return at >= 0 && (parts[at - 1] === 'skills' || this.files.has(inner)) ? inner : undefined;
  }
}

const clean = (spelling: string): string =>
  spelling
    .replace(/["']/g, '')
    .replaceAll('\\', '/')
    .replace(/^@?(?:\.\/)*/, '')
    .replace(/#[\w-]*$/, '');

function linkedPath(url: string): string {
  const path = url.replace(/[#?].*/s, '').replace(/^(?:\.\/)+/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
