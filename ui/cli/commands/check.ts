// A gate for skill authors' CI. It judges finished runs, and never touches a live agent.
import { createRequire } from 'node:module';
import type { Builder } from 'junit-report-builder';
import { UserError, causeOf } from '../../../core/util/errors.js';
import { plural } from '../../../core/util/lists.js';
import type { Run } from '../../../core/model/run.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { runTable } from '../render/run-table.js';
import { verdictWords } from '../render/words.js';
import { color, plain, print, printJson } from '../terminal.js';
import { type FilterOptions, filterOf, filterWords } from './runs/runs.js';
import { scanAndExport } from './scan.js';

interface CheckOptions extends GlobalOptions, FilterOptions {
  failOn: 'failed' | 'needs_review';
  junit?: string;
  scan: boolean;
}

async function writeJunit(file: string, runs: readonly Run[], short: readonly Run[], noMatch: string): Promise<void> {
  const report = (createRequire(import.meta.url)('junit-report-builder') as Builder).newBuilder();
  const suite = report.testSuite().name('sri check');
  for (const run of runs) {
    const test = suite
      .testCase()
      .className(`${run.agent}.${run.skill}`)
      .name(run.id)
      .time((run.duration_ms ?? 0) / 1000);
    if (short.includes(run))
      test.failure(`${verdictWords(run)}: ${run.findings.map((each) => each.message).join(' ')}`, run.verdict);
  }
  if (runs.length === 0) suite.testCase().className('sri').name('a run matches').failure(noMatch);
  try {
    report.writeTo(file);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}

export function checkRuns(options: CheckOptions): Promise<void> {
  return withBackend(options, async (ask) => {
    if (options.scan && (await scanAndExport(ask)).interrupted) return;
    const filter = filterOf(options);
    const matching = await ask('runs', filter);
    const runs = matching.filter((run) => run.outcome.reported !== 'open');
    const open = matching.length - runs.length;
    const short = runs.filter((run) => (options.failOn === 'failed' ? run.verdict === 'failed' : run.verdict !== 'ok'));
    const passed = runs.length > 0 && short.length === 0;
    const noMatch = `No finished run matches${filterWords(filter) && ` ${filterWords(filter)}`}.`;
    if (options.junit !== undefined) await writeJunit(options.junit, runs, short, noMatch);
    if (!passed) process.exitCode = 1;
    if (options.json)
      return printJson({ passed, fail_on: options.failOn, runs: runs.length, open, falling_short: short });

    const aside = open > 0 ? ` ${plural(open, 'run')} still open and not judged.` : '';
    if (runs.length === 0)
      print(`${color.red('✗')} ${plain(noMatch)}${aside} \`sri skills why NAME\` tells why a skill does not fire.`);
    else if (passed)
      print(
        `${color.green('✓')} ${plural(runs.length, 'run')} checked: none ${options.failOn === 'failed' ? 'failed' : 'falls short'}.${aside}`,
      );
    else
      print(
        runTable(short),
        '',
        `${color.red('✗')} ${short.length} of ${plural(runs.length, 'run')} fell short.${aside} \`sri show RUN\` has the evidence.`,
      );
  });
}
