// Formats a skill's problem as compilers do, so that editors and terminals can jump to the line.
import path from 'node:path';
import { projectPath } from '../../../core/util/paths.js';
import type { SkillProblem } from '../../../core/model/skill.js';
import { color, plain } from '../terminal.js';

export function problemLine({ severity, code, message, file, line, agents }: SkillProblem, folder: string): string {
  const at = code === 'loose_file' ? folder : path.resolve(folder, file);
  const place = projectPath(at, process.cwd()) + (line === null ? '' : `:${line}`);
  const label = severity === 'error' ? color.red(severity) : color.yellow(severity);
  // A skill whose frontmatter is ignored is still loaded, which the message itself says.
  const skipped = agents && code !== 'frontmatter_ignored' ? ` Skipped by ${agents.join(', ')}.` : '';
  return `${plain(place)}: ${label}: ${plain(message + skipped)} ${color.dim(`[${code}]`)}`;
}
