// `sri export`: sends pending runs to an OTLP endpoint or to the configured exporters.
import { UserError } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import { currentHost } from '../../../../core/plugin/host.js';
import type { ExportResult } from '../../../../pipelines/export/deliver.js';
import type { ExporterHealth } from '../../../../pipelines/export/health.js';
import type { Client } from '../../../../pipelines/operations/index.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { withProgress } from '../../progress.js';
import { note, plain, print, printJson, terminalLog } from '../../terminal.js';

interface ExportOptions extends GlobalOptions {
  otlp?: string | true;
  header?: string[];
  evidence: boolean;
  includeOpen?: boolean;
  resend?: boolean;
  remove?: boolean;
  retryFor: number;
}

type Report = ExportResult & Pick<ExporterHealth, 'pending' | 'open'>;

/** Parsed here, since the option parser's errors quote the value. */
function headerOf(text: string): [name: string, value: string] {
  const [, name, value] = /^([\w!#$%&'*+.^`|~-]+)\s*[=:]\s*(.*)$/.exec(text.trim()) ?? [];
  if (name === undefined || value === undefined)
    throw new UserError('A --header is not written as name=value.', "Quote it: --header 'authorization=Bearer …'.");
  return [name, value];
}

const reportOf = (result: ExportResult, health: ExporterHealth | undefined): Report => ({
  ...result,
  pending: health?.pending ?? 0,
  open: health?.open ?? 0,
});

async function send(ask: Client, options: ExportOptions, signal: AbortSignal): Promise<Report[]> {
  const { otlp, evidence, header = [] } = options;
  const request = { patience_ms: options.retryFor * 1000, include_open: options.includeOpen, resend: options.resend };
  if (otlp !== undefined) {
    const { exportToUrl } = await import('../../../../pipelines/export/to-url.js');
    const headers = Object.fromEntries(header.map(headerOf));
    const endpoint = otlp === true ? undefined : otlp;
    const round = { ...request, host: currentHost(), signal };
    const { result, health } = await exportToUrl(ask, { endpoint, headers, evidence }, round);
    return [reportOf(result, health)];
  }
  if (header.length > 0 || !evidence)
    throw new UserError('--header and --no-evidence go with --otlp.', 'A configured exporter takes them as options.');
  const results = await ask('export', { asked: request }, { signal });
  if (results.length === 0)
    throw new UserError(
      'No exporter is configured.',
      'Give --otlp URL, or add an exporter to a pipeline of the config.',
    );
  const health = await ask('exporters', {});
  return results.map((result) =>
    reportOf(
      result,
      health.find((each) => each.exporter === result.exporter),
    ),
  );
}

const unitOf = ({ events }: Report): string => (events === undefined ? 'run' : 'event');

function printNotes(report: Report): void {
  const { exporter, runs, events, rejected, warning, error, pending, open } = report;
  if (rejected > 0 || warning !== null) {
    const what =
      rejected > 0
        ? `rejected ${plural(rejected, events === undefined ? 'span' : 'event')}`
        : 'accepted everything, with a warning';
    terminalLog.warn(`${exporter} ${what}${warning === null ? '' : `: ${warning}`}`);
  }
  if (open > 0) note(`${plural(open, 'run')} of an open turn will follow later. --include-open sends them now.`);
  if (error !== null)
    note(
      `${error}\n${plural(pending - open, unitOf(report))} not sent to ${exporter}. Nothing is lost: run this again.`,
    );
  else if ((events ?? runs) + pending === 0) note('`sri scan` reads new sessions, and --resend sends every run again.');
}

async function remove(ask: Client, { otlp, json }: ExportOptions): Promise<void> {
  if (otlp === undefined)
    throw new UserError(
      '--remove goes with --otlp URL.',
      'To remove a configured exporter, take it out of the config.',
    );
  const { removeUrl } = await import('../../../../pipelines/export/to-url.js');
  const removed = await removeUrl(ask, otlp === true ? undefined : otlp, currentHost());
  if (json) printJson({ removed });
  else print(plain(`Removed ${removed}. An export to it would send every run again.`));
}

export function exportRuns(options: ExportOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    if (options.remove) return remove(ask, options);
    const reports = await withProgress('Exporting', ({ signal }) => send(ask, options, signal as AbortSignal));
    if (reports.some((report) => report.error !== null)) process.exitCode ||= 1;
    if (options.json) printJson(reports);
    for (const report of reports) {
      const { exporter, runs, events, error } = report;
      const sent = events ?? runs;
      if (!options.json && (sent > 0 || error === null))
        print(
          plain(sent > 0 ? `Sent ${plural(sent, unitOf(report))} to ${exporter}.` : `Nothing is due for ${exporter}.`),
        );
      printNotes(report);
      if (error !== null && sent === 0 && options.otlp !== undefined)
        note(`If the URL is wrong, \`sri export --otlp ${exporter} --remove\` removes it.`);
    }
  });
}
