// Simulates one PowerShell command without running it: a cmdlet, a program, a script or a script block.
import type { Step } from '../../model/facts.js';
import { BUILTINS } from '../builtins.js';
import { type Context, record, type Walker } from '../context.js';
import { afterCommand, either, type Flow, unknownStatus } from '../flow.js';
import { toFolder, toPaths, UNKNOWN, withSlashes } from '../operand.js';
import { isOption } from '../options.js';
import type { Redirects } from '../redirects.js';
import { copyScope, newScope, setVariable } from '../scope.js';
import { runProgram } from '../simple-command.js';
import { flagsOf } from '../words-and-flags.js';
import {
  bind,
  cmdletOf,
  FILE_CMDLETS,
  FILTERS,
  LOCATION_CMDLETS,
  PATH_CMDLETS,
  pathsOf,
  processOf,
} from './cmdlets.js';
import { keepExitCode, nextBit } from './status.js';
import { childOf, childrenOf, findAll, type Node } from './syntax.js';
import { evaluate, type Evaluator, NOT_KNOWN, single, type Values } from './values.js';

const MAX_ARGUMENTS = 2000;
const SCRIPT = /\.(?:ps1|bat)$/i;

export interface PowerShellContext extends Context {
  /** Walks the programs that the line starts. */
  walker: Walker;
  /** Calls back into walk.ts. */
  walk(node: Node, before: Flow, context: PowerShellContext): Result;
  /** Walks a block once for each value of a variable. */
  repeat(body: Node, variable: string, values: Values, before: Flow, context: PowerShellContext): Flow;
  functions: Map<string, Node>;
  /** The steps that read a file into each variable. The agent sees the file once the variable is printed. */
  contents: Map<string, Step[]>;
  /** The output of the command before, in a pipeline. */
  piped?: Values;
}

export interface Result {
  flow: Flow;
  output: Values;
}

/** An evaluator that keeps the flow after the last command inside the expressions. */
export function evaluatorAt(before: Flow, context: PowerShellContext): Evaluator & { flow: Flow } {
  const { scope, state } = context;
  const evaluator: Evaluator & { flow: Flow } = {
    scope,
    flow: before,
    run(node, hidden = context.hidden) {
      const { flow, output } = context.walk(node, evaluator.flow, {
        ...context,
        hidden,
        masked: true,
        piped: undefined,
      });
      evaluator.flow = flow;
      return output;
    },
    passOn(name) {
      for (const step of context.hidden ? [] : (context.contents.get(name) ?? []))
        if (step.uses?.length) Object.assign(step, { reads: step.uses, uses: [] });
    },
    accessFile(method, files) {
      const reads = context.hidden ? 'uses' : 'reads';
      const effect = method.startsWith('readall') ? reads : /^(write|append)all/.test(method) ? 'writes' : undefined;
      if (effect === undefined) return;
      const bit = record(state, [{ [effect]: toPaths(files.map(withSlashes), scope.cwd) }]);
      evaluator.flow = afterCommand(evaluator.flow, bit, 'real', context.masked);
    },
  };
  return evaluator;
}

const redirectionsOf = (node: Node): Node[] =>
  childrenOf(childOf(node, node.type === 'command' ? 'command_elements' : 'redirections'), 'redirection');

export const hidesOutput = (node: Node): boolean =>
  redirectionsOf(node).some(({ text }) => /^\s*[1*]?>(?!&)/.test(text));

export function redirectsOf(node: Node, evaluator: Evaluator): Redirects {
  const targets = redirectionsOf(node)
    .flatMap((redirection) => childOf(redirection, 'redirected_file_name')?.children ?? [])
    .map((target) => withSlashes(single(evaluate(target, evaluator))));
  return { writes: toPaths(targets, evaluator.scope.cwd), hidden: hidesOutput(node) };
}

/** Elements that touch are one argument, and those with a comma between them are one list. */
function argumentsOf(command: Node, evaluator: Evaluator): Values[] {
  const args: Values[] = [];
  let previous: Node | undefined;
  for (const element of childOf(command, 'command_elements')?.children.slice(0, MAX_ARGUMENTS) ?? []) {
    if (element.type === 'redirection') continue;
    const values = evaluate(element, evaluator);
    const from = (previous?.end ?? command.start) - command.start;
    const gap = command.text.slice(from, element.start - command.start + element.text.search(/\S/));
    if (previous && gap.includes(',')) args.push([...(args.pop() ?? []), ...values]);
    else if (previous && gap === '') args.push([single(args.pop() ?? []) + single(values)]);
    else args.push(values);
    previous = element;
  }
  return args;
}

/** A list after an option stays one argument, or its later items would be taken for operands. */
const flattened = (args: readonly Values[]): string[] =>
  args.flatMap((values, at) => (isOption(single(args[at - 1] ?? [])) ? values.join(',') : values)).map(withSlashes);

export const cmdletIn = (node: Node): string | undefined => cmdletOf(childOf(node, 'command_name')?.text.trim() ?? '');

const blocksOf = (command: Node): Node[] => childrenOf(childOf(command, 'command_elements'), 'script_block_expression');

interface Call {
  node: Node;
  name: string;
  args: Values[];
  io: Redirects;
}

