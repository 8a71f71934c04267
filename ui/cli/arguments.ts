// Parsers for option values, and the run filters that several commands share.
import path from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { ADHERENCES, VERDICTS } from '../../core/model/vocabulary.js';
import { currentHost, expandHome } from '../../core/plugin/host.js';
import { TIME_HELP, timeOf } from '../shared/time.js';

export function parseSince(value: string): number {
  const time = timeOf(value);
  if (Number.isNaN(time)) throw new InvalidArgumentError(TIME_HELP);
  return time;
}

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(value);
}

export function parsePort(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any free one.');
  return Number(value);
}

const listOf =
  <Word extends string>(words: readonly Word[], noun: string) =>
  (value: string): Word[] =>
    value.split(',').map((name) => {
      const word = words.find((each) => each === name.trim().toLowerCase().replace('-', '_'));
      if (!word) throw new InvalidArgumentError(`The ${noun} are: ${words.join(', ')}.`);
      return word;
    });

export const parseVerdicts = listOf(VERDICTS, 'verdicts');
export const parseAdherence = listOf(ADHERENCES, 'values');

/** A path is made absolute. A bare word stays a project folder's name. A shell leaves a quoted `~` as it is. */
export const parseProject = (value: string): string =>
  /^(\.{1,2}|~)$|[/\\]/.test(value) ? path.resolve(expandHome(value, currentHost())).replaceAll('\\', '/') : value;

export const withRunFilters = (command: Command): Command =>
  command
    .option('--skill <name>', 'only this skill')
    .option('--agent <name>', 'only this agent')
    .option('--sender <name>', 'on a team server, only what this token sent')
    .option('--project <folder>', "only this project: a path, or its folder's name", parseProject)
    .option('--since <when>', 'only since an age (7d) or a date (2026-12-01)', parseSince);
