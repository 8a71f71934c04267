// Follows the structure of a command line: lists, pipes, branches, loops and processes.
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { AndOr, Case, CommandNode, CompoundList, For, If, Pipeline, Redirected, Statement } from 'unbash';
import { type Context, copyContext, type JumpTarget, record, unread, type Walker } from './context.js';
import { expandWord } from './expand.js';
import { showsInput } from './programs/file-operands.js';
import {
  afterCommand,
  afterPipeline,
  anyStatus,
  asSuccess,
  either,
  type Flow,
  negated,
  unknownStatus,
} from './flow.js';
import { programOf } from './invocation.js';
import { UNKNOWN } from './operand.js';
import { runPowerShell } from './powershell/walk.js';
import { hidesOutput, readRedirects } from './redirects.js';
import { copyScope, forgetChanges, setVariable } from './scope.js';
import { expanderAt, runCommand } from './simple-command.js';

const MAX_DEPTH = 60;
const MAX_ROUNDS = 50;
/** A body that is longer, in characters, is not read again and again. */
const MAX_REPEATED_BODY = 10_000;
const NODE_COST = 10;

type Node = Statement['command'] | Statement | CompoundList;

function inProcess(context: Context, run: (inner: Context) => Flow): Flow {
  const inner = copyContext(context);
  inner.scope = copyScope(context.scope);
  inner.exits = { flow: {} };
  inner.returns &&= inner.exits;
  inner.breaks = undefined;
  return either(run(inner), inner.exits.flow);
}

/** Walks what may not run. */
function branch(node: Node, before: Flow, context: Context): Flow {
  const scope = copyScope(context.scope);
  const after = walk(node, before, { ...context, scope });
  if (anyStatus(after)?.unlikely === false) forgetChanges(context.scope, scope);
  return after;
}

function checkErrexit(flow: Flow, { scope, tested, exits }: Context): Flow {
  if (!scope.errexit || tested) return flow;
  exits.flow = either(exits.flow, { failed: flow.failed });
  return { ok: flow.ok };
}

function andOr({ commands, operators }: AndOr, before: Flow, context: Context): Flow {
  return commands.reduce((flow, command, index) => {
    const inner = index < commands.length - 1 ? { ...context, tested: true } : context;
    if (index === 0) return walk(command, flow, inner);
    return operators[index - 1] === '&&'
      ? either(walk(command, { ok: flow.ok }, inner), { failed: flow.failed })
      : either(branch(command, { failed: flow.failed }, inner), { ok: flow.ok });
  }, before);
}

const passesOn = (node: CommandNode): boolean =>
  node.type === 'Command' && showsInput(programOf(node.name?.value ?? '')) && !node.redirects.some(hidesOutput);

function catFile({ state }: Context): string | undefined {
  const { program, uses } = state.steps.at(-1)?.step ?? {};
  return program === 'cat' && uses?.length === 1 ? uses[0] : undefined;
}

function pipeline({ commands, prefixes }: Pipeline, before: Flow, outer: Context): Flow {
  const negations = prefixes.filter((prefix) => prefix.type === 'Negation').length;
  const context = negations > 0 ? { ...outer, tested: true, masked: true } : outer;
  const lastSink = commands.findLastIndex((command) => !passesOn(command));
  const members = commands.map((command, index) => {
    if (commands.length === 1) return walk(command, before, context);
    const member = copyContext(context);
    member.hidden ||= index < lastSink;
    const printed = commands[index - 1]?.type === 'Command' ? context.state.printed : undefined;
    if (index > 0) member.input = { text: printed ?? '', piped: index === 1 ? catFile(context) : undefined };
    context.state.printed = undefined;
    return inProcess(member, (inner) => walk(command, before, inner));
  });
  const flow = members.length === 0 ? asSuccess(before) : afterPipeline(members, context.scope.pipefail);
  return negations % 2 === 1 ? negated(flow) : checkErrexit(flow, context);
}

function conditional(node: If, before: Flow, context: Context): Flow {
  let taken: Flow = {};
  let rest = before;
  for (const { clause, then } of [node, ...node.elif]) {
    const { ok, failed } = walk(clause, rest, { ...context, tested: true, masked: true });
    taken = either(taken, branch(then, { ok }, context));
    rest = { failed };
  }
  return either(taken, node.else ? branch(node.else, rest, context) : asSuccess(rest));
}

function choice({ word, items }: Case, before: Flow, context: Context): Flow {
  const expander = expanderAt(before, context, walker);
  expandWord(word, expander);
  return items.reduce(
    (flow, item) => either(flow, branch(item.body, expander.flow, context)),
    asSuccess(expander.flow),
  );
}

