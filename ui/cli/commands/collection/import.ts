// `sri import` and `sri imports`: read files into the store, list past imports and undo one.
import path from 'node:path';
import { UserError } from '../../../../core/util/errors.js';
import { plural, unique } from '../../../../core/util/lists.js';
import type { PastImport } from '../../../../core/store/write/imports.js';
import type { ImportReport } from '../../../../pipelines/import/import-files.js';
import type { Client } from '../../../../pipelines/operations/index.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { withProgress } from '../../progress.js';
import { readingWords, warnAbout } from '../../render/scan-report.js';
import { whenWords, withTilde } from '../../render/words.js';
import { type Column, table } from '../../table.js';
import { plain, print, printJson, printResult, wrap } from '../../terminal.js';
import { exportChanges } from './scan.js';

const STDIN = '-';
const SHOWN_SKILLS = 8;

/** Makes a profile's path absolute, because the service may run in another folder. */
export const profileReference = (given: string): string =>
  /[/\\]|\.ya?ml$/i.test(given) ? path.resolve(given) : given;

function findings({ id, profile, profile_version, runs, skills, notes }: ImportReport): string[] {
  const as = profile_version === null ? profile : `${profile}@${profile_version}`;
  const named = skills.slice(0, SHOWN_SKILLS).map(({ skill, runs }) => (runs > 1 ? `${skill} (${runs})` : skill));
  const more = skills.length > SHOWN_SKILLS ? `, and ${skills.length - SHOWN_SKILLS} more` : '';
  return [
    wrap(
      `As ${as}, they hold ${runs === 0 ? 'no skill run' : `${plural(runs, 'skill run')}: ${named.join(', ')}${more}`}.`,
    ),
    ...notes.map((note) => wrap(note, '  ')),
    id === null ? 'This was a dry run: nothing was stored.' : `\`sri imports undo ${id}\` undoes this import.`,
  ];
}

export async function runImport(
  ask: Client,
  given: string[],
  options: GlobalOptions & { profile?: string; dryRun?: boolean },
): Promise<ImportReport> {
  const paths = given.map((each) => (each === STDIN ? each : path.resolve(each)));
  const input = paths.includes(STDIN) ? process.stdin : undefined;
  if (input?.isTTY)
    throw new UserError('Nothing is being sent to standard input.', 'Pipe an export in, or name a file.');
  const profile = options.profile === undefined ? undefined : profileReference(options.profile);
  const request = { paths, profile, dry_run: options.dryRun, cwd: process.cwd() };
  const report = await withProgress('Importing', (controls) => ask('import', request, { ...controls, input })).finally(
    () => input?.destroy(),
  );
  warnAbout(report);
  const unread = report.skipped.some(({ file }) => paths.includes(file === 'stdin' ? STDIN : file));
  if (unread || (report.rejected > 0 && report.rejected === report.records)) process.exitCode = 1;
  const { searched: _, ...shown } = report;
  if (options.json) printJson(shown);
  else print(plain(readingWords(report)), ...findings(report));
  return report;
}

export const importFiles = (paths: string[], options: Parameters<typeof runImport>[2]): Promise<void> =>
  withBackend(options, async (ask) => {
    const { interrupted } = await runImport(ask, paths, options);
    if (!interrupted && !options.dryRun) await exportChanges(ask);
  });

const filesWords = ({ files: [first, ...rest], complete }: PastImport): string =>
  `${withTilde(first?.file ?? '')}${rest.length > 0 ? ` and ${rest.length} more` : ''}${complete ? '' : ' (unfinished)'}`;

const COLUMNS: Column<PastImport>[] = [
  { title: 'IMPORT', text: (past) => past.id, whole: true },
  { title: 'WHEN', text: (past) => whenWords(past.imported_at), whole: true },
  {
    title: 'PROFILE',
    text: (past) => unique(past.files.map((file) => `${file.profile}@${file.profile_version}`)).join(', '),
  },
  { title: 'RECORDS', text: (past) => String(past.records), right: true },
  { title: 'REJECTED', text: (past) => String(past.rejected), right: true },
  { title: 'NEW EVENTS', text: (past) => String(past.new_events), right: true },
  { title: 'RUNS', text: (past) => String(past.runs), right: true },
  { title: 'FILES', text: filesWords },
];

export async function listImports(options: GlobalOptions): Promise<void> {
  const imports = await withBackend(options, (ask) => ask('imports', {}));
  const none = 'Nothing has been imported. `sri import FILE` reads an export.';
  printResult(options, imports, () => (imports.length > 0 ? table(imports, COLUMNS) : none));
}

export const undoImport = (id: string, options: GlobalOptions): Promise<void> =>
  withBackend(options, async (ask) => {
    const undone = await ask('undo_import', { id });
    await exportChanges(ask);
    const removed = `${plural(undone.removed_events, 'event')} removed. Any that another source also holds are kept.`;
    printResult(options, undone, () => `Undid ${undone.id}: ${removed}`);
  });
