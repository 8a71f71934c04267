// `sri` with no command: scans, then prints what needs attention and the latest runs.
import { isDeepStrictEqual } from 'node:util';
import { shortRunId } from '../../../core/model/short-ids.js';
import { currentHost } from '../../../core/plugin/host.js';
import type { AnswerOf, Client } from '../../../pipelines/operations/index.js';
import type { Runtime } from '../../../pipelines/runtime/runtime.js';
import { withBackend } from '../backend.js';
import { type Invocation, keepAnswer, lastAnswer } from '../last-answer.js';
import type { GlobalOptions } from '../options.js';
import { clearProgress } from '../progress.js';
import { searchWords } from '../render/scan-report.js';
import { allClearWords, attentionTable, runTable } from '../render/run-table.js';
import { countWords } from '../render/words.js';
import { color, isInteractive, note, print, printJson, terminalLog } from '../terminal.js';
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
  const answered = await answer(options);
  if (browse && answered) await (await import('../service/browse.js')).browseUntilStopped(options);
}

/** Resolves to false if the scan was interrupted. */
async function answer(options: GlobalOptions): Promise<boolean> {
  const invocation = { host: currentHost(), cwd: process.cwd(), config: options.config };
  const last = options.json ? undefined : (lastAnswer(invocation) as Summary | undefined);
  if (last) {
    print(...summaryLines(last));
    return true;
  }
  return withBackend(options, async (ask, runtime) => {
    const summary = await scanAndSummarize(ask, options);
    // A repeat has to give a warning again, and to say where it looked if it found nothing.
    if (runtime && summary?.latest.length && !options.json && !terminalLog.hasWarned)
      // Failing to keep it, as on a full disk, only costs the next command a scan.
      await keep(summary, runtime, invocation).catch(() => undefined);
    return summary !== undefined;
  });
}

async function keep(summary: Summary, runtime: Runtime, invocation: Invocation): Promise<void> {
  const { scanInputs } = await import('../../../pipelines/ingest/scan-inputs.js');
  const inputs = await scanInputs(runtime, invocation.cwd);
  if (inputs) keepAnswer(summary, inputs, invocation, performance.timeOrigin);
}

/** Resolves to undefined if the scan was interrupted. */
async function scanAndSummarize(ask: Client, { json }: GlobalOptions): Promise<Summary | undefined> {
  let shown: Summary | undefined;
  const showEarly = async (): Promise<void> => {
    const early = shown ? undefined : await summaryOf(ask);
    if (shown || !early?.latest.length) return;
    clearProgress();
    print(...summaryLines((shown = early)));
    note('\nStill reading the sessions that show no skill. Ctrl-C loses nothing: the next scan goes on from there.');
  };
  const report = await scanAndExport(ask, json ? undefined : showEarly);
  if (report.interrupted) return undefined;
  const summary = await summaryOf(ask);
  const { totals, attention, latest } = summary;
  if (json) printJson({ ...totals, attention, latest, searched: report.searched });
  else if (latest.length === 0) print(...searchWords(report));
  else if (!shown) print(...summaryLines(summary));
  else if (isDeepStrictEqual(summaryLines(shown), summaryLines(summary))) note('All sessions are read.');
  else print('', 'The rest of the sessions changed the answer:', '', ...summaryLines(summary));
  return summary;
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
