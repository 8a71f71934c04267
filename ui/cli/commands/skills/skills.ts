// `sri skills`, `sri skills why` and `sri skills show`. Each scans first, as a skill may just have changed.
import type { SkillFilter } from '../../../../core/analysis/skills.js';
import type { Explanation } from '../../../../core/analysis/why/explain.js';
import { frictionCount } from '../../../../core/model/friction.js';
import { groupBy } from '../../../../core/util/lists.js';
import { isWithin } from '../../../../core/util/paths.js';
import { type ListedSkill, joinSkillRows, stateWords } from '../../../shared/skill-list.js';
import { loadAgents } from '../../agents.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { missedTriggerLines } from '../../render/missed-triggers.js';
import { linesView } from '../../render/lines-view.js';
import { skillSections } from '../../render/skill-sections.js';
import { skillView } from '../../render/skill-view.js';
import { countColumn, countOrBlank, projectName, whenWords, withTilde } from '../../render/words.js';
import { type Column, table } from '../../table.js';
import { color, plain, print, printJson, printResult, wrap } from '../../terminal.js';
import { scanAndExport } from '../collection/scan.js';

/** Gives the folders of skills that would otherwise look alike, or of every skill. */
function folderColumn(skills: readonly ListedSkill[], always: boolean): Column<ListedSkill>[] {
  const alike = groupBy(skills, (skill) => `${skill.name}\0${scopeWords(skill)}`);
  const duplicates = new Set([...alike.values()].filter((rows) => rows.length > 1).flat());
  const text = (skill: ListedSkill): string =>
    always || duplicates.has(skill) ? skill.paths.map(withTilde).join(', ') : '';
  return always || duplicates.size > 0 ? [{ title: always ? 'FOLDER' : '', text, paint: color.dim }] : [];
}

const scopeWords = ({ scope, project }: ListedSkill): string =>
  project === null ? scope.replace('unknown', '') : `${scope} ${projectName(project)}`;

const NAME_COLUMNS: Column<ListedSkill>[] = [
  { title: 'SKILL', text: (skill) => skill.name, paint: color.bold },
  {
    title: 'AGENTS',
    text: (skill) => skill.agents.join(', '),
    paint: (text, { runs }) => (runs > 0 ? text : color.dim(text)),
  },
  { title: 'SCOPE', text: scopeWords },
];

const TOKENS: Column<ListedSkill> = {
  title: 'TOKENS',
  text: (skill) => countOrBlank(skill.listing_tokens),
  right: true,
};

const unusedTable = (skills: readonly ListedSkill[]): string =>
  table(skills, [...NAME_COLUMNS, TOKENS, ...folderColumn(skills, true)]);

const skillTable = (skills: readonly ListedSkill[]): string =>
  table(skills, [
    ...NAME_COLUMNS,
    {
      title: 'STATE',
      text: (skill) => stateWords(skill.state),
      paint: (text, { state }) => (state === 'active' || state === 'runs_only' ? text : color.yellow(text)),
    },
    { title: 'RUNS', text: (skill) => String(skill.runs), right: true },
    { title: 'FAILED', text: (skill) => countOrBlank(skill.failures), paint: color.red, right: true },
    ...countColumn(skills, 'UNCHECKED', (skill) => skill.ok_unchecked),
    ...countColumn(skills, 'FRICTION', (skill) => frictionCount(skill.friction)),
    {
      title: 'LAST RUN',
      text: (skill) => (skill.last_run_at === null ? 'never' : whenWords(skill.last_run_at).slice(0, 10)),
      paint: color.dim,
      whole: true,
    },
    TOKENS,
    { title: 'PROBLEMS', text: (skill) => countOrBlank(skill.problems.length), paint: color.yellow, right: true },
    ...folderColumn(skills, false),
  ]);

export function listSkills(options: GlobalOptions & SkillFilter): Promise<void> {
  return withBackend(options, async (ask) => {
    if ((await scanAndExport(ask)).interrupted) return;
    const { agent, unused, all } = options;
    const skills = await ask('skills', { agent, unused, all });
    if (options.json) return printJson(skills);
    if (skills.length === 0) {
      if (unused && (await ask('skills', { agent })).length > 0) return print('Every skill on offer has been used.');
      const whose = agent === undefined ? '' : ` for ${agent}`;
      return print(
        wrap(
          `No skills were found${whose} in the agents' skill folders, in this project, or in past sessions and their projects.`,
        ),
      );
    }
    const named =
      agent === undefined || unused ? undefined : (await loadAgents(options)).find(({ name }) => name === agent);
    if (named?.traits.consent) return print(skillSections(skills, named.traits.consent));
    const listed = joinSkillRows(skills);
    const tokens = listed.reduce((sum, skill) => sum + skill.listing_tokens, 0).toLocaleString('en-US');
    const legend = unused
      ? `No agent has used ${listed.length === 1 ? 'this skill' : `these ${listed.length} skills`}, whose listing takes about ${tokens} tokens. \`sri skills why NAME\` tells why.`
      : 'AGENTS: those that ran it, or else those that find it. TOKENS: about what listing the skill costs in every session. `sri skills show NAME` lists its problems.';
    print((unused ? unusedTable : skillTable)(listed), '', color.dim(wrap(legend)));
  });
}

export function explainSkill(
  name: string,
  options: GlobalOptions & { agent?: string; showRequests?: boolean },
): Promise<void> {
  return withBackend(options, async (ask) => {
    if ((await scanAndExport(ask)).interrupted) return;
    const prompts = options.showRequests ? 'shown' : 'compared';
    const explanations = await ask('why', { name, agent: options.agent, missed: { prompts } });
    if (options.json) return printJson(explanations);
    // Group equal answers: several agents may only say that the skill is not installed.
    const alike = groupBy(explanations, ({ message, path, project, missed }) =>
      JSON.stringify([message, path, project, missed]),
    );
    const blocks = [...alike.values()].map((same) => {
      const { reason, causes, note, path, project, missed } = same[0] as Explanation;
      const agents = same.map(({ agent }) => agent).join(', ');
      const where = project === null || isWithin(path ?? '', project) ? '' : ` in ${plain(projectName(project))}`;
      const place = path === null ? '' : `  ${color.dim(plain(withTilde(path)))}`;
      return [
        `${color.bold(plain(agents))}${where}: ${reason.replaceAll('_', ' ')}${place}`,
        ...causes.map(({ message }) => wrap(message, '  ')),
        ...(note === null ? [] : [color.dim(wrap(note, '  '))]),
        ...(missed ? missedTriggerLines(missed) : []),
      ].join('\n');
    });
    print(blocks.join('\n\n'));
  });
}

export function showSkill(
  name: string,
  options: GlobalOptions & { agent?: string; since?: number; lines?: boolean; at?: string },
): Promise<void> {
  return withBackend(options, async (ask) => {
    if ((await scanAndExport(ask)).interrupted) return;
    const request = { name, agent: options.agent, since: options.since };
    const report = await ask('skill_report', request);
    if (!options.lines) return printResult(options, report, skillView);
    const lines = await ask('skill_lines', { ...request, version: options.at });
    const folder = report.versions.find(({ digest }) => digest === lines.version)?.path ?? '';
    printResult(options, { ...report, ...lines }, () => linesView(name, lines, folder));
  });
}
