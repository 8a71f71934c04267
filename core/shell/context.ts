// The state and context that are passed along while a command line is parsed.
import type { Function as FunctionNode, ParsedScript } from 'unbash';
import type { Step } from '../model/facts.js';
import { afterCommand, type Flow } from './flow.js';
import type { CommandEnv } from './invocation.js';
import type { Scope } from './scope.js';

export interface ParseState {
  /** Each step with the bit that stands for its command in a `Flow`. */
  steps: { step: Step; bit: bigint }[];
  /** Each `cd` to a known folder. */
  moves: { folder: string; bit: bigint }[];
  /** What the latest command printed, where the line itself shows it. Never stored. */
  printed?: string;
  /** What `cat` wrote to each file from a here-document. Never stored. */
  written?: Map<string, string>;
  commands: number;
  /** How much more work may be done. Loops and functions could otherwise multiply it without limit. */
  budget: number;
  /** Something that was not followed may have decided the exit code. */
  unproven: boolean;
  functions: Map<string, FunctionNode['body']>;
}

/** Gathers the flows that jump to the end of a process, a function or a loop. */
export interface JumpTarget {
  flow: Flow;
}

export interface Context {
  state: ParseState;
  scope: Scope;
  exits: JumpTarget;
  returns?: JumpTarget;
  breaks?: JumpTarget;
  depth: number;
  /** The command's status is tested, as on the left of `&&`, so `set -e` does not apply. */
  tested: boolean;
  /** In a condition, a loop, a substitution or the background. */
  masked: boolean;
  hidden: boolean;
  input?: CommandEnv['input'];
}

/** Lists each field, since a spread is many times slower, and this runs for every node of every command line. */
export const copyContext = (context: Context): Context => ({
  state: context.state,
  scope: context.scope,
  exits: context.exits,
  returns: context.returns,
  breaks: context.breaks,
  depth: context.depth,
  tested: context.tested,
  masked: context.masked,
  hidden: context.hidden,
  input: context.input,
});

/** Lets a command that holds other commands call back into walk.ts. */
export interface Walker {
  /** Runs a script in a new process. */
  script(script: ParsedScript | string, before: Flow, context: Context): Flow;
  powerShell(line: string, before: Flow, context: Context): Flow;
  call(body: FunctionNode['body'], before: Flow, context: Context): Flow;
}

/** Gives the next command its bit, and records its steps. */
export function record(state: ParseState, steps: readonly Step[]): bigint {
  const bit = 1n << BigInt(state.commands++);
  for (const step of steps) state.steps.push({ step, bit });
  return bit;
}

/** Stands for code that could not be followed. */
export function unread(before: Flow, { state }: Context): Flow {
  const bit = state.unproven ? 0n : record(state, [{ inline_code: true }]);
  state.unproven = true;
  return afterCommand(before, bit, 'real', true);
}
