// Finds the folders below a session's own that have `.claude/skills`, as the packages of a monorepo do.
import fs from 'node:fs';
import path from 'node:path';

const MAX_DEPTH = 6;
const MAX_FOLDERS = 5000;
/** The service searches after every change of a session, so a walk this large is kept for a while. */
const KEPT = { folders: 200, ms: 60_000 };

const kept = new Map<string, { until: number; found: string[] }>();

function orNone<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** The entries of a .gitignore as tests of a folder's path. Negations and character classes are left out. */
const ignoredBy = (folder: string): RegExp[] =>
  orNone(() => fs.readFileSync(path.join(folder, '.gitignore'), 'utf8').split('\n'))
    .map((line) =>
      line
        .trim()
        .replace(/^\*\*\//, '')
        .replace(/\/(\*\*)?$/, ''),
    )
    .filter((line) => /^[\w./@-]*\*?[\w./@-]*$/.test(line) && /\w/.test(line))
    .map((line) => {
      const whole = (line.includes('/') ? path.join(folder, line) : path.sep + line).replace(/[^\w*]/g, '\\$&');
      return new RegExp(`${whole.replace('*', '[^/\\\\]*')}$`);
    });

/** Claude Code leaves out what git ignores. Hidden folders, dependencies and other checkouts are left out too. */
export function nestedProjects(cwd: string): string[] {
  const known = kept.get(cwd);
  if (known && known.until > Date.now()) return known.found;
  const found: string[] = [];
  const queue = [{ folder: cwd, depth: 0, ignored: [] as RegExp[] }];
  for (const { folder, depth, ignored: above } of queue) {
    const entries = orNone(() => fs.readdirSync(folder, { withFileTypes: true }));
    const named = (name: string): fs.Dirent | undefined => entries.find((entry) => entry.name === name);
    if (depth > 0 && named('.git')) continue;
    if (depth > 0 && named('.claude') && fs.existsSync(path.join(folder, '.claude', 'skills'))) found.push(folder);
    if (depth === MAX_DEPTH || queue.length >= MAX_FOLDERS) continue;
    const ignored = named('.gitignore')?.isFile() ? [...above, ...ignoredBy(folder)] : above;
    for (const entry of entries) {
      if (!entry.isDirectory() || entry.name.startsWith('.') || entry.name === 'node_modules') continue;
      const child = path.join(folder, entry.name);
      if (!ignored.some((rule) => rule.test(child))) queue.push({ folder: child, depth: depth + 1, ignored });
    }
  }
  if (queue.length > KEPT.folders) kept.set(cwd, { until: Date.now() + KEPT.ms, found });
  return found;
}