/** A loop that may run any number of times, or not at all. */
function anyRounds(body: CompoundList, before: Flow, context: Context): Flow {
  const breaks: JumpTarget = { flow: {} };
  const after = branch(body, before, { ...context, masked: true, breaks });
  return either(asSuccess(before), either(after, breaks.flow));
}

function forEach({ name, wordlist, body }: For, before: Flow, context: Context): Flow {
  const expander = expanderAt(before, context, walker);
  const words = wordlist?.slice(0, MAX_ROUNDS).flatMap((word) => expandWord(word, expander)) ?? [UNKNOWN];
  const rounds = body.end - body.pos > MAX_REPEATED_BODY ? [UNKNOWN] : words.slice(0, MAX_ROUNDS);
  let { flow } = expander;
  const breaks: JumpTarget = { flow: {} };
  for (const word of rounds) {
    setVariable(context.scope, name.value, [word]);
    flow = word === UNKNOWN ? anyRounds(body, flow, context) : walk(body, flow, { ...context, masked: true, breaks });
  }
  return either(flow, unknownStatus(breaks.flow));
}

function redirected({ command, redirects }: Redirected, before: Flow, context: Context): Flow {
  const expander = expanderAt(before, context, walker);
  const { writes, hidden, input } = readRedirects(redirects, expander);
  const bit = record(context.state, writes.length > 0 ? [{ writes }] : []);
  const opened = afterCommand(expander.flow, bit, 'never', context.masked);
  return walk(command, opened, { ...context, hidden: context.hidden || hidden, input: input ?? context.input });
}

const background = (node: Node, before: Flow, context: Context): Flow =>
  asSuccess(inProcess({ ...context, masked: true }, (inner) => walk(node, before, inner)));

const list = (statements: readonly Statement[], before: Flow, context: Context): Flow =>
  statements.reduce((flow, statement) => walk(statement, flow, context), before);

function substitutionsIn(node: SyntaxNode, before: Flow, context: Context): Flow {
  const expander = expanderAt(before, context, walker);
  const visit = (child: SyntaxNode): void => {
    if (child.type === 'Script') expander.substitute(child);
    else forEachChild(child, visit);
  };
  visit(node);
  return expander.flow;
}

function walk(node: Node, before: Flow, outer: Context): Flow {
  outer.state.budget -= NODE_COST;
  if (outer.state.budget < 0 || outer.depth > MAX_DEPTH) return unread(before, outer);
  const context = copyContext(outer);
  context.depth++;
  switch (node.type) {
    case 'Statement':
      return node.background ? background(node.command, before, context) : walk(node.command, before, context);
    case 'CompoundList':
      return list(node.commands, before, context);
    case 'Command':
      return checkErrexit(runCommand(node, before, context, walker), context);
    case 'AndOr':
      return andOr(node, before, context);
    case 'Pipeline':
      return pipeline(node, before, context);
    case 'Subshell':
      return checkErrexit(
        inProcess(context, (inner) => walk(node.body, before, inner)),
        context,
      );
    case 'BraceGroup':
      return walk(node.body, before, context);
    case 'Redirected':
      return redirected(node, before, context);
    case 'If':
      return conditional(node, before, context);
    case 'Case':
      return choice(node, before, context);
    case 'For':
      return forEach(node, before, context);
    case 'While':
      return anyRounds(node.body, walk(node.clause, before, { ...context, tested: true, masked: true }), context);
    case 'ArithmeticFor':
    case 'Select':
      return anyRounds(node.body, before, context);
    case 'Coproc':
      return background(node.body, before, context);
    case 'Function':
      context.state.functions.set(node.name.value, node.body);
      return asSuccess(before);
    case 'TestCommand':
    case 'ArithmeticCommand':
      return checkErrexit(unknownStatus(substitutionsIn(node, before, context)), context);
  }
}

export const walker: Walker = {
  script(source, before, context) {
    const { commands, errors } = typeof source === 'string' ? parse(source) : source;
    return inProcess(context, (inner) => {
      if (!errors?.[0]) return list(commands, asSuccess(before), inner);
      // A shell runs no part of a line that it cannot parse, and after a stray quote any prose looks like a command.
      const cut = typeof source === 'string' ? source.lastIndexOf('\n', errors[0].pos - 1) : -1;
      const parsed = commands.filter((statement) => statement.end <= cut);
      return unread(list(parsed, before, inner), inner);
    });
  },
  powerShell: (line, before, context) => runPowerShell(line, before, context, walker),
  call(body, before, context) {
    if (body.end - body.pos > MAX_REPEATED_BODY) return unread(before, context);
    const returns: JumpTarget = { flow: {} };
    return either(walk(body, before, { ...context, returns, breaks: undefined }), returns.flow);
  },
};
