// The Groups tab: compares one skill's runs by version, agent or model.
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ComparedGroup, GroupComparison, Grouping } from '../../../../core/analysis/compare-groups.js';
import type { CheckRate, RunGroup } from '../../../../core/analysis/run-groups.js';
import { FRICTION_KINDS } from '../../../../core/model/friction.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { unique } from '../../../../core/util/lists.js';
import { FRICTION_TITLES, wasNeverTaken } from '../../../shared/run-words.js';
import { useParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, ClearFilter, SCOPE, ScopeFilters, useFilter } from '../../parts/filters.js';
import { capitalized, count, duration, shortTime } from '../../parts/format.js';
import { Panel, Paragraph, Prose } from '../../parts/layout.js';
import { MedianCell, RateCell, StatusMeter, changeWords } from '../../parts/rates.js';
import { Answer, Empty } from '../../parts/states.js';
import { StepName } from '../../parts/step-name.js';
import { type Column, Table } from '../../parts/table.js';

type Measure = [name: ReactNode, cell: (group: RunGroup) => ReactNode];

const MEASURES: Measure[] = [
  ['When', ({ first_at, last_at }) => unique([first_at, last_at].map(shortTime)).join(' to ')],
  ['Runs', (group) => <strong>{count(group.runs)}</strong>],
  ['Verdicts', (group) => <StatusMeter totals={group} />],
  ['Unchecked', (group) => count(group.ok_unchecked)],
  ['OK', (group) => <RateCell rate={group.ok} none="No finished run was checked" />],
  ['Verified', (group) => <RateCell rate={group.verified} />],
  ['Median time', (group) => <MedianCell median={group.duration_ms} words={duration} />],
  ['Median tokens', (group) => <MedianCell median={group.tokens} words={count} />],
];

const frictionMeasures = (groups: readonly RunGroup[]): Measure[] =>
  FRICTION_KINDS.filter((kind) => groups.some(({ friction }) => friction[kind] > 0)).map((kind) => [
    FRICTION_TITLES[kind],
    ({ friction }) => count(friction[kind]),
  ]);

function CheckCell({ check }: { check: CheckRate | undefined }): ReactNode {
  if (!check) return <RateCell rate={null} none="Not expected" />;
  return (
    <>
      <RateCell rate={check.satisfied} none={check.not_evaluable > 0 ? 'Masked: no run could show it' : 'Never due'} />
      {check.strength === 'conditional' && <span className="sub">Optional</span>}
    </>
  );
}

function checkMeasures(groups: readonly RunGroup[]): Measure[] {
  const taken = groups.flatMap(({ checks }) => checks).filter((check) => !wasNeverTaken(check));
  return [...new Map(taken.map(({ name, target }) => [name, target]))].map(([name, target]) => [
    <StepName key={name} name={name} target={target} />,
    ({ checks }) => <CheckCell check={checks.find((each) => each.name === name)} />,
  ]);
}

function titleOf({ key, role }: ComparedGroup, by: Grouping): string {
  if (key === null) return `Unknown ${by}`;
  if (by !== 'version') return key;
  return `${capitalized(role ?? 'version')} (${shortVersion(key)})`;
}

function Report({ comparison }: { comparison: GroupComparison }): ReactNode {
  const { by, note, groups, contrasts, next_step } = comparison;
  const columns: Column<Measure>[] = [
    { title: 'Measure', className: 'measure', cell: ([name]) => name },
    ...groups.map(
      (group): Column<Measure> => ({
        title: titleOf(group, by),
        className: 'group titled',
        cell: ([, cell]) => cell(group),
      }),
    ),
  ];
  return (
    <>
      <Panel title="What the runs show">
        <ul className="rows">
          {next_step && (
            <li>
              <strong>{next_step}</strong>
            </li>
          )}
          {contrasts.map(({ summary, caveats, changes }) => (
            <li key={summary}>
              <strong>{summary}</strong>
              <span className="sub">
                <Prose text={[...(changes ? changeWords(changes) : []), ...caveats].join(' ')} />
              </span>
            </li>
          ))}
          {contrasts.length === 0 && !next_step && (
            <li>No second {by} is known among the skill's runs, so there is nothing to compare yet.</li>
          )}
        </ul>
        <Paragraph className="dim" text={note} />
      </Panel>
      <Panel title={`By ${by}`} note="with 95% intervals in brackets">
        <Table
          label="Groups"
          rows={[...MEASURES, ...frictionMeasures(groups), ...checkMeasures(groups)]}
          columns={columns}
        />
      </Panel>
    </>
  );
}

const OTHER_GROUPINGS = [
  ['agent', 'By agent'],
  ['model', 'By model'],
] as const;

export function Groups(): ReactNode {
  const { skill, by } = useParams();
  const filter = useFilter(SCOPE.filter((name) => name !== 'skill'));
  const answer = useApi<GroupComparison>('/compare', { skill, by, ...filter }, { enabled: Boolean(skill) });
  return (
    <>
      <div className="inline">
        <ScopeFilters anySkill="Choose a skill" />
        <Choice name="by" label="Grouping" any="By version" options={OTHER_GROUPINGS} />
        <ClearFilter filter={filter} />
      </div>
      {skill ? (
        <Answer to={answer} what="the groups">
          {(comparison) =>
            comparison.groups.length > 0 ? (
              <Report comparison={comparison} />
            ) : (
              <Empty
                title={Object.keys(filter).length > 0 ? 'No run matches these filters' : 'This skill has not run yet'}
              />
            )
          }
        </Answer>
      ) : (
        <Empty icon={GitCompareArrows} title="Did my edit help?">
          Choose a skill to set its versions, agents or models side by side.
        </Empty>
      )}
    </>
  );
}
