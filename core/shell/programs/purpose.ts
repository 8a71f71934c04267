// Tells whether a command tests, lints, checks types or builds, from its words before they are hashed.
import type { CommandPurpose } from '../../model/vocabulary.js';
import { leadingOptions, setOf, setsOf, splitArguments, tableOf, valueOf } from '../options.js';
import { GLOBAL_OPTIONS } from './known-programs.js';
import { combined, purposeOfTask } from './task-names.js';

type Purpose = CommandPurpose | undefined;
type Rule = (args: readonly string[], program: string) => Purpose;

/** Task runners may name each other, so the rules' work is bounded by the length of the command. */
const MAX_WORDS = 100;

/** By `program`, or by `program/subcommand`, which comes first. `none` excepts a subcommand. */
const KNOWN = tableOf<CommandPurpose | 'none'>({
  [`pytest py.test unittest nose2 doctest behave jest vitest mocha ava tap jasmine karma rspec cucumber phpunit pest bats
    ctest gotestsum ginkgo prove busted go/test cargo/test cargo/t cargo/nextest cargo/tarpaulin cargo/llvm-cov deno/test
    bun/test dotnet/test swift/test dart/test flutter/test zig/test playwright/test cypress/run ng/test hatch/test
    rye/test stack/test cabal/test lein/test meson/test bazel/test forge/test terraform/test tofu/test helm/test
    react-scripts/test manage.py/test django-admin/test artisan/test rails/test rails/spec`]: 'test',
  [`eslint oxlint stylelint tslint xo standard markdownlint markdownlint-cli2 flake8 pylint pyflakes pycodestyle bandit
    ruff rubocop standardrb shellcheck hadolint yamllint actionlint staticcheck revive golint swiftlint ktlint detekt
    phpcs tflint clang-tidy cppcheck ansible-lint golangci-lint/run go/vet cargo/clippy deno/lint biome/lint biome/check
    biome/ci next/lint ng/lint helm/lint buf/lint sqlfluff/lint dart/analyze flutter/analyze mix/credo
    terraform/validate tofu/validate`]: 'lint',
  [`tsc tsgo vue-tsc svelte-check mypy pyright basedpyright pytype phpstan psalm ty/check pyre/check pyrefly/check
    flow/check srb/tc cargo/check cargo/c deno/check astro/check nuxi/typecheck mix/dialyzer`]: 'typecheck',
  [`webpack rollup tsup esbuild msbuild javac rustc gcc g++ clang clang++ sphinx-build go/build cargo/build cargo/b
    dotnet/build swift/build zig/build flutter/build deno/compile bun/build vite/build next/build nuxt/build astro/build
    ng/build parcel/build react-scripts/build docker/build podman/build uv/build poetry/build hatch/build pdm/build
    bazel/build stack/build cabal/build forge/build mkdocs/build meson/compile`]: 'build',
  'pre-commit/run prek/run lefthook/run': 'check',
  'ruff/format ruff/clean ruff/rule ruff/version vitest/list vitest/init vitest/bench': 'none',
});

/** A formatter lints where it is told to report instead of rewriting. */
const FORMATTERS = setOf(`prettier black isort rustfmt gofmt gofumpt goimports shfmt clang-format ruff/format cargo/fmt
  deno/fmt dotnet/format mix/format terraform/fmt tofu/fmt`);
const REPORTS = /^(--?check(-only|-formatted)?|--diff|--list-different|--dry-run|--verify-no-changes|-l|-d)$/;
const REWRITES = /^(-w|--write)$/;
/** With one of these, the program does none of its work. */
const IDLE =
  /^(--(help|version|init|collect-only|co|list|list-?[tT]ests|show-?[cC]onfig|print-config|no-run)|-h|-list)$/;

/** Options of task runners that take a value, beside those in `GLOBAL_OPTIONS`. */
const TASK_OPTIONS = setsOf({
  'make just task rake mage ninja invoke inv poe': '-C -f -d -t -o --directory --file --justfile --dir --taskfile',
  'turbo lerna moon': '-F --filter --scope --cwd --concurrency',
  'mvn mvnw gradle gradlew sbt': '-f -p -pl -P -s -x --exclude-task --tests --project-dir',
});

const operandsOf = (program: string, args: readonly string[]): string[] =>
  leadingOptions(args, GLOBAL_OPTIONS.get(program)).operands;

/** Every operand is a task. What follows `--` is passed on to them. */
function tasksOf(program: string, args: readonly string[]): string[] {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return splitArguments(own, TASK_OPTIONS.get(program)).operands.filter((word) => !/=|^\d+$/.test(word));
}

const severalTasks: Rule = (args, program) => combined(tasksOf(program, args).map(purposeOfTask));

