import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GroupComparison } from '../../../../core/analysis/compare-groups.js';
import type { CheckRate, RunGroup } from '../../../../core/analysis/run-groups.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { useParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, useNames } from '../../parts/filters.js';
import { count, duration } from '../../parts/format.js';
import { Panel, Prose } from '../../parts/layout.js';
import { VerdictMeter } from '../../parts/meters.js';
import { MedianCell, RateCell, changeWords } from '../../parts/rates.js';
import { Answer, Empty } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';
import { requirementVerb } from '../run/items.js';

type Measure = [name: ReactNode, cell: (group: RunGroup) => ReactNode];

const MEASURES: Measure[] = [
  ['Runs', (group) => <strong>{count(group.runs)}</strong>],
  ['Verdicts', (group) => <VerdictMeter verdicts={group.verdicts} />],
  ['OK', (group) => <RateCell rate={group.ok} />],
  ['Verified', (group) => <RateCell rate={group.verified} />],
  ['Median time', (group) => <MedianCell median={group.duration_ms} words={duration} />],
  ['Median tokens', (group) => <MedianCell median={group.tokens} words={count} />],
];

const keyOf = ({ kind, target, strength }: CheckRate): string => `${kind} ${strength} ${target}`;

function checkMeasures(groups: readonly RunGroup[]): Measure[] {
  const all = new Map(groups.flatMap(({ checks }) => checks).map((check) => [keyOf(check), check]));
  return [...all].map(([key, check]) => [
    <span key={key}>
      {requirementVerb(check)} <code className="chip">{check.target}</code>
      {check.strength === 'conditional' && <span className="dim"> if needed</span>}
    </span>,
    (group) => {
      const own = group.checks.find((each) => keyOf(each) === key);
      return <RateCell rate={own?.satisfied ?? null} none={own ? 'Masked: no run could show it' : 'Not expected'} />;
    },
  ]);
}

function Report({ comparison: { by, note, groups, contrasts } }: { comparison: GroupComparison }): ReactNode {
  const columns: Column<Measure>[] = [
    { title: 'Measure', className: 'measure', cell: ([name]) => name },
    ...groups.map(
      (group): Column<Measure> => ({
        title: group.key === null ? `Unknown ${by}` : by === 'version' ? shortVersion(group.key) : group.key,
        className: 'group',
        cell: ([, cell]) => cell(group),
      }),
    ),
  ];
  return (
    <>
      <Panel title="What the runs show">
        <ul className="rows">
          {contrasts.map(({ key, summary, caveats, changes }) => (
            <li key={key}>
              <strong>{summary}</strong>
              <span className="sub">{[...(changes ? changeWords(changes) : []), ...caveats].join(' ')}</span>
            </li>
          ))}
          {contrasts.length === 0 && (
            <li>No second {by} is known among its runs, so there is nothing to compare yet.</li>
          )}
        </ul>
        <p className="dim">
          <Prose text={note} />
        </p>
      </Panel>
      <Panel title={`By ${by}`} note="with 95% intervals in brackets">
        <Table label="Groups" rows={[...MEASURES, ...checkMeasures(groups)]} columns={columns} />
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
  const answer = useApi<GroupComparison>('/compare', { skill, by }, { enabled: Boolean(skill) });
  return (
    <>
      <div className="inline">
        <Choice name="skill" label="Skill" any="Choose a skill" options={useNames().skills} />
        <Choice name="by" label="Grouping" any="By version" options={OTHER_GROUPINGS} />
      </div>
      {skill ? (
        <Answer to={answer} what="the groups">
          {(comparison) =>
            comparison.groups.length > 0 ? (
              <Report comparison={comparison} />
            ) : (
              <Empty title="This skill has not run yet" />
            )
          }
        </Answer>
      ) : (
        <Empty icon={GitCompareArrows} title="Did my edit help?">
          <p>Choose a skill to set its versions, agents or models side by side.</p>
        </Empty>
      )}
    </>
  );
}
