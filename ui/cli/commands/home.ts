import { shortRunId } from '../../../core/model/short-ids.js';
import type { AnswerOf, Ask } from '../../../pipelines/operations.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { searchWords } from '../render/scan-report.js';
import { attentionTable, runTable } from '../render/run-table.js';
import { countWords } from '../render/words.js';
import { color, hasPerson, print, printJson } from '../terminal.js';
import { scanAndExport } from './scan.js';

const SHOWN = 10;

/** Bare `sri`: scans, then prints what needs attention and the latest runs. `npm start` goes on to the web app. */
export async function home(options: GlobalOptions): Promise<void> {
  const browse = process.env.npm_lifecycle_event === 'start' && hasPerson(options);
  const interrupted = await withBackend(options, async (ask) => {
    const report = await scanAndExport(ask);
    if (!report.interrupted) await summarize(ask, report, options);
    return report.interrupted;
  });
  if (browse && !interrupted) await (await import('../service/browse.js')).browseUntilStopped(options);
}

async function summarize(ask: Ask, report: AnswerOf<'scan'>, options: GlobalOptions): Promise<void> {
  const [verdicts, attention, latest] = await Promise.all([
    ask('verdicts', {}),
    ask('attention', {}),
    ask('runs', { limit: SHOWN }),
  ]);
  if (options.json) return printJson({ verdicts, attention, latest, searched: report.searched });
  const example = attention[0]?.latest_run ?? latest[0]?.id;
  if (example === undefined) return print(...searchWords(report));
  const more =
    attention.length > SHOWN
      ? [color.dim(`and ${attention.length - SHOWN} more: sri runs --verdict failed,needs_review`)]
      : [];
  print(
    `${countWords(verdicts)}.`,
    '',
    ...(attention.length > 0
      ? [color.bold('Needs attention'), attentionTable(attention.slice(0, SHOWN)), ...more]
      : ['Nothing needs attention.']),
    '',
    color.bold('Latest'),
    runTable(latest),
    '',
    color.dim(`Next: sri ui · sri show ${shortRunId(example)} · sri runs · sri skills · sri --help`),
  );
}
