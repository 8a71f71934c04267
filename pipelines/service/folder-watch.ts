// Watches folders, never single files: a history has tens of thousands of those, and each watch costs memory.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MAX_DEPTH, PASSED_OVER, folderOfRoot, surveyOf } from '../../core/files/survey.js';

/** The periodic scan covers what lies beyond this limit. */
const MAX_FOLDERS = 4000;

interface Watch {
  watcher: fs.FSWatcher;
  /** Changes when the folder is replaced, which leaves its watch deaf. */
  identity: string;
}

function identityOf(folder: string): string | undefined {
  try {
    const stat = fs.statSync(folder);
    return stat.isDirectory() ? `${stat.dev}/${stat.ino}/${stat.birthtimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

const contains = (folder: string, file: string): boolean => file === folder || file.startsWith(folder + path.sep);

export class FolderWatch {
  readonly #watches = new Map<string, Watch>();
  readonly #onChange: (changed: string) => void;
  /** As given, so one that ends in `/*` is a folder whose subfolders are not watched. */
  #roots: ReadonlySet<string> = new Set();
  #folders: readonly string[] = [];

  constructor(onChange: (changed: string) => void) {
    this.#onChange = onChange;
  }

  /** Returns whether the roots differ from those before. They need not exist yet. */
  watch(given: readonly string[]): boolean {
    const roots = new Set(given);
    if (isDeepStrictEqual(roots, this.#roots)) return false;
    this.close();
    [this.#roots, this.#folders] = [roots, given.map(folderOfRoot)];
    for (const folder of this.#folders) this.#reach(folder);
    return true;
  }

  /** A checksum of the names, sizes and times of all that lies below the roots. Undefined when there are no roots. */
  survey(): number | undefined {
    return this.#roots.size > 0 ? surveyOf([...this.#roots]).checksum : undefined;
  }

  close(): void {
    for (const { watcher } of this.#watches.values()) watcher.close();
    this.#watches.clear();
    [this.#roots, this.#folders] = [new Set(), []];
  }

  #isFlat(folder: string): boolean {
    return this.#roots.has(`${folder}/*`) && !this.#roots.has(folder);
  }

  /** Watches a root, and the nearest folder above it, which tells when the root appears or is replaced. */
  #reach(root: string): void {
    let above = path.dirname(root);
    while (identityOf(above) === undefined && above !== path.dirname(above)) above = path.dirname(above);
    this.#add(above);
    this.#descend(root);
  }

  /** Level by level, so that the limit cuts off the deepest folders. */
  #descend(top: string): void {
    const seen = new Set<string>();
    let level = [top];
    for (let depth = 0; depth <= MAX_DEPTH && level.length > 0; depth++) {
      level = level.flatMap((folder) => {
        const identity = this.#add(folder);
        if (identity === undefined || seen.has(identity)) return [];
        seen.add(identity);
        return this.#isFlat(folder) ? [] : subfoldersOf(folder);
      });
    }
  }

  #add(folder: string): string | undefined {
    const identity = identityOf(folder);
    const known = this.#watches.get(folder);
    if (known?.identity === identity) return identity;
    known?.watcher.close();
    this.#watches.delete(folder);
    if (identity === undefined || this.#watches.size >= MAX_FOLDERS) return undefined;
    try {
      const watcher = fs.watch(folder, { persistent: false }, (kind, name) =>
        this.#noticed(path.join(folder, name ?? ''), kind),
      );
      this.#watches.set(folder, { watcher: watcher.on('error', () => watcher.close()), identity });
      return identity;
    } catch {
      return undefined;
    }
  }

  #noticed(changed: string, kind: fs.WatchEventType): void {
    if (PASSED_OVER.has(path.basename(changed))) return;
    if (this.#folders.some((root) => contains(root, changed))) {
      if (kind === 'rename' && !this.#isFlat(path.dirname(changed))) this.#descend(changed);
      this.#onChange(changed);
    }
    for (const root of kind === 'rename' ? this.#folders.filter((each) => contains(changed, each)) : []) {
      this.#reach(root);
      this.#onChange(root);
    }
  }
}

function subfoldersOf(folder: string): string[] {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    return entries
      .filter((entry) => !entry.isFile() && !PASSED_OVER.has(entry.name))
      .map((entry) => path.join(folder, entry.name));
  } catch {
    return [];
  }
}
