// Follows the structure of a PowerShell line: statements, pipelines, assignments, branches and loops.
import { type Context, type JumpTarget, record, unread, type Walker } from '../context.js';
import {
  afterCommand,
  afterPipeline,
  anyStatus,
  asSuccess,
  either,
  type Flow,
  negated,
  unknownStatus,
} from '../flow.js';
import { programOf } from '../invocation.js';
import { UNKNOWN } from '../operand.js';
import { showsInput } from '../programs/file-operands.js';
import { bounded, copyScope, forgetChanges, newScope, setVariable } from '../scope.js';
import { FILTERS } from './cmdlets.js';
import {
  cmdletIn,
  evaluatorAt,
  hidesOutput,
  type PowerShellContext,
  redirectsOf,
  type Result,
  runCommand,
} from './command.js';
import { byCondition, byExitCode, keepExitCode, LAST_EXIT_CODE, nextBit } from './status.js';
import { childOf, childrenOf, findAll, type Node, parsePowerShell } from './syntax.js';
import { evaluate, nameOf, NOT_KNOWN, type Values } from './values.js';

const MAX_DEPTH = 100;
const MAX_ROUNDS = 50;
const NODE_COST = 3;
const CHARACTERS_PER_COST = 100;
const JUMP = /^(exit|throw|return|break|continue)\b\s*([^]*)/i;

const silent = (flow: Flow): Result => ({ flow, output: NOT_KNOWN });

/** Walks what may not run. */
function branch(node: Node | undefined, before: Flow, context: PowerShellContext): Flow {
  if (!node) return asSuccess(before);
  const scope = copyScope(context.scope);
  const { flow } = walk(node, before, { ...context, scope });
  if (anyStatus(flow)?.unlikely === false) forgetChanges(context.scope, scope);
  return flow;
}

function repeat(body: Node, variable: string, values: Values, before: Flow, outer: PowerShellContext): Flow {
  const breaks: JumpTarget = { flow: {} };
  const context = { ...outer, masked: true, breaks };
  let flow = before;
  for (const value of values.slice(0, MAX_ROUNDS)) {
    setVariable(context.scope, variable, [value]);
    flow = value === UNKNOWN ? either(flow, branch(body, flow, context)) : walk(body, flow, context).flow;
  }
  return either(flow, unknownStatus(breaks.flow));
}

function jump(text: string, before: Flow, context: PowerShellContext): Flow {
  const [, word = '', code = ''] = JUMP.exec(text.trim()) ?? [];
  const keyword = word.toLowerCase();
  const isExit = keyword === 'exit' || keyword === 'throw';
  const target = (isExit ? undefined : keyword === 'return' ? context.returns : context.breaks) ?? context.exits;
  let status = unknownStatus(before);
  if (keyword === 'throw' || (isExit && /^-?[1-9]\d*$/.test(code))) status = negated(asSuccess(before));
  else if (isExit && /^0?$/.test(code)) status = asSuccess(before);
  else if (isExit && /^\$\w+$/.test(code)) status = byExitCode(code, before, context.scope);
  target.flow = either(target.flow, status);
  return {};
}

function expression(node: Node, chain: Node, before: Flow, context: PowerShellContext): Result {
  const evaluator = evaluatorAt(before, { ...context, hidden: context.hidden || hidesOutput(chain) });
  const output = evaluate(node, evaluator);
  const { writes } = redirectsOf(chain, evaluator);
  if (writes.length === 0) return { flow: evaluator.flow === before ? asSuccess(before) : evaluator.flow, output };
  return silent(afterCommand(evaluator.flow, record(context.state, [{ writes }]), 'real', context.masked));
}

function passesOn(command: Node): boolean {
  const cmdlet = cmdletIn(command);
  const shows = cmdlet ? FILTERS.has(cmdlet) : showsInput(programOf(command.children[0]?.text.trim() ?? ''));
  return (shows || cmdlet === 'get-content') && !hidesOutput(command);
}

