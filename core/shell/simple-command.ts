// Simulates one simple command without running it: expands it, records its steps and applies its effect on the shell.
import type { Assignment, Command } from 'unbash';
import { BUILTINS, forgetVariables } from './builtins.js';
import { type Context, copyContext, record, type Walker } from './context.js';
import { type Expander, expandValue, expandWord } from './expand.js';
import {
  afterCommand,
  anyStatus,
  asSuccess,
  either,
  type Flow,
  negated,
  restored,
  type Risk,
  unknownStatus,
} from './flow.js';
import type { Step } from '../model/facts.js';
import { type NestedCommand, printedBy } from './programs/xargs-and-find.js';
import { invoke } from './invocation.js';
import { UNKNOWN } from './operand.js';
import { readRedirects, type Redirects } from './redirects.js';
import { bounded, copyScope, newScope, type Scope, setOptions, setVariable } from './scope.js';
import { isSafeToExpand } from './variable-values.js';

const MAX_ARGUMENTS = 2000;
const MAX_MOVES = 20;
const CHARACTERS_PER_COST = 50;

/** An expander that walks each substitution, and keeps the flow after the last. */
export function expanderAt(before: Flow, context: Context, walker: Walker): Expander & { flow: Flow } {
  const expander = {
    scope: context.scope,
    flow: before,
    substitute(script: Parameters<Expander['substitute']>[0]): void {
      const scope = { ...copyScope(context.scope), errexit: false };
      expander.flow = walker.script(script, expander.flow, { ...context, scope, masked: true, hidden: true });
    },
  };
  return expander;
}

function assign({ name, value, append, index }: Assignment, scope: Scope, expander: Expander): void {
  const values =
    value.type === 'Word'
      ? [expandValue(value, expander)]
      : value.elements.slice(0, MAX_ARGUMENTS).flatMap((element) => expandWord(element, expander));
  setVariable(scope, name, append || index ? [UNKNOWN] : values);
}

function riskOf([name, first = '']: readonly string[]): Risk {
  if (name === 'true' || name === ':') return 'never';
  if (name === 'echo' || name === 'printf' || name === 'pwd') return 'unlikely';
  if (name === 'chmod') return /^([ugoa]*\+x|7[0-7]{2})$/.test(first) ? 'unlikely' : 'real';
  if (name === 'mkdir') return /^(-v?pv?|--parents)$/.test(first) ? 'unlikely' : 'real';
  return (name === 'source' || name === '.') && first.endsWith('/bin/activate') ? 'unlikely' : 'real';
}

