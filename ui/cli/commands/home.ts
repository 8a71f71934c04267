// `sri` with no command: scans, then prints what needs attention and the latest runs.
import { isDeepStrictEqual } from 'node:util';
import { shortRunId } from '../../../core/model/short-ids.js';
import type { AnswerOf, Client } from '../../../pipelines/operations/index.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { clearProgress } from '../progress.js';
import { searchWords } from '../render/scan-report.js';
import { allClearWords, attentionTable, runTable } from '../render/run-table.js';
import { countWords } from '../render/words.js';
import { color, isInteractive, note, print, printJson } from '../terminal.js';
import { scanAndExport } from './collection/scan.js';

const SHOWN = 10;

interface Summary {
  totals: AnswerOf<'totals'>;
  attention: AnswerOf<'attention'>;
  latest: AnswerOf<'runs'>;
}

/** Under `npm start`, also opens the web app. */
export async function home(options: GlobalOptions): Promise<void> {
  const browse = process.env.npm_lifecycle_event === 'start' && isInteractive(options);
  const interrupted = await withBackend(options, (ask) => scanAndSummarize(ask, options));
  if (browse && !interrupted) await (await import('../service/browse.js')).browseUntilStopped(options);
}

/** Resolves to whether the scan was interrupted. */
async function scanAndSummarize(ask: Client, { json }: GlobalOptions): Promise<boolean> {
  let shown: Summary | undefined;
  const showEarly = async (): Promise<void> => {
    const early = await summaryOf(ask);
    if (early.latest.length === 0) return;
    clearProgress();
    print(...summaryLines((shown = early)));
    note('\nStill reading the sessions that show no skill. Ctrl-C loses nothing: the next scan goes on from there.');
  };
  const report = await scanAndExport(ask, json ? undefined : showEarly);
  if (report.interrupted) return true;
  const summary = await summaryOf(ask);
  const { totals, attention, latest } = summary;
  if (json) printJson({ ...totals, attention, latest, searched: report.searched });
  else if (latest.length === 0) print(...searchWords(report));
  else if (!shown) print(...summaryLines(summary));
  else if (isDeepStrictEqual(summaryLines(shown), summaryLines(summary))) note('All sessions are read.');
  else print('', 'The rest of the sessions changed the answer:', '', ...summaryLines(summary));
  return false;
}

async function summaryOf(ask: Client): Promise<Summary> {
  const [totals, attention, latest] = await Promise.all([
    ask('totals', {}),
    ask('attention', {}),
    ask('runs', { limit: SHOWN }),
  ]);
  return { totals, attention, latest };
}

function summaryLines({ totals, attention, latest }: Summary): string[] {
  const example = attention[0]?.latest_run ?? latest[0]?.id ?? '';
  const more =
    attention.length > SHOWN
      ? [color.dim(`and ${attention.length - SHOWN} more: sri overview --limit ${attention.length}`)]
      : [];
  return [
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
  ];
}
