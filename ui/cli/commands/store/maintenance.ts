// `sri prune`, `sri forget`, `sri backup` and `sri restore`.
import path from 'node:path';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { isDamagedStore } from '../../../../core/store/db/damage.js';
import { damagedFolder, withStoreSetAside } from '../../../../core/store/maintenance/set-aside.js';
import { storeFile } from '../../../../core/store/db/file-path.js';
import type { RestoreReport } from '../../../../pipelines/maintenance/backup.js';
import { plural } from '../../../../core/util/lists.js';
import type { Counts } from '../../../../core/store/maintenance/forget.js';
import type { ForgetReport } from '../../../../pipelines/maintenance/forget.js';
import { withBackend } from '../../backend.js';
import { confirm } from '../../confirm.js';
import type { GlobalOptions } from '../../options.js';
import { whenWords } from '../../render/words.js';
import { note, plain, printResult } from '../../terminal.js';

const countWords = ({ sessions, runs, events }: Counts): string =>
  `${plural(sessions, 'session')} (${plural(runs, 'run')}, ${plural(events, 'event')})`;

const printReport = (options: GlobalOptions, report: object, text: string): void =>
  printResult(options, report, () => plain(text));

export async function prune(options: GlobalOptions & { days?: number; dryRun?: boolean }): Promise<void> {
  const report = await withBackend(options, (ask) => ask('prune', { days: options.days, dry_run: options.dryRun }));
  const old = `ended before ${whenWords(report.before)}, ${plural(report.days, 'day')} ago`;
  const removed = `${report.dry_run ? 'Would remove' : 'Removed'} ${countWords(report)} that ${old}.`;
  printReport(options, report, report.sessions === 0 ? `No session ${old}.` : removed);
}

const forgottenWords = (report: ForgetReport): string =>
  report.project === null
    ? `the session ${report.session} (${plural(report.runs, 'run')}, ${plural(report.events, 'event')})`
    : `${countWords(report)} and ${plural(report.skills, 'skill')} of ${report.project}`;

export async function forget(
  options: GlobalOptions & { project?: string; session?: string; dryRun?: boolean; yes?: boolean },
): Promise<void> {
  // Each call opens the store anew, so that it is not locked while the user is asked.
  const request = (dry_run: boolean | undefined): Promise<ForgetReport> =>
    withBackend(options, (ask) => ask('forget', { project: options.project, session: options.session, dry_run }));
  if (!options.dryRun && !options.yes)
    await confirm(plain(`Forget ${forgottenWords(await request(true))}? It cannot be undone.`), options);
  const report = await request(options.dryRun);
  printReport(options, report, `${report.dry_run ? 'Would forget' : 'Forgot'} ${forgottenWords(report)}.`);
  if (report.exported_runs > 0)
    note(`${report.dry_run ? 'Would remove' : 'Removed'} ${plural(report.exported_runs, 'run')} from exported files.`);
  if (report.named_by.length > 0)
    note(`These sessions of other projects name files in it, and stay: ${report.named_by.join(', ')}.`);
  if (report.project !== null && !report.dry_run)
    note('New sessions there will be collected. The exclude redactor stops that.');
}

export async function backUp(given: string, options: GlobalOptions & { force?: boolean }): Promise<void> {
  // A trailing separator means a folder, even one that does not exist yet.
  const target = path.resolve(given) + (/[/\\]$/.test(given) ? path.sep : '');
  const report = await withBackend(options, (ask) => ask('backup', { path: target, force: options.force }));
  printReport(
    options,
    report,
    `Wrote ${countWords(report)} to ${report.file} (${(report.bytes / 1e6).toFixed(1)} MB).`,
  );
}

export async function restore(file: string, options: GlobalOptions & { yes?: boolean }): Promise<void> {
  await confirm(plain(`Replace the store with ${file}? Data that is only in the current store will be lost.`), options);
  const request = (): Promise<RestoreReport> =>
    withBackend(options, (ask) => ask('restore', { path: path.resolve(file) }));
  const report = await request().catch(async (error: unknown) => {
    if (!isDamagedStore(error)) throw error;
    const store = storeFile(stateFolder(currentHost()));
    const restored = await withStoreSetAside(store, request);
    note(`The damaged store is now in ${damagedFolder(store)}. Delete it once you no longer need it.
Repeat any \`sri forget\` that you ran after the backup was made.`);
    return restored;
  });
  printReport(options, report, `Restored ${countWords(report)}. \`sri scan\` reads the session files that are newer.`);
  if (report.left_forgotten > 0)
    note(`Left out ${plural(report.left_forgotten, 'session')} forgotten since the backup.`);
}
