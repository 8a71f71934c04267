import { UserError } from '../../core/util/errors.js';

export interface Problem {
  file: string;
  /** Lines and columns count from 1. */
  line: number;
  column: number;
  message: string;
  /** What would be valid in its place. */
  choices?: readonly string[];
}

function describe({ file, line, column, message, choices }: Problem): string {
  const valid = choices ? `. Valid choices: ${choices.join(', ') || 'none'}` : '';
  return `${file}:${line}:${column}: ${message}${valid}`;
}

/** All that is wrong with a config file, from top to bottom. */
export class ConfigError extends UserError {
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const sorted = problems.toSorted((a, b) => a.line - b.line || a.column - b.column);
    const count = sorted.length === 1 ? '1 error' : `${sorted.length} errors`;
    super(
      [`The config has ${count}:`, ...sorted.map((problem) => `  ${describe(problem)}`)].join('\n'),
      'Mend the file, then run `sri config validate`. `sri plugins` lists the plugins and their options.',
    );
    this.name = 'ConfigError';
    this.problems = sorted;
  }
}