function runCmdlet(cmdlet: string, { node, name, args, io }: Call, before: Flow, context: PowerShellContext): Result {
  const { state, scope, masked, piped } = context;
  const bound = bind(args);
  if (piped && bound.positional.length === 0 && cmdlet === 'get-content') bound.positional.push(piped);
  const move = BUILTINS.get(LOCATION_CMDLETS.get(cmdlet) ?? '');
  const output = PATH_CMDLETS.get(cmdlet)?.(bound, scope);
  move?.(scope, pathsOf(bound));
  if (move || output)
    return { flow: afterCommand(before, record(state, []), 'unlikely', masked), output: output ?? [] };

  const started = cmdlet === 'start-process' ? processOf(bound) : undefined;
  if (started) {
    const inner = newScope(started.folder === undefined ? scope.cwd : toFolder(started.folder, scope.cwd));
    const redirects = { writes: toPaths(started.outputs, scope.cwd), hidden: started.outputs.length > 0 };
    // The cmdlet succeeds whatever the program's exit code.
    const flow = runProgram(
      started.argv,
      redirects,
      before,
      { ...context, scope: inner, masked: true },
      context.walker,
    );
    return { flow: unknownStatus(flow), output: NOT_KNOWN };
  }

  const argv = [name, ...flattened(args)];
  const files = FILE_CMDLETS.get(cmdlet)?.(bound);
  const isFilter = FILTERS.has(cmdlet) || cmdlet === 'out-null';
  if (cmdlet === 'invoke-expression')
    return { flow: unknownStatus(afterStep({ program: name, inline_code: true }, 'real')), output: NOT_KNOWN };
  if (!files && !isFilter) return { flow: runProgram(argv, io, before, context, context.walker), output: NOT_KNOWN };

  const hidden = context.hidden || io.hidden;
  const [prints, uses, writes] = [files?.prints, files?.uses, files?.writes].map((each = []) =>
    toPaths(each, scope.cwd),
  );
  let flow = afterStep(
    {
      program: /^\w/.test(name) ? name : cmdlet,
      flags: flagsOf(cmdlet, argv.slice(1)),
      reads: hidden ? [] : prints,
      uses: [hidden ? prints : [], uses].flatMap((each) => each ?? []),
      writes: [...(writes ?? []), ...io.writes],
    },
    isFilter ? 'unlikely' : 'real',
  );
  for (const block of cmdlet === 'foreach-object' ? blocksOf(node) : [])
    flow = context.repeat(block, '_', piped ?? NOT_KNOWN, flow, { ...context, hidden, piped: undefined });
  return { flow, output: cmdlet === 'write-output' ? bound.positional.flat() : NOT_KNOWN };

  function afterStep(step: Step, risk: 'real' | 'unlikely'): Flow {
    return afterCommand(before, record(state, [step]), risk, masked);
  }
}

function runExternal({ node, name, args, io }: Call, before: Flow, context: PowerShellContext): Flow {
  const { scope, exits, piped, walker } = context;
  const command = withSlashes(name);
  const argv = [SCRIPT.test(command) && !command.includes('/') ? `./${command}` : command, ...flattened(args)];
  const keeper = nextBit(context);
  const input = piped && { text: piped.includes(UNKNOWN) ? '' : piped.join('\n') };
  const flow = runProgram(argv.slice(0, MAX_ARGUMENTS), { ...io, input }, before, context, walker);
  keepExitCode(scope, flow, keeper);
  // A PowerShell script that throws ends the whole line.
  if (/\.ps1$/i.test(command)) exits.flow = either(exits.flow, { failed: flow.failed });
  // In Windows PowerShell, a program whose errors are redirected fails as soon as it prints one.
  else if (redirectionsOf(node).some(({ text }) => /^\s*[2*]>/.test(text)))
    return either(flow, { failed: unknownStatus(flow).failed });
  return flow;
}

/** A function or a script block has its own variables, and hides the status of the commands in it. */
function runBlock(block: Node, args: Values[], before: Flow, context: PowerShellContext): Flow {
  const scope = copyScope(context.scope);
  const bound = bind(args);
  const declared = findAll(block, 'script_parameter').flatMap((parameter) => childOf(parameter, 'variable') ?? []);
  for (const { text } of declared) {
    const name = text.trim().slice(1).toLowerCase();
    setVariable(scope, name, bound.named.get(name) ?? bound.positional.shift() ?? NOT_KNOWN);
  }
  const returns = { flow: {} };
  const inner = { ...context, scope, returns, masked: true, piped: undefined };
  const { flow } = context.walk(childOf(block, 'script_block') ?? block, before, inner);
  context.scope.cwd = scope.cwd;
  const after = unknownStatus(either(flow, returns.flow));
  keepExitCode(context.scope, after, 0n);
  return after;
}

export function runCommand(node: Node, before: Flow, context: PowerShellContext): Result {
  const head = childOf(node, 'command_name') ?? childOf(node, 'command_name_expr');
  const prints = /^write-(output|host)$/.test(cmdletIn(node) ?? '') && !hidesOutput(node);
  const evaluator = evaluatorAt(before, { ...context, hidden: context.hidden || !prints });
  const name = head ? single(evaluate(head, evaluator)) : UNKNOWN;
  const call = { node, name, args: argumentsOf(node, evaluator), io: redirectsOf(node, evaluator) };
  context.state.budget -= call.args.length;
  const block = childOf(head, 'script_block_expression') ?? context.functions.get(name.toLowerCase());
  if (block) {
    const inner = { ...context, hidden: context.hidden || call.io.hidden };
    if (call.io.writes.length > 0) record(context.state, [{ writes: call.io.writes }]);
    return { flow: runBlock(block, call.args, evaluator.flow, inner), output: NOT_KNOWN };
  }
  const cmdlet = cmdletOf(name);
  if (cmdlet === undefined) return { flow: runExternal(call, evaluator.flow, context), output: NOT_KNOWN };
  const result = runCmdlet(cmdlet, call, evaluator.flow, context);
  // `$ErrorActionPreference = 'Stop'` ends the line at a failed cmdlet, but not at a failed program.
  if (!context.scope.errexit) return result;
  context.exits.flow = either(context.exits.flow, { failed: result.flow.failed });
  return { ...result, flow: { ok: result.flow.ok } };
}
