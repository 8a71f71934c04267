import path from 'node:path';
import { UserError } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import type { Counts } from '../../../../core/store/maintenance/forget.js';
import type { ForgetReport } from '../../../../pipelines/maintenance/forget.js';
import { withBackend } from '../../backend.js';
import { confirm } from '../../confirm.js';
import type { GlobalOptions } from '../../options.js';
import { whenWords } from '../../render/words.js';
import { note, plain, print, printJson } from '../../terminal.js';

const countWords = ({ sessions, runs, events }: Counts): string =>
  `${plural(sessions, 'session')} (${plural(runs, 'run')}, ${plural(events, 'event')})`;

const tell = (options: GlobalOptions, report: object, words: string): void =>
  options.json ? printJson(report) : print(plain(words));

export async function prune(options: GlobalOptions & { days?: number; dryRun?: boolean }): Promise<void> {
  const report = await withBackend(options, (ask) => ask('prune', { days: options.days, dry_run: options.dryRun }));
  const old = `ended before ${whenWords(report.before)}, ${plural(report.days, 'day')} ago`;
  const removed = `${report.dry_run ? 'Would remove' : 'Removed'} ${countWords(report)} that ${old}.`;
  tell(options, report, report.sessions === 0 ? `No session ${old}.` : removed);
}

const forgottenWords = (report: ForgetReport): string =>
  report.project === null
    ? `the session ${report.session} (${plural(report.runs, 'run')}, ${plural(report.events, 'event')})`
    : `${countWords(report)} and ${plural(report.skills, 'skill')} of ${report.project}`;

export async function forget(
  options: GlobalOptions & { project?: string; session?: string; dryRun?: boolean; yes?: boolean },
): Promise<void> {
  // The store is not held while the user thinks.
  const asking = (dry_run: boolean | undefined): Promise<ForgetReport> =>
    withBackend(options, (ask) => ask('forget', { project: options.project, session: options.session, dry_run }));
  if (!options.dryRun && !options.yes)
    await confirm(plain(`Forget ${forgottenWords(await asking(true))}? It cannot be undone.`), options);
  const report = await asking(options.dryRun);
  tell(options, report, `${report.dry_run ? 'Would forget' : 'Forgot'} ${forgottenWords(report)}.`);
  if (report.named_by.length > 0)
    note(`These sessions of other projects name files in it, and stay: ${report.named_by.join(', ')}.`);
  if (report.project !== null && !report.dry_run)
    note('New sessions there will be collected. The exclude redactor stops that.');
}

export async function backUp(given: string, options: GlobalOptions & { force?: boolean }): Promise<void> {
  // A name that ends in a separator is a folder's, also when there is none yet.
  const target = path.resolve(given) + (/[/\\]$/.test(given) ? path.sep : '');
  const report = await withBackend(options, (ask) => ask('backup', { path: target, force: options.force }));
  tell(options, report, `Wrote ${countWords(report)} to ${report.file} (${(report.bytes / 1e6).toFixed(1)} MB).`);
}

export async function restore(file: string, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  await confirm(plain(`Replace the store with ${file}? What only the store holds will be lost.`), options);
  const report = await withBackend(options, (ask) => ask('restore', { path: path.resolve(file) })).catch(
    (error: unknown) => {
      if (!(error instanceof UserError && error.message.startsWith('Cannot open the store'))) throw error;
      throw new UserError(error.message, 'If it is damaged, move its folder away and run this again.');
    },
  );
  tell(options, report, `Restored ${countWords(report)}. \`sri scan\` reads the session files that are newer.`);
  if (report.left_forgotten > 0)
    note(`Left out ${plural(report.left_forgotten, 'session')} forgotten since the backup.`);
}
