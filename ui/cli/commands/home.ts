// `sri` with no command: scans, then prints what needs attention and the latest runs.
import { shortRunId } from '../../../core/model/short-ids.js';
import type { AnswerOf, Client } from '../../../pipelines/operations/index.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { searchWords } from '../render/scan-report.js';
import { allClearWords, attentionTable, runTable } from '../render/run-table.js';
import { countWords } from '../render/words.js';
import { color, isInteractive, print, printJson } from '../terminal.js';
import { scanAndExport } from './collection/scan.js';

const SHOWN = 10;

/** Under `npm start`, also opens the web app. */
export async function home(options: GlobalOptions): Promise<void> {
  const browse = process.env.npm_lifecycle_event === 'start' && isInteractive(options);
  const interrupted = await withBackend(options, async (ask) => {
    const report = await scanAndExport(ask);
    if (!report.interrupted) await summarize(ask, report, options);
    return report.interrupted;
  });
  if (browse && !interrupted) await (await import('../service/browse.js')).browseUntilStopped(options);
}

async function summarize(ask: Client, report: AnswerOf<'scan'>, options: GlobalOptions): Promise<void> {
  const [totals, attention, latest] = await Promise.all([
    ask('totals', {}),
    ask('attention', {}),
    ask('runs', { limit: SHOWN }),
  ]);
  if (options.json) return printJson({ ...totals, attention, latest, searched: report.searched });
  const example = attention[0]?.latest_run ?? latest[0]?.id;
  if (example === undefined) return print(...searchWords(report));
  const more =
    attention.length > SHOWN
      ? [color.dim(`and ${attention.length - SHOWN} more: sri overview --limit ${attention.length}`)]
      : [];
  print(
    `${countWords(totals)}.`,
    '',
    ...(attention.length > 0
      ? [color.bold('Needs attention'), attentionTable(attention.slice(0, SHOWN)), ...more]
      : [allClearWords(totals)]),
    '',
    color.bold('Latest'),
    runTable(latest),
    '',
    color.dim(`Next: sri ui · sri show ${shortRunId(example)} · sri runs · sri skills · sri --help`),
  );
}