/** A pipeline fails if any cmdlet in it does. What a program before a pipe does to `$?` varies, so it is masked. */
function pipeline(chain: Node, before: Flow, context: PowerShellContext): Result {
  // After `&&` or `||`, the grammar takes `exit` for a command.
  if (/^(exit|throw)(\s|$)/i.test(chain.text.trim())) return silent(jump(chain.text, before, context));
  const members = chain.children.filter(({ type }) => type !== '|' && type !== 'redirections');
  const lastSink = members.findLastIndex((member) => !passesOn(member));
  let piped: Values | undefined;
  const flows = members.map((member, index) => {
    const masked = context.masked || (index < members.length - 1 && cmdletIn(member) === undefined);
    const inner = { ...context, hidden: context.hidden || index < lastSink, masked, piped };
    const result =
      member.type === 'command' ? runCommand(member, before, inner) : expression(member, chain, before, inner);
    piped = result.output;
    return result.flow;
  });
  return { flow: flows.length === 0 ? before : afterPipeline(flows, true), output: piped ?? [] };
}

function andOr({ children }: Node, before: Flow, context: PowerShellContext): Flow {
  const keeper = nextBit(context);
  const after = children.reduce((flow, link, index) => {
    if (link.type === 'pipeline_chain_tail') return flow;
    if (index === 0) return walk(link, flow, context).flow;
    return children[index - 1]?.text.trim() === '&&'
      ? either(walk(link, { ok: flow.ok }, context).flow, { failed: flow.failed })
      : either(branch(link, { failed: flow.failed }, context), { ok: flow.ok });
  }, before);
  const last = children.at(-1)?.children.at(-1);
  if (last?.type === 'command' && cmdletIn(last) === undefined) keepExitCode(context.scope, after, keeper);
  return after;
}

function assign({ children }: Node, before: Flow, context: PowerShellContext): Flow {
  const [target, operator, value] = children;
  if (!target || !value) return before;
  const { scope, state } = context;
  const first = state.steps.length;
  const status = scope.variables.get(/^\s*\$\w+\s*$/.test(value.text) ? nameOf(value.text) : '')?.status;
  const { flow, output } = walk(value, before, { ...context, hidden: true });
  const isPlain = operator?.text.trim() === '=' && /^\s*(\[[\w.[\]]+\]\s*)?\$[\w:{}]+\s*$/.test(target.text);
  for (const { text } of findAll(target, 'variable')) {
    const name = nameOf(text);
    setVariable(scope, name, isPlain ? output : NOT_KNOWN, isPlain ? status : undefined);
    const steps = state.steps.slice(first).map(({ step }) => step);
    context.contents.set(
      name,
      steps.filter(({ program }) => program === undefined || /^(get-content|gc|cat|type)$/i.test(program)),
    );
    if (name === 'erroractionpreference') scope.errexit = /^\W*stop\W*$/i.test(value.text);
  }
  return flow;
}

function conditional(node: Node, before: Flow, context: PowerShellContext): Flow {
  let taken: Flow = {};
  let rest = before;
  for (const clause of [node, ...childrenOf(childOf(node, 'elseif_clauses'), 'elseif_clause')]) {
    const condition = childOf(clause, 'pipeline');
    const { ok, failed } =
      byCondition(condition?.text ?? '', rest, context.scope) ??
      unknownStatus(branch(condition, rest, { ...context, masked: true, hidden: true }));
    taken = either(taken, branch(childOf(clause, 'statement_block'), { ok }, context));
    rest = { ok: failed };
  }
  return either(taken, branch(childOf(childOf(node, 'else_clause'), 'statement_block'), rest, context));
}

function forEach(node: Node, before: Flow, context: PowerShellContext): Flow {
  const [items, body] = [childOf(node, 'pipeline'), childOf(node, 'statement_block')];
  if (!items || !body) return before;
  const { flow, output } = walk(items, before, { ...context, masked: true, hidden: true });
  return repeat(body, nameOf(childOf(node, 'variable')?.text ?? ''), output, flow, context);
}

/** A loop or a `switch`, whose blocks may run any number of times, or not at all. */
function anyRounds(node: Node, before: Flow, context: PowerShellContext): Flow {
  return findAll(node, 'pipeline', 'statement_block').reduce((flow, part) => {
    const hidden = context.hidden || part.type === 'pipeline';
    return repeat(part, '_', NOT_KNOWN, flow, { ...context, hidden });
  }, before);
}