/** The status that `exit` or `return` gives. */
function statusOf(node: Command, code: string | undefined, before: Flow, scope: Scope): Flow {
  const typed = node.args[0]?.text.replace(/["{}]/g, '');
  if (typed === undefined || typed === '$?') return before;
  const kept = typed.startsWith('$') ? scope.variables.get(typed.slice(1))?.status : undefined;
  if (kept) return restored(before, kept.flow, kept.keeper);
  // A variable may have been set on some paths only, so just a literal counts.
  if (typed !== code || !/^\d{1,9}$/.test(code)) return unknownStatus(before);
  return Number(code) % 256 === 0 ? asSuccess(before) : negated(asSuccess(before));
}

/** Adds to the steps the folders that `cd` has entered on every path to them. */
function withFolders(steps: Step[], before: Flow, { state }: Context): Step[] {
  const succeeded = anyStatus(before)?.succeeded ?? 0n;
  const entered = state.moves.filter(({ bit }) => (succeeded & bit) !== 0n).map(({ folder }) => folder);
  return entered.length === 0 ? steps : steps.map((step) => ({ ...step, entered }));
}

function runNested({ argv, cwd, relays }: NestedCommand, before: Flow, outer: Context, walker: Walker): Flow {
  const { state } = outer;
  state.budget -= argv.length;
  if (state.budget < 0) return unknownStatus(before);
  const first = state.steps.length;
  const context = { ...outer, scope: newScope(cwd), input: undefined, masked: outer.masked || !relays };
  const after = runArgv(argv, before, context, walker);
  if (!relays) return unknownStatus(after);
  for (const { step } of state.steps.slice(first)) step.exit = 'relayed';
  return after;
}

export function runProgram(
  argv: string[],
  io: Redirects,
  before: Flow,
  context: Context,
  walker: Walker,
  env = context.scope,
): Flow {
  const { state, scope, masked } = context;
  const hidden = context.hidden || io.hidden;
  const input = io.input ?? context.input;
  const body = state.functions.get(argv[0] ?? '');
  const variable = (name: string): string | undefined =>
    env.variables.get(name)?.values.find((value) => value.split(':').every((part) => isSafeToExpand(name, part)));
  const environment = { cwd: scope.cwd, hidden, input, variable, written: state.written };
  const invocation = body ? { steps: [] } : invoke(argv, environment);
  const { steps, shell, nested } = invocation;
  const last = steps.at(-1);
  if (last && !shell && !nested) {
    state.printed = io.hidden ? undefined : printedBy(argv, input?.text);
    if (argv.length === 1 && argv[0] === 'cat' && io.writes[0] && input?.text)
      (state.written ??= new Map()).set(io.writes[0], input.text);
    // Reading inline code is work too, and a loop may repeat it.
    const code = last.inline_code ? input?.text || argv.join('') : state.written?.get(last.script ?? '');
    state.budget -= (code?.length ?? 0) / CHARACTERS_PER_COST;
    last.writes = [...(last.writes ?? []), ...io.writes];
    return afterCommand(before, record(state, withFolders(steps, before, context)), riskOf(argv), masked);
  }

  if (io.writes.length > 0) steps.push({ writes: io.writes });
  const started = afterCommand(before, record(state, withFolders(steps, before, context)), 'never', true);
  const inner = copyContext(context);
  inner.hidden = hidden;
  inner.input = input;
  if (nested) return nested.reduce((flow, command) => runNested(command, flow, inner, walker), started);
  if (shell?.powerShell) return walker.powerShell(shell.line, started, { ...inner, scope: newScope(shell.cwd) });
  if (shell) {
    inner.scope = newScope(shell.cwd);
    inner.scope.variables = new Map(env.variables);
    inner.scope.positional = bounded(shell.positional);
    setOptions(inner.scope, shell.options);
    inner.tested = false;
    if (shell.fed) inner.input = undefined;
    return walker.script(shell.line, started, inner);
  }
  const { positional } = scope;
  scope.positional = bounded(argv.slice(1));
  const after = body ? walker.call(body, started, inner) : started;
  scope.positional = positional;
  return after;
}

/** Runs arguments that no shell expanded. */
export const runArgv = (argv: readonly string[], before: Flow, context: Context, walker: Walker): Flow =>
  runProgram(argv.slice(0, MAX_ARGUMENTS), { writes: [], hidden: false }, before, context, walker);

export function runCommand(node: Command, before: Flow, context: Context, walker: Walker): Flow {
  const { state, scope, masked } = context;
  const expander = expanderAt(before, context, walker);
  const argv = node.name ? expandWord(node.name, expander) : [];
  for (const argument of node.args) {
    if (argv.length > MAX_ARGUMENTS) break;
    if (argument.type === 'Word') argv.push(...expandWord(argument, expander));
    else assign(argument, scope, expander);
  }
  const assignments = node.prefix.filter((part) => part.type === 'Assignment');
  const env = node.name && assignments.length > 0 ? copyScope(scope) : scope;
  for (const assignment of assignments) assign(assignment, env, expander);
  const io = readRedirects(node.redirects, expander);
  const { flow } = expander;
  state.budget -= argv.length;
  if (argv[0] === 'builtin' || (argv[0] === 'command' && argv[1] === 'cd')) argv.shift();
  const [name, ...args] = argv;

  if (name === 'exit' || name === 'return' || name === 'break' || name === 'continue') {
    const target = name === 'exit' ? context.exits : name === 'return' ? context.returns : context.breaks;
    if (!target) return unknownStatus(flow);
    target.flow = either(target.flow, statusOf(node, args[0], flow, scope));
    return {};
  }

  const builtin = BUILTINS.get(name?.toLowerCase() ?? '');
  if (name === undefined || builtin || (name === 'exec' && args.length === 0)) {
    builtin?.(scope, args);
    if (name === 'trap' && /\bexit\b/.test(args[0] ?? '')) state.unproven = true;
    const bit = record(state, withFolders(io.writes.length > 0 ? [{ writes: io.writes }] : [], flow, context));
    // A `cd` is taken to succeed. Only the output can tell that it did not, and then what depends on it never ran.
    const moves = /^(cd|pushd)$/.test(name ?? '');
    if (moves && scope.cwd !== undefined && state.moves.length < MAX_MOVES)
      state.moves.push({ folder: scope.cwd, bit });
    for (const { name: variable, value } of name === undefined ? assignments : []) {
      if (value.type === 'Word' && /^"?\$\?"?$/.test(value.text)) {
        setVariable(scope, variable, [UNKNOWN], { flow: before, keeper: bit });
      }
    }
    // A bare assignment has the status of its last substitution.
    if (name === undefined && flow !== before && flow.failed) return afterCommand(flow, bit, 'real', true);
    return afterCommand(flow, bit, moves || io.writes.length > 0 ? 'unlikely' : 'never', masked);
  }

  if (name === 'read') forgetVariables(scope, args);
  const after = runProgram(argv, io, flow, context, walker, env);
  if (name !== 'exec') return after;
  context.exits.flow = either(context.exits.flow, after);
  return {};
}