/** The first operand is the task, perhaps after `run`. It may also be a program that the project has installed. */
function oneTask(args: readonly string[], program: string): Purpose {
  const [first = '', ...rest] = operandsOf(program, args);
  if (first === 'workspace') return oneTask(rest.slice(1), program);
  if (/^(workspaces|foreach|recursive)$/.test(first)) return oneTask(rest, program);
  const runs = /^(run|run-script|r|task)$/.test(first);
  const [task = '', ...passed] = runs ? operandsOf(program, rest) : [first, ...rest];
  if (!runs && task === 't') return 'test';
  // `npm ci` installs, and npm runs no other script than `test` without `run`.
  if (!runs && (program === 'npm' ? task !== 'test' : task === 'ci' && program !== 'mise')) return undefined;
  return purposeOf(task, passed) ?? (FORMATTERS.has(task) || KNOWN.has(task) ? undefined : purposeOfTask(task));
}

function make(args: readonly string[], program: string): Purpose {
  if (args.includes('-n') || args.includes('--dry-run')) return undefined;
  return tasksOf(program, args).every((task) => task === 'all') ? 'build' : severalTasks(args, program);
}

/** Maven's later phases and Gradle's `build` run the tests too, unless they are told not to. */
function jvmBuild(args: readonly string[], program: string): Purpose {
  const skipsTests = /-DskipTests|-Dmaven\.test\.skip|(-x|--exclude-task) test\b/.test(args.join(' '));
  const whole = skipsTests ? 'build' : 'check';
  const purposes = tasksOf(program, args).map((task) =>
    /(^|:)(build|package|install|verify)$/.test(task) ? whole : purposeOfTask(task),
  );
  return combined(purposes);
}

function nx(args: readonly string[]): Purpose {
  const split = splitArguments(args, setOf('-t --target --targets -p --projects --base --head'));
  const [first = '', second = '', ...more] = split.operands;
  const targets = valueOf(split, '-t', '--target', '--targets');
  if (targets !== undefined) return combined([...targets.split(','), second, ...more].map(purposeOfTask));
  return purposeOfTask(first === 'run' ? (second.split(':')[1] ?? second) : first);
}

/** Without a choice of environments, tox and nox run them all, and those are tests above all. */
function environments(args: readonly string[]): Purpose {
  const chosen = valueOf(splitArguments(args, setOf('-e -s --session')), '-e', '-s', '--session') ?? '';
  return combined(chosen.split(',').map((name) => purposeOfTask(name) ?? (/^(py|$)/.test(name) ? 'test' : undefined)));
}

function node(args: readonly string[]): Purpose {
  const split = leadingOptions(args, setOf('--run -r --require --import --loader --test-reporter --test-name-pattern'));
  return split.options.has('--test') ? 'test' : purposeOfTask(valueOf(split, '--run') ?? '');
}

const RULES = tableOf<Rule>({
  'npm pnpm yarn bun mise composer mix pixi': oneTask,
  deno: (args, program) => (args[0] === 'task' ? oneTask(args, program) : undefined),
  'just task rake mage invoke inv poe turbo lerna moon gulp grunt sbt run-s run-p npm-run-all': severalTasks,
  'make gmake ninja': make,
  'mvn mvnw gradle gradlew': jvmBuild,
  nx,
  'tox nox': environments,
  'node tsx': node,
  tsc: (args) => (args.some((each) => /^(-b|--build)$/.test(each)) && !args.includes('--noEmit') ? 'build' : undefined),
  cmake: (args) => (args.includes('--build') ? 'build' : undefined),
  xcodebuild: (args) => (args.includes('test') ? 'test' : args.includes('build') ? 'build' : undefined),
  coverage: (args) =>
    args[0] === 'run' && args.some((each) => /^(pytest|unittest|test)$/.test(each)) ? 'test' : undefined,
  php: ([file = '', ...args]) => purposeOf(file.slice(file.lastIndexOf('/') + 1), args),
});

/**
 * What a program does with these arguments. Launchers such as `npx` are not seen through: `parseCommand` does that,
 * and gives each step its `purpose`.
 */
export function purposeOf(program: string, args: readonly string[]): Purpose {
  // Rust's `+nightly` stands before the subcommand.
  const command = `${program}/${operandsOf(program, args[0]?.startsWith('+') ? args.slice(1) : args)[0]}`;
  if (FORMATTERS.has(program) || FORMATTERS.has(command)) {
    const reports = args.some((each) => REPORTS.test(each) && (program !== 'black' || each !== '-l'));
    return reports && !args.some((each) => REWRITES.test(each)) ? 'lint' : undefined;
  }
  const rule = args.length <= MAX_WORDS ? RULES.get(program) : undefined;
  const purpose = KNOWN.get(command) ?? rule?.(args, program) ?? KNOWN.get(program);
  return purpose === undefined || purpose === 'none' || args.some((each) => IDLE.test(each)) ? undefined : purpose;
}