function attempt(node: Node, before: Flow, context: PowerShellContext): Flow {
  const catches = childrenOf(childOf(node, 'catch_clauses'), 'catch_clause');
  const [body, last] = [node, childOf(node, 'finally_clause')].map((each) => childOf(each, 'statement_block'));
  let flow = body ? walk(body, before, { ...context, masked: context.masked || catches.length > 0 }).flow : before;
  for (const clause of catches)
    flow = either(flow, branch(childOf(clause, 'statement_block'), asSuccess(before), { ...context, masked: true }));
  return last ? unknownStatus(walk(last, flow, { ...context, masked: true }).flow) : flow;
}

function list(statements: readonly Node[], before: Flow, context: PowerShellContext): Result {
  const output: string[] = [];
  let flow = before;
  for (const statement of statements) {
    const result = walk(statement, flow, context);
    flow = result.flow;
    output.push(...result.output);
  }
  return { flow, output: bounded(output) };
}

function walk(node: Node, before: Flow, outer: PowerShellContext): Result {
  outer.state.budget -= NODE_COST + (node.type === 'pipeline_chain' ? node.text.length / CHARACTERS_PER_COST : 0);
  if (outer.state.budget < 0 || outer.depth > MAX_DEPTH) return silent(unread(before, outer));
  const context = { ...outer, depth: outer.depth + 1 };
  switch (node.type) {
    case 'pipeline':
      return node.children.length > 1 ? silent(andOr(node, before, context)) : list(node.children, before, context);
    case 'pipeline_chain':
      return pipeline(node, before, context);
    case 'assignment_expression':
      return { flow: assign(node, before, context), output: [] };
    case 'flow_control_statement':
      return silent(
        jump(node.text, list(childrenOf(node, 'pipeline').filter(hasCommand), before, context).flow, context),
      );
    case 'if_statement':
      return silent(conditional(node, before, context));
    case 'foreach_statement':
      return silent(forEach(node, before, context));
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
    case 'switch_statement':
      return silent(anyRounds(node, before, context));
    case 'try_statement':
      return silent(attempt(node, before, context));
    case 'function_statement':
      context.functions.set(childOf(node, 'function_name')?.text.trim().toLowerCase() ?? '', node);
      return { flow: asSuccess(before), output: [] };
    case 'param_block':
    case 'class_statement':
    case 'trap_statement':
      return { flow: before, output: [] };
    default:
      return list(
        node.children.filter(({ children }) => children.length > 0),
        before,
        context,
      );
  }
}

const hasCommand = (node: Node): boolean => findAll(node, 'command').length > 0;

/** The statements before the first syntax error. After it, any prose may look like a command. */
function soundStatements(tree: Node | undefined): Node[] {
  const parts = tree?.children.flatMap((part) => (part.type === 'statement_list' ? part.children : part)) ?? [];
  const isWhole = (part: Node): boolean => /^[ \t]*[;\n]/.test(tree?.text.slice(part.end - tree.start) ?? '');
  const cut = tree?.broken
    ? parts.findIndex((part) => part.broken || !part.type.match(/pipeline|_statement/) || !isWhole(part))
    : -1;
  return cut < 0 ? parts : parts.slice(0, cut);
}

/**
 * Runs a line in a new PowerShell process. Its exit code is 0 or 1, by `$?`, unless the line calls `exit`.
 * `exitsWithLastCode`: the caller appended an `exit` that gives `$LASTEXITCODE` where that is set.
 */
export function runPowerShell(
  line: string,
  before: Flow,
  outer: Context,
  walker: Walker,
  exitsWithLastCode = false,
): Flow {
  const { state } = outer;
  state.budget -= line.length / CHARACTERS_PER_COST;
  const tree = state.budget < 0 ? undefined : parsePowerShell(line);
  const exits: JumpTarget = { flow: {} };
  const scope = newScope(outer.scope.cwd);
  const own = { scope, exits, returns: undefined, breaks: undefined, piped: undefined };
  const context: PowerShellContext = {
    ...outer,
    ...own,
    walker,
    walk,
    repeat,
    functions: new Map(),
    contents: new Map(),
  };
  const { flow } = list(soundStatements(tree), asSuccess(before), context);
  if (!tree || tree.broken) return either(unread(flow, context), exits.flow);
  if (exitsWithLastCode && scope.variables.has(LAST_EXIT_CODE))
    return either(byExitCode(LAST_EXIT_CODE, flow, scope), exits.flow);
  for (const { step, bit } of state.steps) if (bit === flow.failed?.blame) step.exit = 'relayed';
  return either(flow, exits.flow);
}
