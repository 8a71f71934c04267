// The sortable table of the Skills page, with the total cost of listing its skills.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SkillRow } from '../../../../core/analysis/skills.js';
import { frictionCount } from '../../../../core/model/friction.js';
import { groupBy, plural } from '../../../../core/util/lists.js';
import { type ListedSkill, listingCosts } from '../../../shared/skill-list.js';
import { pathTo, useParams, withParams } from '../../data/address.js';
import { count, lastPart } from '../../parts/format.js';
import { FrictionCount } from '../../parts/friction.js';
import { Panel, Prose, When } from '../../parts/layout.js';
import { Mark, STATE_LOOKS } from '../../parts/marks.js';
import { OneLine } from '../../parts/one-line.js';
import { type Column, type Order, Table } from '../../parts/table.js';

interface SkillColumn extends Column<ListedSkill> {
  /** The column's name in the URL, and what it sorts by. Numbers and times go from the highest down. */
  sort: [name: string, key: (skill: ListedSkill) => string | number];
}

export const problemCount = ({ problems }: ListedSkill, wanted: 'error' | 'warning'): number =>
  problems.filter(({ severity }) => severity === wanted).length;

function About({ skill: { shadowed_by, problems, description, path } }: { skill: ListedSkill }): ReactNode {
  const problem = problems.find(({ severity }) => severity === 'error') ?? problems[0];
  if (shadowed_by) return <OneLine text={`Shadowed by ${shadowed_by}`} />;
  const text = problem?.message ?? description;
  if (text === null) return path && <OneLine text={path} />;
  return (
    <span className="clip block">
      <Prose text={text} />
    </span>
  );
}

const nameColumn = (hrefOf: (skill: ListedSkill) => string): SkillColumn => ({
  title: 'Skill',
  className: 'squeezed',
  sort: ['name', ({ name }) => name],
  cell: (skill) => (
    <Link className="cover" href={hrefOf(skill)}>
      <strong>{skill.name}</strong>
      <span className="sub">
        <About skill={skill} />
      </span>
    </Link>
  ),
});

const countColumn = (title: string, key: (skill: ListedSkill) => number, className = ''): SkillColumn => ({
  title,
  className: `fit number ${className}`,
  sort: [title.toLowerCase().replace(' ', '_'), key],
  cell: (skill) => key(skill) > 0 && count(key(skill)),
});

const COLUMNS: SkillColumn[] = [
  {
    title: 'Agents',
    className: 'fit',
    sort: ['agents', ({ agents }) => agents.join()],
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
    // Errors come first, then warnings.
    sort: ['state', (skill) => problemCount(skill, 'error') * 1000 + problemCount(skill, 'warning')],
    cell: (skill) => (
      <>
        <Mark look={STATE_LOOKS[skill.state]} />
        {(['error', 'warning'] as const)
          .filter((severity) => problemCount(skill, severity) > 0)
          .map((severity) => (
            <span key={severity} className={`sub toned ${severity === 'error' ? 'bad' : 'doubt'}`}>
              {' '}
              {plural(problemCount(skill, severity), severity)}
            </span>
          ))}
      </>
    ),
  },
  {
    ...countColumn('Runs', ({ runs }) => runs),
    cell: ({ runs }) => (runs ? count(runs) : <span className="dim">0</span>),
  },
  countColumn('Failed', ({ failures }) => failures, 'toned bad'),
  countColumn('Unchecked', ({ ok_unchecked }) => ok_unchecked),
  {
    ...countColumn('Friction', ({ friction }) => frictionCount(friction), 'wide'),
    cell: ({ friction }) => <FrictionCount friction={friction} />,
  },
  countColumn('Listing tokens', ({ listing_tokens }) => listing_tokens, 'dim'),
  {
    ...countColumn('Last run', ({ last_run_at }) => (last_run_at ? Date.parse(last_run_at) : 0), 'dim wide'),
    cell: ({ last_run_at }) => (last_run_at ? <When at={last_run_at} /> : 'Never'),
  },
];

function costWords(rows: readonly SkillRow[]): string {
  const costs = listingCosts(rows).map(({ agent, tokens }) => `${plural(tokens, 'token')} in ${agent}`);
  return costs.length > 0 ? `Listing them costs a session about ${costs.join(', ')}.` : '';
}

/** `rows` are the API's, from which `skills` were joined. */
export function SkillTable({ skills, rows }: { skills: ListedSkill[]; rows: SkillRow[] }): ReactNode {
  const { agent, show, sort, order } = useParams();
  const byName = groupBy(skills, ({ name }) => name);
  // A row that is one agent's, beside another of the same name, must not open the runs of both.
  const agentOf = ({ name, agents }: ListedSkill): string | undefined =>
    agent ?? (agents.length === 1 && byName.get(name)?.length !== 1 ? agents[0] : undefined);
  const hrefOf = (skill: ListedSkill): string =>
    withParams(pathTo('skills', skill.name), { version: skill.version, agent: agentOf(skill) });
  const columns = [nameColumn(hrefOf), ...COLUMNS];
  const named = (name: string | undefined): SkillColumn | undefined => columns.find((each) => each.sort[0] === name);
  const chosen = named(sort) ?? (named(show === 'unused' ? 'listing_tokens' : 'runs') as SkillColumn);
  const usualOf = ({ sort: [, key] }: SkillColumn): Order =>
    typeof key(skills[0] as ListedSkill) === 'string' ? 'asc' : 'desc';
  const direction = order === 'asc' || order === 'desc' ? order : usualOf(chosen);
  const sorted = skills.toSorted((a, b) => {
    const [first, second] = (direction === 'asc' ? [a, b] : [b, a]).map(chosen.sort[1]);
    return typeof first === 'string' ? first.localeCompare(String(second)) : Number(first) - Number(second);
  });
  const sortable = columns.map((column) => ({
    ...column,
    sorting: { sort: column.sort[0], usual: usualOf(column), order: column === chosen ? direction : undefined },
  }));
  return (
    <Panel title={plural(skills.length, 'skill')} note={costWords(rows.filter(({ name }) => byName.has(name)))}>
      <Table label="Catalog" rows={sorted} columns={sortable} rowClass={() => 'target'} />
    </Panel>
  );
}
