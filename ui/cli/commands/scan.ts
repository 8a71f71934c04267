import { plural } from '../../../core/util/lists.js';
import type { Ask } from '../../../pipelines/operations.js';
import type { ReadingReport } from '../../../pipelines/ingest/scan-report.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { watched } from '../progress.js';
import { readingWords, searchWords, warnAbout, warnAboutExports } from '../render/scan-report.js';
import { countWords, totalOf } from '../render/words.js';
import { print, printJson } from '../terminal.js';

export const exportChanges = async (ask: Ask): Promise<void> =>
  warnAboutExports(await watched('Exporting', (watcher) => ask('export', {}, watcher)));

export async function scanAndExport(ask: Ask): Promise<ReadingReport> {
  const report = await watched('Scanning', (watcher) => ask('scan', { cwd: process.cwd() }, watcher));
  warnAbout(report);
  if (!report.interrupted) await exportChanges(ask);
  return report;
}

export function scan(options: GlobalOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    const report = await scanAndExport(ask);
    if (report.interrupted) return options.json ? printJson(report) : undefined;
    const verdicts = await ask('verdicts', {});
    if (options.json) printJson({ ...report, runs: totalOf(verdicts), verdicts });
    else
      print(
        report.files === 0 ? 'Nothing new.' : readingWords(report),
        ...(totalOf(verdicts) > 0 ? [`${countWords(verdicts)}.`] : searchWords(report)),
      );
  });
}

export function rebuild(options: GlobalOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    const { sessions } = await watched('Rebuilding', (watcher) => ask('rebuild', {}, watcher));
    await exportChanges(ask);
    const verdicts = await ask('verdicts', {});
    if (options.json) printJson({ sessions, runs: totalOf(verdicts), verdicts });
    else print(`Rebuilt ${plural(sessions, 'session')}. ${countWords(verdicts)}.`);
  });
}
