// The Skills page: one row for each skill that is installed or has run, with their use and cost.
import { Blocks, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SkillRow } from '../../../../core/analysis/skills.js';
import { plural } from '../../../../core/util/lists.js';
import { type ListedSkill, joinSkillRows } from '../../../shared/skill-list.js';
import { pathTo, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, ClearFilter, TextFilter, asOptions, useFilter } from '../../parts/filters.js';
import { count, lastPart } from '../../parts/format.js';
import { FrictionCount } from '../../parts/friction.js';
import { Page, Panel, When } from '../../parts/layout.js';
import { Mark, STATE_LOOKS } from '../../parts/marks.js';
import { Answer, Empty } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const COLUMNS: Column<ListedSkill>[] = [
  {
    title: 'Skill',
    className: 'squeezed',
    cell: ({ name, version, description, shadowed_by, problems, path }) => (
      <Link className="cover" href={withParams(pathTo('skills', name), { version: version ?? undefined })}>
        <strong>{name}</strong>
        <span className="sub clip">
          {shadowed_by ? `Shadowed by ${shadowed_by}` : (problems[0]?.message ?? description ?? path)}
        </span>
      </Link>
    ),
  },
  {
    title: 'Agents',
    className: 'fit',
    cell: ({ agents, scope, project }) => (
      <>
        {agents.join(', ')}{' '}
        {scope !== 'unknown' && <span className="sub">{project ? `${scope}: ${lastPart(project)}` : scope}</span>}
      </>
    ),
  },
  {
    title: 'State',
    className: 'fit',
    cell: ({ state, problems }) => (
      <>
        <Mark look={STATE_LOOKS[state]} />
        {problems.length > 0 && <span className="sub toned doubt">{plural(problems.length, 'problem')}</span>}
      </>
    ),
  },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => (runs ? count(runs) : <span className="dim">0</span>) },
  { title: 'Failed', className: 'fit number toned bad', cell: ({ failures }) => failures > 0 && count(failures) },
  { title: 'Unchecked', className: 'fit number', cell: ({ ok_unchecked }) => ok_unchecked > 0 && count(ok_unchecked) },
  { title: 'Friction', className: 'fit number wide', cell: ({ friction }) => <FrictionCount friction={friction} /> },
  {
    title: 'Listing tokens',
    className: 'fit number dim',
    cell: ({ listing_tokens }) => listing_tokens > 0 && count(listing_tokens),
  },
  {
    title: 'Last run',
    className: 'fit number dim wide',
    cell: ({ last_run_at }) => (last_run_at ? <When at={last_run_at} /> : 'Never'),
  },
];

const SHOWN = [
  ['unused', 'Never used'],
  ['problems', 'With problems'],
  ['all', 'Removed ones too'],
] as const;

const hasProblems = ({ problems, state }: ListedSkill): boolean => problems.length > 0 || state === 'shadowed';

export function SkillsView(): ReactNode {
  const { q = '', agent, show } = useParams();
  const filter = useFilter(['q', 'agent', 'show']);
  const answer = useApi<SkillRow[]>('/skills', { unused: show === 'unused', all: show === 'all' }, { keepLast: true });
  const matches = (skill: ListedSkill): boolean =>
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
          const rows = joinSkillRows(all.filter((row) => !agent || row.agent === agent)).filter(matches);
          // The unused ones come costliest first already.
          if (show !== 'unused') rows.sort((a, b) => b.runs - a.runs);
          if (rows.length > 0) {
            return (
              <Panel
                title={plural(rows.length, 'skill')}
                note="Listing tokens estimate what offering a skill costs in every session."
              >
                <Table label="Catalog" rows={rows} columns={COLUMNS} rowClass={() => 'target'} />
              </Panel>
            );
          }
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
