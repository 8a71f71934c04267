// Reads a result from the summary lines of test runners, linters and compilers, for when a pipe hides the exit code.
import type { FactOf, Step } from '../model/facts.js';
import type { CommandPurpose } from '../model/vocabulary.js';

export type Summary = NonNullable<FactOf<'tool.completed'>['summaries']>[number];

/** Characters read at each end of a long output. */
const WINDOW = 16_000;
const MAX_LINE = 300;
// oxlint-disable-next-line no-control-regex
const COLOUR = /\u001b\[[\d;]{0,20}[A-Za-z]/g;
/** Task runners put the task's name before each line: `[test] `, `web:test: `. */
const TASK_PREFIX = /^(?:\[[\w:@/.-]{1,60}\]|[\w@/.-]{1,60}:[\w:-]{1,40}:) +/;

/** A count that is not zero. */
const SOME = '[1-9]\\d*';

const lineOf = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})`);

/** A line is tried as a failure first, so a pattern for a pass need not rule failures out. */
const RUNNERS: readonly { purpose: CommandPurpose; failed: RegExp; passed: RegExp }[] = [
  {
    purpose: 'test',
    failed: lineOf(
      `(?:Tests?|Test Suites|Test Files):? .*\\b${SOME} failed`, // jest, vitest
      `Errors +${SOME} errors?$`, // vitest
      `${SOME} (?:failing|fail|failed)$`, // mocha, bun, playwright
      `[#ℹ] fail ${SOME}$`, // node:test
      `(?:=+ )?(?:\\d+ \\w+, )*${SOME} (?:failed|errors?)(?:, \\d+ \\w+)* in [\\d.]+ ?s`, // pytest
      'FAILED (?:\\((?:failures|errors)=|\\S+\\.py::|\\| )', // unittest, pytest, deno
      'FAIL(?:$|\\s+\\S+\\s+(?:[\\d.]+s$|\\[(?:build|setup) failed))|--- FAIL\\b', // go
      `test result: FAILED|error: test failed|Summary \\[.*\\b${SOME} failed`, // cargo, nextest
      `\\d+ (?:examples?|tests?|runs?|specs?), .*\\b${SOME} (?:failures?|errors?)`, // rspec, minitest, ExUnit, bats
      'FAILURES!$|ERRORS!$', // phpunit
      'Failed! +- Failed:|Test Run Failed', // dotnet
      `Test summary: .*failed: ${SOME}`,
      `Tests run: \\d+, .*(?:Failures|Errors): ${SOME}`, // maven
      `\\d+ tests? completed, ${SOME} failed`, // gradle
      `Executed \\d+ tests?, with ${SOME} failures?|\\d+% tests passed, ${SOME} tests? failed`, // XCTest, ctest
    ),
    passed: lineOf(
      `(?:Tests?|Test Suites|Test Files):? .*\\b${SOME} passed`,
      `${SOME} (?:passing|pass|passed)(?: \\([\\d.]+\\w+\\))?$`,
      `[#ℹ] pass ${SOME}$`,
      `(?:=+ )?${SOME} passed(?:, \\d+ \\w+)* in [\\d.]+ ?s`,
      `ok \\| ${SOME} passed`,
      'ok\\s+\\S+\\s+(?:[\\d.]+s|\\(cached\\))(?!.*no tests to run)|PASS$',
      `test result: ok\\. ${SOME} passed|Summary \\[.*\\b${SOME} passed`,
      `${SOME} (?:examples?|tests?|runs?|specs?), (?:\\d+ assertions, )?0 failures`,
      `OK \\(${SOME} tests?, `,
      'Passed! +- Failed:|Test Run Successful|Test summary: .*failed: 0',
      `Tests run: ${SOME}, Failures: 0`,
      `Executed ${SOME} tests?, with 0 failures|100% tests passed`,
    ),
  },
  {
    purpose: 'lint',
    failed: lineOf(
      `✖ \\d+ problems? \\(${SOME} errors?`, // eslint, stylelint
      `Found ${SOME} errors?\\.$|Found \\d+ errors? \\(\\d+ fixed, ${SOME} remaining`, // ruff, biome
      `Found \\d+ warnings? and ${SOME} errors?`, // oxlint
      `${SOME} issues?:$`, // golangci-lint
      `\\d+ files? inspected, ${SOME} offenses? detected(?!.*corrected)`, // rubocop
      `Code style issues found|${SOME} files? would be reformatted`, // prettier, black
    ),
    passed: lineOf(
      '✖ \\d+ problems? \\(0 errors|✔ No ESLint warnings or errors',
      'All checks passed!|Found \\d+ errors? \\(\\d+ fixed, 0 remaining',
      'Checked \\d+ files? in \\S+ (?:No fixes applied|Fixed \\d+ files?)',
      'Found \\d+ warnings? and 0 errors',
      '0 issues\\.$',
      '\\d+ files? inspected, no offenses detected',
      'All matched files use Prettier code style',
    ),
  },
  {
    purpose: 'typecheck',
    failed: lineOf(
      '(?:\\S+(?:\\(\\d+,\\d+\\):|:\\d+:\\d+ -) )?error TS\\d+:', // tsc
      `Found ${SOME} errors? in `, // tsc, mypy
      `${SOME} errors?, \\d+ warnings?, \\d+ (?:informations?|notes?)`, // pyright
      `svelte-check found ${SOME} errors?`,
    ),
    passed: lineOf(
      'Found 0 errors\\. Watching|Success: no issues found',
      '0 errors, \\d+ warnings?, \\d+ (?:informations?|notes?)',
      'svelte-check found 0 errors',
    ),
  },
  {
    purpose: 'build',
    failed: lineOf(
      '(?:\\*\\* )?BUILD (?:FAILED|FAILURE)|Build FAILED', // gradle, maven, xcodebuild, dotnet
      'error: could not compile ', // cargo
      'error during build:|Failed to compile|webpack .*compiled with \\d+ errors?', // vite, next, webpack
    ),
    passed: lineOf(
      '(?:\\*\\* )?BUILD (?:SUCCESS|SUCCEEDED)|Build succeeded',
      'Finished .*target\\(s\\) in ',
      '✓ built in |webpack .*compiled successfully',
    ),
  },
];

