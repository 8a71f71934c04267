import type { SkillFilter, SkillRow } from '../../../core/analysis/skills.js';
import type { Explanation } from '../../../core/analysis/why.js';
import { groupBy, plural } from '../../../core/util/lists.js';
import { isWithin } from '../../../core/util/paths.js';
import { loadAgents } from '../agents.js';
import { withBackend } from '../backend.js';
import type { GlobalOptions } from '../options.js';
import { skillSections } from '../render/skill-sections.js';
import { projectName, whenWords, withTilde } from '../render/words.js';
import { type Column, table } from '../table.js';
import { color, plain, print, printJson, wrap } from '../terminal.js';
import { scanAndExport } from './scan.js';

const countOrBlank = (count: number): string => (count === 0 ? '' : String(count));

/** Two copies that one agent finds in one scope differ only by their folders. */
function folderColumn(skills: readonly SkillRow[]): Column<SkillRow>[] {
  const alike = groupBy(skills, ({ name, agent, scope, project }) => JSON.stringify([name, agent, scope, project]));
  const twins = new Set([...alike.values()].filter((rows) => rows.length > 1).flat());
  const text = (skill: SkillRow): string => (twins.has(skill) ? withTilde(skill.path) : '');
  return twins.size > 0 ? [{ title: '', text, paint: color.dim }] : [];
}

const skillTable = (skills: readonly SkillRow[]): string =>
  table(skills, [
    { title: 'SKILL', text: (skill) => skill.name, paint: color.bold },
    { title: 'AGENT', text: (skill) => skill.agent },
    {
      title: 'SCOPE',
      text: (skill) => (skill.project === null ? skill.scope : `${skill.scope} ${projectName(skill.project)}`),
    },
    {
      title: 'STATE',
      text: (skill) => skill.state.replace('_', ' '),
      paint: (text, { state }) => (state === 'active' ? text : color.yellow(text)),
    },
    { title: 'RUNS', text: (skill) => String(skill.runs), right: true },
    { title: 'FAILED', text: (skill) => countOrBlank(skill.failures), paint: color.red, right: true },
    {
      title: 'LAST RUN',
      text: (skill) => (skill.last_run_at === null ? 'never' : whenWords(skill.last_run_at).slice(0, 10)),
      paint: color.dim,
      whole: true,
    },
    { title: 'TOKENS', text: (skill) => countOrBlank(skill.listing_tokens), right: true },
    { title: 'PROBLEMS', text: (skill) => countOrBlank(skill.problems.length), paint: color.yellow, right: true },
    ...folderColumn(skills),
  ]);

export function listSkills(options: GlobalOptions & SkillFilter): Promise<void> {
  return withBackend(options, async (ask) => {
    // A list of what is installed and unused would mislead if it were stale.
    if ((await scanAndExport(ask)).interrupted) return;
    const { agent, unused, all } = options;
    const skills = await ask('skills', { agent, unused, all });
    if (options.json) return printJson(skills);
    if (skills.length === 0) {
      if (unused && (await ask('skills', { agent })).length > 0) return print('Every skill on offer has run.');
      const whose = agent === undefined ? '' : ` for ${agent}`;
      return print(
        wrap(
          `No skills were found${whose} in the agents' skill folders, in this project, or in those of past sessions.`,
        ),
      );
    }
    const named =
      agent === undefined || unused ? undefined : (await loadAgents(options)).find(({ name }) => name === agent);
    if (named?.traits.consent) return print(skillSections(skills, named.traits.consent));
    const tokens = skills.reduce((sum, skill) => sum + skill.listing_tokens, 0).toLocaleString('en-US');
    const cost = unused
      ? `${plural(skills.length, 'skill')} never ran, and listing them takes about ${tokens} tokens. \`sri skills why NAME\` tells why.`
      : 'TOKENS: about what listing the skill costs in every session. `sri skills show NAME` lists its problems.';
    print(skillTable(skills), '', color.dim(wrap(cost)));
  });
}

export function explainSkill(name: string, options: GlobalOptions & { agent?: string }): Promise<void> {
  return withBackend(options, async (ask) => {
    if ((await scanAndExport(ask)).interrupted) return;
    const explanations = await ask('why', { name, agent: options.agent });
    if (options.json) return printJson(explanations);
    // Most agents give one answer, that they lack it.
    const alike = groupBy(explanations, ({ message, path, project }) => JSON.stringify([message, path, project]));
    const blocks = [...alike.values()].map((same) => {
      const { reason, message, path, project } = same[0] as Explanation;
      const agents = same.map(({ agent }) => agent).join(', ');
      const where = project === null || isWithin(path ?? '', project) ? '' : ` in ${plain(projectName(project))}`;
      const place = path === null ? '' : `  ${color.dim(plain(withTilde(path)))}`;
      return `${color.bold(plain(agents))}${where}: ${reason.replaceAll('_', ' ')}${place}\n${wrap(message, '  ')}`;
    });
    print(blocks.join('\n\n'));
  });
}
