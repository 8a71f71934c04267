// The Skills page: one row for each skill that is installed or has run, with their use and cost.
import { Blocks, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SkillRow } from '../../../../core/analysis/skills.js';
import { type ListedSkill, joinSkillRows } from '../../../shared/skill-list.js';
import { useParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, ClearFilter, TextFilter, asOptions, useFilter } from '../../parts/filters.js';
import { Page } from '../../parts/layout.js';
import { Answer, Empty } from '../../parts/states.js';
import { SkillTable, problemCount } from './skill-table.js';

const SHOWN = [
  ['unused', 'Never used'],
  ['problems', 'With problems'],
  ['errors', 'With errors'],
  ['all', 'Removed ones too'],
] as const;

const hasProblems = ({ problems, state }: ListedSkill): boolean => problems.length > 0 || state === 'shadowed';

export function SkillsView(): ReactNode {
  const { q = '', agent, show } = useParams();
  const filter = useFilter(['q', 'agent', 'show']);
  const answer = useApi<SkillRow[]>('/skills', { unused: show === 'unused', all: show === 'all' }, { keepLast: true });
  const matches = (skill: ListedSkill): boolean =>
    (show !== 'errors' || problemCount(skill, 'error') > 0) &&
    (show !== 'problems' || hasProblems(skill)) &&
    `${skill.name} ${skill.description ?? ''}`.toLowerCase().includes(q.trim().toLowerCase());
  return (
    <Page title="Skills">
      <div className="inline">
        <TextFilter name="q" label="Search" />
        <Choice
          name="agent"
          label="Agent"
          any="All agents"
          options={asOptions(answer.data?.map((skill) => skill.agent) ?? [])}
        />
        <Choice name="show" label="Show" any="All skills" options={SHOWN} />
        <ClearFilter filter={filter} />
      </div>
      <Answer to={answer} what="the skills">
        {(all) => {
          const rows = all.filter((row) => !agent || row.agent === agent);
          const skills = joinSkillRows(rows).filter(matches);
          if (skills.length > 0) return <SkillTable skills={skills} rows={rows} />;
          return Object.keys(filter).length > 0 ? (
            <Empty icon={SearchX} title="No skill matches these filters">
              <ClearFilter filter={filter} />
            </Empty>
          ) : (
            <Empty icon={Blocks} title="No skill was found">
              sri looks in each agent's skill folders, such as `~/.claude/skills`, and in the projects that have
              sessions. Run `sri scan` in a project to add its skills.
            </Empty>
          );
        }}
      </Answer>
    </Page>
  );
}