const ANY_SUMMARY = new RegExp(RUNNERS.flatMap(({ failed, passed }) => [failed.source, passed.source]).join('|'));

/** unittest's `OK` is too common a line to count without the one that leads up to it. */
const UNITTEST_PASS = /^Ran [1-9]\d* tests? in [\d.]+s\s{1,4}OK\b/m;

function linesOf(output: string): string[] {
  const ends =
    output.length <= 2 * WINDOW
      ? output
      : output.slice(0, output.lastIndexOf('\n', WINDOW) + 1) + output.slice(-WINDOW).replace(/^.*/, '');
  return ends
    .replace(COLOUR, '')
    .split(/[\r\n]/)
    .filter((line) => line.length <= MAX_LINE)
    .map((line) => line.trim().replace(TASK_PREFIX, ''));
}

/**
 * What the summary lines in a command's output say, once for each purpose. One failure outweighs any number of passes.
 * Call it only for a command that has a step with a `purpose`: any other merely shows such lines, as `cat` does.
 *
 * @example
 * summariesOf('Tests: 1 failed, 7 passed, 8 total'); // [{ purpose: 'test', passed: false }]
 */
export function summariesOf(output: string): Summary[] {
  const all = linesOf(output);
  const lines = all.filter((line) => ANY_SUMMARY.test(line));
  const unittestPassed = output.includes('Ran ') && UNITTEST_PASS.test(all.join('\n'));
  return RUNNERS.flatMap(({ purpose, failed, passed }): Summary[] => {
    if (lines.some((line) => failed.test(line))) return [{ purpose, passed: false }];
    const passes = lines.some((line) => passed.test(line)) || (purpose === 'test' && unittestPassed);
    return passes ? [{ purpose, passed: true }] : [];
  });
}

/** Whether any step is a test, lint, type check or build. Only such a call gets a `summaryField`. */
export const hasPurpose = (steps: readonly Step[] | undefined): boolean =>
  steps?.some((step) => step.purpose !== undefined) ?? false;

/**
 * The `summaries` field of a call's result, which is left out where there are none. The output of a command that has
 * not ended proves no pass, since a failure may still follow.
 */
export function summaryField(output: string, ended = true): { summaries?: Summary[] } {
  const summaries = summariesOf(output).filter(({ passed }) => ended || !passed);
  return summaries.length > 0 ? { summaries } : {};
}
