// The error that lists all problems of a config file, from top to bottom.
import { UserError } from '../../core/util/errors.js';

export interface ConfigProblem {
  file: string;
  /** Lines and columns count from 1. */
  line: number;
  column: number;
  message: string;
  /** What would be valid in its place. */
  choices?: readonly string[];
}

function describe({ file, line, column, message, choices }: ConfigProblem): string {
  const valid = choices ? `. Valid choices: ${choices.join(', ') || 'none'}` : '';
  return `${file}:${line}:${column}: ${message}${valid}`;
}

export class ConfigError extends UserError {
  readonly problems: readonly ConfigProblem[];

  constructor(problems: readonly ConfigProblem[]) {
    const sorted = problems.toSorted((a, b) => a.line - b.line || a.column - b.column);
    const count = sorted.length === 1 ? '1 error' : `${sorted.length} errors`;
    super(
      [`The config has ${count}:`, ...sorted.map((problem) => `  ${describe(problem)}`)].join('\n'),
      'Fix the file, then run `sri config validate`. `sri plugins` lists the plugins and their options.',
    );
    this.name = 'ConfigError';
    this.problems = sorted;
  }
}
