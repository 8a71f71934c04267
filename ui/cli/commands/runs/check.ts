// `sri check`: fails a skill author's CI if finished runs did not pass. Never contacts an agent.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Builder } from 'junit-report-builder';
import type { SkillProblem } from '../../../../core/model/skill.js';
import { UNCHECKED_WORDS } from '../../../../core/model/adherence.js';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { groupBy, plural } from '../../../../core/util/lists.js';
import { type RunStatus, headlineOf, statusOf } from '../../../../core/model/run-status.js';
import type { Run } from '../../../../core/model/run.js';
import { uncheckedWords } from '../../../shared/run-words.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { problemLine } from '../../render/problem-line.js';
import { runTable } from '../../render/run-table.js';
import { STATUS_LOOKS } from '../../render/words.js';
import { color, plain, print, printJson, wrap } from '../../terminal.js';
import { type FilterOptions, filterOf, filterWords } from './runs.js';
import { scanAndExport } from '../collection/scan.js';

/** The statuses that fail, for each value of --fail-on. */
const FAILING = {
  failed: ['failed'],
  needs_review: ['failed', 'incomplete', 'needs_review'],
  unchecked: ['failed', 'incomplete', 'needs_review', 'unchecked'],
} satisfies Record<string, RunStatus[]>;

/** Includes a run that was interrupted before anything could be checked. */
const isUnchecked = ({ verdict, adherence }: Run): boolean =>
  adherence === 'unchecked' && (verdict === 'ok' || verdict === 'incomplete');

interface CheckOptions extends GlobalOptions, FilterOptions {
  failOn: keyof typeof FAILING;
  junit?: string;
  scan: boolean;
  expectations?: string;
}

/** An error in an expectations file of the skill at `path`. */
type FileError = SkillProblem & { skill: string; path: string };

/** A file with an error is not used, so the runs that name it were not checked against it. */
function expectationErrors(runs: readonly Run[]): FileError[] {
  const all = runs.flatMap(({ skill, skill_path, expectation_errors = [] }) =>
    expectation_errors.map(
      (error): FileError => ({
        skill,
        path: skill_path ?? '',
        severity: 'error',
        code: 'expectations_invalid',
        ...error,
      }),
    ),
  );
  const keyOf = ({ path: folder, file, line, message }: FileError): string =>
    `${path.resolve(folder, file)}:${line} ${message}`;
  return [...new Map(all.map((error) => [keyOf(error), error])).values()];
}

async function writeJunit(
  file: string,
  runs: readonly Run[],
  failing: readonly Run[],
  errors: readonly FileError[],
  noMatch: string,
): Promise<void> {
  const report = (createRequire(import.meta.url)('junit-report-builder') as Builder).newBuilder();
  const suite = report.testSuite().name('sri check');
  for (const run of runs) {
    const test = suite
      .testCase()
      .className(`${run.agent}.${run.skill}`)
      .name(run.id)
      .time((run.duration_ms ?? 0) / 1000);
    const findings = `${headlineOf(run)}: ${run.findings.map((each) => each.message).join(' ')}`;
    if (failing.includes(run)) test.failure(run.verdict === 'ok' ? uncheckedWords(run) : findings, statusOf(run));
    else if (isUnchecked(run)) test.skipped().standardOutput(uncheckedWords(run));
  }
  for (const { skill, file: name, line, message } of errors)
    suite
      .testCase()
      .className(skill)
      .name(`${name}:${line ?? 1}`)
      .failure(message);
  if (runs.length === 0) suite.testCase().className('sri').name('a run matches').failure(noMatch);
  try {
    report.writeTo(file);
  } catch (error) {
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`);
  }
}

function uncheckedLines(runs: readonly Run[], failOn: CheckOptions['failOn']): string[] {
  if (runs.length === 0) return [];
  const advice = failOn === 'unchecked' ? '' : ' `--fail-on unchecked` fails on such runs.';
  const reasons = [...groupBy(runs, (run) => run.unchecked_reason)].flatMap(([reason, own]) =>
    reason ? wrap(`${plural(own.length, 'run')}: ${UNCHECKED_WORDS[reason]}`, '  ') : [],
  );
  return [`${STATUS_LOOKS.unchecked.mark} ${plural(runs.length, 'run')} could not be checked.${advice}`, ...reasons];
}

export async function checkRuns(options: CheckOptions): Promise<void> {
  if (options.expectations !== undefined)
    return (await import('./try-expectations.js')).tryExpectations(options.expectations, options);
  return withBackend(options, async (ask) => {
    if (options.scan && (await scanAndExport(ask)).interrupted) return;
    const filter = filterOf(options);
    const matching = await ask('runs', filter);
    const runs = matching.filter((run) => run.outcome.reported !== 'open');
    const open = matching.length - runs.length;
    const failing = runs.filter((run) => FAILING[options.failOn].some((status) => status === statusOf(run)));
    const unchecked = runs.filter(isUnchecked);
    const errors = expectationErrors(runs);
    const passed = runs.length > 0 && failing.length + errors.length === 0;
    const noMatch = `No finished run matches${filterWords(filter) && ` ${filterWords(filter)}`}.`;
    if (options.junit !== undefined) await writeJunit(options.junit, runs, failing, errors, noMatch);
    if (!passed) process.exitCode = 1;
    if (options.json)
      return printJson({
        passed,
        fail_on: options.failOn,
        runs: runs.length,
        open,
        unchecked: unchecked.length,
        falling_short: failing,
        expectation_errors: errors,
      });

    const openNote = open > 0 ? ` ${plural(open, 'run')} still open and not checked.` : '';
    const checked = runs.length - unchecked.length;
    const lines = uncheckedLines(unchecked, options.failOn);
    for (const error of errors) print(problemLine(error, error.path));
    if (runs.length === 0)
      print(`${color.red('✗')} ${plain(noMatch)}${openNote} \`sri skills why NAME\` tells why a skill does not fire.`);
    else if (failing.length > 0)
      print(
        runTable(failing),
        '',
        ...lines,
        `${color.red('✗')} ${failing.length} of ${plural(runs.length, 'run')} fell short.${openNote} \`sri show RUN\` has the evidence.`,
      );
    else if (errors.length > 0)
      print(`${color.red('✗')} Fix ${plain(errors[0]?.file ?? '')}: no run was checked against it.${openNote}`);
    else if (checked === 0) print(...lines, `No run was checked.${openNote}`);
    else
      print(
        `${color.green('✓')} ${plural(checked, 'run')} checked: none ${options.failOn === 'failed' ? 'failed' : 'falls short'}.${openNote}`,
        ...lines,
      );
  });
}
