// Formats the report and the warnings of a scan or an import.
import { plural } from '../../../core/util/lists.js';
import type { ExportResult } from '../../../pipelines/export/deliver.js';
import type { ScanReport } from '../../../pipelines/ingest/scan-report.js';
import { note, plain, terminalLog } from '../terminal.js';
import { withTilde } from './words.js';

const SHOWN = 5;

/** Warns about skipped files and rejected records, neither of which stops a scan. */
export function warnAbout(report: ScanReport): void {
  for (const { file, reason } of report.skipped) terminalLog.warn(`skipped ${withTilde(file)}: ${reason}`);
  const shown = report.rejections.slice(0, SHOWN);
  for (const { file, line, reason } of shown) terminalLog.warn(`${withTilde(file)}:${line}: ${reason}`);
  if (report.rejected > shown.length)
    terminalLog.warn(`${plural(report.rejected - shown.length, 'more record')} could not be read`);
  if (report.interrupted) note('Interrupted. What was read is kept, and the same command goes on from there.');
}

export function warnAboutExports(results: readonly ExportResult[]): void {
  for (const { exporter, error, rejected } of results) {
    if (error !== null) terminalLog.warn(`the exporter ${exporter} failed, and will be tried again: ${error}`);
    if (rejected > 0) terminalLog.warn(`the backend of the exporter ${exporter} rejected ${plural(rejected, 'item')}`);
  }
}

export function readingWords(report: ScanReport): string {
  const unknown = Object.entries(report.unknown);
  const extras = [
    report.rejected > 0 && `${report.rejected} rejected`,
    report.blank > 0 && plural(report.blank, 'empty line'),
    unknown.length > 0 && `of unknown kinds: ${unknown.map(([kind, count]) => `${count} ${plain(kind)}`).join(', ')}`,
  ].filter(Boolean);
  const read = `Read ${plural(report.records, 'record')} in ${plural(report.files, 'file')}`;
  return `${read}${extras.length > 0 ? ` (${extras.join('; ')})` : ''}: ${plural(report.new_events, 'new event')}.`;
}

/** For an empty result: where the scan looked, and what to try. */
export function searchWords({ searched }: ScanReport): string[] {
  const files = searched.reduce((sum, place) => sum + place.files, 0);
  return [
    files === 0
      ? 'No agent sessions were found. sri looked in:'
      : `No skill ran in any of the ${plural(files, 'session file')} in:`,
    ...searched.map(({ agent, folder }) => plain(`  ${withTilde(folder)}  (${agent})`)),
    '',
    ...(files === 0 ? [] : ['`sri skills` lists your skills, and `sri skills why NAME` tells why one does not fire.']),
    '`sri demo` shows what sri does, on sample sessions. `sri import FILE` reads sessions from elsewhere.',
  ];
}
