// How Heddle reads one skill. Heddle repairs nothing, and takes only the six fields of the specification.
import { type SkillFolder, type SkillProblem, skillError, skippedBy } from '../../../core/agents.js';
import { fields } from '../../../core/index.js';
import { AGENT } from './workspaces.js';

const FATAL =
  /^(frontmatter_|yaml_|line_ends|unknown_key|metadata_not_map|name_invalid|(name|description|license|compatibility)_(missing|not_text|too_long))/;

const TEXT_FIELDS = ['name', 'description', 'license', 'compatibility', 'allowed-tools'];

export function lintForHeddle({ problems, frontmatter, file_name, version }: SkillFolder): SkillProblem[] {
  const { values, lines } = frontmatter;
  const isFatal = ({ code }: SkillProblem): boolean =>
    FATAL.test(code) ||
    (code === 'not_utf8' && version.name === null) ||
    (code === 'file_name_case' && file_name !== 'skill.md');
  const fatal = problems.filter((problem) => problem.file === file_name && isFatal(problem));
  const nested = Object.values(fields(values.metadata)).some((value) => typeof value === 'object');
  const own = [
    ...TEXT_FIELDS.filter((key) => key in values && typeof values[key] !== 'string').map((key) =>
      skillError(
        'field_not_text',
        lines[key] ?? null,
        `Heddle takes only text for \`${key}\`. Write it on one line, in quotes.`,
      ),
    ),
    ...(nested
      ? [
          skillError(
            'metadata_nested',
            lines.metadata ?? null,
            'Heddle takes only plain values under `metadata`. Flatten them.',
          ),
        ]
      : []),
  ].filter(({ line }) => !fatal.some((problem) => problem.line === line));
  return [...fatal, ...own.map((problem) => ({ ...problem, file: file_name }))].map((problem) =>
    skippedBy(AGENT, problem),
  );
}
