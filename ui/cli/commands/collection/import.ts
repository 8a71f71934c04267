import path from 'node:path';
import { UserError } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import type { ImportReport } from '../../../../pipelines/import/import-files.js';
import type { Ask } from '../../../../pipelines/operations.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { watched } from '../../progress.js';
import { readingWords, warnAbout } from '../../render/scan-report.js';
import { plain, print, printJson, wrap } from '../../terminal.js';
import { exportChanges } from '../scan.js';

const STDIN = '-';
const SHOWN_SKILLS = 8;

/** The service may run in another folder. */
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
    id === null ? 'This was a dry run: nothing was stored.' : `\`sri imports undo ${id}\` takes it back.`,
  ];
}

export async function runImport(
  ask: Ask,
  given: string[],
  options: GlobalOptions & { profile?: string; dryRun?: boolean },
): Promise<ImportReport> {
  const paths = given.map((each) => (each === STDIN ? each : path.resolve(each)));
  const input = paths.includes(STDIN) ? process.stdin : undefined;
  if (input?.isTTY)
    throw new UserError('Nothing is being sent to standard input.', 'Pipe an export in, or name a file.');
  const profile = options.profile === undefined ? undefined : profileReference(options.profile);
  const request = { paths, profile, dry_run: options.dryRun, cwd: process.cwd() };
  const report = await watched('Importing', (watcher) => ask('import', request, { ...watcher, input })).finally(() =>
    input?.destroy(),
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
