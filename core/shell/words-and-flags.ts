// Reduces a command to its words and flags: enough to recognise it, too little to reveal what it was given.
import { memoized } from '../util/memoized.js';
import { shortHash } from '../model/ids.js';
import { isOption, leadingOptions, NO_NAMES } from './options.js';
import {
  DATA_PROGRAMS,
  FLAGLESS_PROGRAMS,
  GLOBAL_OPTIONS,
  SINGLE_DASH_PROGRAMS,
  SUBCOMMANDS,
  TASK_RUNNERS,
  TEXT_OPTIONS,
} from './programs/known-programs.js';
import { isCommonTaskName } from './programs/task-names.js';

const MAX_WORDS = 3;
const LOWER_CASE_WORD = /^[a-z][a-z0-9:_-]{0,30}$/;

const hashed = memoized((text) => `#${shortHash(text, 3)}`);

export const hashedWord = (program: string, word: string): string => hashed(`${program} ${word}`);

export function wordsOf(program: string, args: readonly string[]): string[] {
  const globals = GLOBAL_OPTIONS.get(program);
  const words: string[] = [];
  let command = program;
  let rest = args;
  while (words.length < MAX_WORDS) {
    if (globals && (words.length === 0 || words.at(-1) === 'compose')) rest = leadingOptions(rest, globals).operands;
    const [word = ''] = rest;
    if (!LOWER_CASE_WORD.test(word)) break;
    const known =
      (SUBCOMMANDS.get(command) ?? NO_NAMES).has(word) || (TASK_RUNNERS.has(command) && isCommonTaskName(word));
    if (DATA_PROGRAMS.has(command)) return known ? [...words, word] : words;
    words.push(known ? word : hashedWord(program, word));
    command += `/${word}`;
    rest = rest.slice(1);
  }
  return words;
}

function flagName(program: string, option: string): string | undefined {
  if (option.startsWith('--')) return /^--[a-zA-Z][\w-]{0,39}(?==|$)/.exec(option)?.[0];
  const long = SINGLE_DASH_PROGRAMS.has(program) ? /^-[a-z][a-z-]{0,19}(?==|$)/.exec(option)?.[0] : undefined;
  if (long) return long;
  if (option === '-9' && program.includes('kill')) return option;
  return /^-([a-zA-Z]{1,3}$|[a-zA-Z])/.exec(option)?.[0];
}

function takesText(program: string, option: string): boolean {
  if (program === 'git') return /^-[a-z]?m$/.test(option) || TEXT_OPTIONS.has(option);
  return TEXT_OPTIONS.has(option) || (option === '-e' && /grep$|^rg$/.test(program));
}

export function flagsOf(program: string, args: readonly string[]): string[] {
  if (FLAGLESS_PROGRAMS.has(program)) return [];
  const flags: string[] = [];
  for (let index = 0; index < args.length && args[index] !== '--'; index++) {
    const argument = args[index] ?? '';
    const name = isOption(argument) ? flagName(program, argument) : undefined;
    if (name) flags.push(name);
    if (name && takesText(program, argument)) index++;
  }
  return flags;
}
