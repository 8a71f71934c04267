// Parses a command line into steps. Nothing is run, and nothing is looked up on disk.
import type { Step } from '../model/facts.js';
import { isWindowsPath } from '../util/paths.js';
import { collectRawInputs, noteRawInput } from '../util/raw-inputs.js';
import type { Context, ParseState } from './context.js';
import { type Flow, proofOf, START } from './flow.js';
import { runPowerShell } from './powershell/walk.js';
import { newScope } from './scope.js';
import { runArgv } from './simple-command.js';
import { walker } from './walk.js';

const MAX_STEPS = 200;
const MAX_ITEMS = 100;
/** Enough for some 4,000 commands. */
const BUDGET = 100_000;
const UNREAD: Step = { inline_code: true, exit: 'masked' };
/** The parser reads all the rest again for each substitution that is never closed. */
const MAX_UNCLOSED = 50;
const LISTS = ['words', 'flags', 'reads', 'writes', 'uses', 'entered', 'imports'] as const;

function tidy(draft: Step): Step {
  const step: Step = {};
  if (draft.program !== undefined) step.program = draft.program;
  if (draft.script !== undefined) step.script = draft.script;
  for (const key of LISTS) {
    const items = draft[key];
    if (items?.length) step[key] = key === 'words' ? items : [...new Set(items)].slice(0, MAX_ITEMS);
  }
  if (draft.inline_code) step.inline_code = true;
  if (draft.purpose) step.purpose = draft.purpose;
  if (draft.exit) step.exit = draft.exit;
  return step;
}

function priority(step: Step): number {
  if (step.script !== undefined || step.purpose) return 3;
  if (step.writes || step.inline_code || step.exit === undefined) return 2;
  return step.reads || step.words ? 1 : 0;
}

function topSteps(steps: Step[]): Step[] {
  if (steps.length <= MAX_STEPS) return steps;
  const kept = new Set(steps.toSorted((a, b) => priority(b) - priority(a)).slice(0, MAX_STEPS));
  return steps.filter((step) => kept.has(step));
}

function stepsOf(cwd: string | undefined, run: (context: Context) => Flow): Step[] {
  const state: ParseState = {
    steps: [],
    moves: [],
    commands: 0,
    budget: BUDGET,
    unproven: false,
    functions: new Map(),
  };
  const context: Context = {
    state,
    scope: newScope(cwd || undefined),
    exits: { flow: {} },
    depth: 0,
    tested: false,
    masked: false,
    hidden: false,
  };
  try {
    // Only the whole line is noted, since a cached line must give the same result.
    const end = collectRawInputs(undefined, () => run(context));
    const unproven: Step = state.unproven ? { exit: 'masked' } : {};
    return topSteps(state.steps.map(({ step, bit }) => Object.assign(tidy(step), proofOf(end, bit), unproven)));
  } catch {
    // Nesting deep enough overflows the stack.
    return [UNREAD];
  }
}

const RECENT_LINES = 512;
const SHORT_LINE = 1024;
const recent = new Map<string, Step[]>();

function count(line: string, pattern: RegExp): number {
  let found = 0;
  while (pattern.test(line)) found++;
  return found;
}

/** Agents repeat their commands, and each channel reports them again. Callers must not change the steps. */
function cached(shell: Shell | 'argv', cwd: string | undefined, line: string, parse: () => Step[]): Step[] {
  if (line.length > SHORT_LINE) return count(line, /[$<>]\(/g) > count(line, /\)/g) + MAX_UNCLOSED ? [UNREAD] : parse();
  const key = `${shell}\0${cwd ?? ''}\0${line}`;
  if (recent.size >= RECENT_LINES) recent.clear();
  const steps = recent.get(key) ?? parse();
  recent.set(key, steps);
  return steps;
}

/** `powershell-last-exit-code` is PowerShell under a caller that exits with `$LASTEXITCODE` where that is set. */
export type Shell = 'bash' | 'powershell' | 'powershell-last-exit-code';

/** A line that starts with a cmdlet, the call operator or an assignment to `$name`. */
const POWERSHELL_START = /^(?:\(?(?:Get|Set|New|Test|Select|Write|Remove|Copy|Push|Invoke)-[A-Z][a-z]|& |\$[\w:]+ ?=)/;
/** Bash could mean something else by these, so they do not count in a folder of another system. */
const POWERSHELL_HINT = /^(?:gc|type) \S*\\|^[^'\n]*\$env:[A-Z]|^[^'"\n]*[;|] ?(?:Get|Set|Select|Out)-[A-Z]/;

function guessShell(line: string, cwd: string | undefined): Shell {
  const mayBeWindows = !cwd || isWindowsPath(cwd);
  return POWERSHELL_START.test(line) || (mayBeWindows && POWERSHELL_HINT.test(line)) ? 'powershell' : 'bash';
}

/**
 * One step for each simple command, in the order of execution. Never throws: what cannot be followed becomes a step
 * of `inline_code`. The steps are shared between calls, so copy one to change it. Without `shell`, the line is
 * read as bash, unless it is plainly PowerShell.
 *
 * @example
 * parseCommand('cd app && ./sum.sh > log.txt', '/repo');
 * // [{ program: 'sum.sh', script: '/repo/app/sum.sh', writes: ['/repo/app/log.txt'], entered: ['/repo/app'] }]
 */
export function parseCommand(line: string, cwd?: string, shell: Shell = guessShell(line, cwd)): Step[] {
  noteRawInput(line, cwd);
  const run = (context: Context): Flow =>
    shell === 'bash'
      ? walker.script(line.replaceAll('\r\n', '\n'), START, context)
      : runPowerShell(line, START, context, walker, shell === 'powershell-last-exit-code');
  return cached(shell, cwd, line, () => stepsOf(cwd, run));
}

/** Like `parseCommand`, for a command that was started without a shell, such as `['bash', '-lc', 'ls']`. */
export function parseArgv(argv: readonly string[], cwd?: string): Step[] {
  noteRawInput(argv.join(' '), cwd);
  if (argv.length === 0) return [];
  const parse = (): Step[] => stepsOf(cwd, (context) => runArgv(argv, START, context, walker));
  const key = JSON.stringify(argv);
  return key.length > SHORT_LINE ? parse() : cached('argv', cwd, key, parse);
}
