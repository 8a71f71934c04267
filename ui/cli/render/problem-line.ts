import path from 'node:path';
import { projectPath } from '../../../core/util/paths.js';
import type { Problem } from '../../../core/model/skill.js';
import { color, plain } from '../terminal.js';

/** As compilers write them, so that editors and terminals can jump to the line. */
export function problemLine({ severity, code, message, file, line, agents }: Problem, folder: string): string {
  const place = projectPath(path.join(folder, file), process.cwd()) + (line === null ? '' : `:${line}`);
  const label = severity === 'error' ? color.red(severity) : color.yellow(severity);
  const skipped = agents ? ` Skipped by ${agents.join(', ')}.` : '';
  return `${plain(place)}: ${label}: ${plain(message + skipped)} ${color.dim(`[${code}]`)}`;
}
