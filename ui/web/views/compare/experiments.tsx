// The Experiments tab: the list of experiments, and the report of one.
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Effect } from '../../../../core/analysis/experiments/effect.js';
import type { ArmReport, ExperimentReport } from '../../../../core/analysis/experiments/report.js';
import type { Estimate } from '../../../../core/analysis/statistics.js';
import { plural } from '../../../../core/util/lists.js';
import type { ExperimentRow } from '../../../../core/store/write/experiments.js';
import { pathTo, setParams, useParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, asOptions } from '../../parts/filters.js';
import { count, percent } from '../../parts/format.js';
import { Facts, Panel, Paragraph, When } from '../../parts/layout.js';
import { GRADE_LOOKS, Mark, blank } from '../../parts/marks.js';
import { RateCell } from '../../parts/rates.js';
import { Answer, Empty } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const LIST: Column<ExperimentRow>[] = [
  {
    title: 'Experiment',
    cell: ({ name }) => (
      <Link className="cover" href={pathTo('compare', 'experiments', name)}>
        <strong>{name}</strong>
      </Link>
    ),
  },
  { title: 'Arms', className: 'dim', cell: ({ arms }) => arms.join(', ') },
  { title: 'Tasks', className: 'fit number', cell: ({ tasks }) => count(tasks) },
  { title: 'Trials', className: 'fit number', cell: ({ trials }) => count(trials) },
  { title: 'Imported', className: 'fit number dim', cell: ({ imported_at }) => <When at={imported_at} /> },
];

export function Experiments(): ReactNode {
  return (
    <Answer to={useApi<ExperimentRow[]>('/experiments')} what="the experiments">
      {(all) =>
        all.length > 0 ? (
          <Panel title="Experiments" note="controlled trials, the only way to measure a skill's effect">
            <Table label="List of experiments" rows={all} columns={LIST} rowClass={() => 'target'} />
          </Panel>
        ) : (
          <Empty icon={FlaskConical} title="No experiment has been imported">
            Give your agent the same tasks with and without a skill, note which passed, and load the trials with `sri
            experiment import FILE`.
          </Empty>
        )
      }
    </Answer>
  );
}

/** On a scale from -100 to +100 points. The summary gives the same figures in words. */
function Interval({ difference: { value, low, high } }: { difference: Estimate }): ReactNode {
  const at = (share: number): string => `${(share + 1) * 50}%`;
  return (
    <div className="interval" aria-hidden>
      <div>
        <i style={{ left: at(low), width: `${(high - low) * 50}%` }} />
        <b style={{ left: at(value) }} />
      </div>
      <span>−100 points</span>
      <span>no difference</span>
      <span>+100 points</span>
    </div>
  );
}

function EffectPanel({ effect }: { effect: Effect }): ReactNode {
  const { arm, control, grade, summary, difference, tasks } = effect;
  const named = (names: string[]): ReactNode =>
    names.length > 0 && (
      <>
        {plural(names.length, 'task')}
        <span className="sub clip" title={names.join(', ')}>
          {names.join(', ')}
        </span>
      </>
    );
  return (
    <Panel
      title={`${arm} against ${control}`}
      actions={<Mark look={grade ? GRADE_LOOKS[grade] : blank('No claim')} badge />}
    >
      <div className="stack padded">
        <Paragraph className="lead" text={summary} />
        {difference && (
          <>
            <Interval difference={difference} />
            <Facts of={{ Better: named(tasks.better), Worse: named(tasks.worse), 'The same': named(tasks.same) }} />
            <p className="dim">
              Tasks are paired, and the test is exact. The result holds if the arms differed in nothing but the skill.
            </p>
          </>
        )}
      </div>
    </Panel>
  );
}

function Report({ report, pairedOnly }: { report: ExperimentReport; pairedOnly: boolean }): ReactNode {
  const { name, skill, control, arms, effects, summary, warnings } = report;
  const columns: Column<ArmReport>[] = [
    {
      title: 'Arm',
      cell: ({ arm }) => (
        <>
          {arm} {arm === control && <span className="tag">control</span>}
        </>
      ),
    },
    { title: 'Tasks', className: 'number', cell: ({ tasks }) => count(tasks) },
    {
      title: 'Trials passed',
      className: 'number',
      cell: ({ passed, trials }) => `${count(passed)} of ${count(trials)} (${percent(passed / trials)})`,
    },
    {
      title: 'The skill loaded',
      className: 'third titled',
      cell: ({ loaded }) => <RateCell rate={loaded} none="No session is stored" />,
    },
  ];
  return (
    <>
      <div className="headline">
        <div className="inline">
          <h2>{name}</h2>
          {skill && <span className="dim">an experiment on {skill}</span>}
          <div className="actions">
            {effects.some(({ unpaired }) => unpaired.length > 0) && (
              <label className="inline">
                <input type="checkbox" checked={pairedOnly} onChange={() => setParams({ paired_only: !pairedOnly })} />
                Leave out unpaired tasks
              </label>
            )}
            <Choice
              name="control"
              label="Control"
              any={control ? `Control: ${control}` : 'Choose the control'}
              options={asOptions(arms.map(({ arm }) => arm))}
            />
          </div>
        </div>
        {effects.length === 0 && <Paragraph className="lead" text={summary} />}
      </div>
      {effects.map((effect) => (
        <EffectPanel key={effect.arm} effect={effect} />
      ))}
      <Panel title="Arms">
        <Table label="List of arms" rows={arms} columns={columns} />
        {warnings.map((warning) => (
          <Paragraph key={warning} className="toned doubt" text={warning} />
        ))}
      </Panel>
    </>
  );
}

export function Experiment({ name }: { name: string }): ReactNode {
  const { control, paired_only } = useParams();
  const answer = useApi<ExperimentReport>(pathTo('experiments', name), { control, paired_only }, { keepLast: true });
  return (
    <Answer to={answer} what="this experiment">
      {(report) => <Report report={report} pairedOnly={paired_only === 'true'} />}
    </Answer>
  );
}
