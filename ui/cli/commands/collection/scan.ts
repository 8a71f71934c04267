// `sri scan` and `sri rebuild`. Other commands call scanAndExport to refresh the store first.
import { plural } from '../../../../core/util/lists.js';
import type { Client } from '../../../../pipelines/operations/index.js';
import type { RequestOptions, ScanReport } from '../../../../pipelines/ingest/scan-report.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { withProgress } from '../../progress.js';
import { readingWords, searchWords, warnAbout, warnAboutExports } from '../../render/scan-report.js';
import { countWords } from '../../render/words.js';
import { print, printJson } from '../../terminal.js';

export const exportChanges = async (ask: Client): Promise<void> =>
  warnAboutExports(await withProgress('Exporting', (controls) => ask('export', {}, controls)));

export async function scanAndExport(ask: Client, onRuns?: RequestOptions['onRuns']): Promise<ScanReport> {
  const report = await withProgress('Scanning', (controls) =>
    ask('scan', { cwd: process.cwd() }, { ...controls, onRuns }),
  );
  warnAbout(report);
  if (!report.interrupted) await exportChanges(ask);
  return report;
}

export function scan(options: GlobalOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    const report = await scanAndExport(ask);
    if (report.interrupted) return options.json ? printJson(report) : undefined;
    const totals = await ask('totals', {});
    if (options.json) printJson({ ...report, ...totals });
    else
      print(
        report.files === 0 ? 'Nothing new.' : readingWords(report),
        ...(totals.runs > 0 ? [`${countWords(totals)}.`] : searchWords(report)),
      );
  });
}

export function rebuild(options: GlobalOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    const { sessions } = await withProgress('Rebuilding', (controls) => ask('rebuild', {}, controls));
    await exportChanges(ask);
    const totals = await ask('totals', {});
    if (options.json) printJson({ sessions, ...totals });
    else print(`Rebuilt ${plural(sessions, 'session')}. ${countWords(totals)}.`);
  });
}
