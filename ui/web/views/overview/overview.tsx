// The Overview page: totals, what needs attention, and verdicts by skill, agent and time.
import './overview.css';
import { CircleCheck, SearchX } from 'lucide-react';
import { type ReactNode, Suspense, lazy } from 'react';
import { Link } from 'wouter';
import type { AttentionItem } from '../../../../core/analysis/attention.js';
import type { Overview, Tally } from '../../../../core/analysis/overview.js';
import { plural } from '../../../../core/util/lists.js';
import { RUN_STATUSES, statusCounts } from '../../../../core/model/run-status.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { STAGES, stageTitle } from '../../../../core/model/vocabulary.js';
import { type Params, pathTo, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { ClearFilter, SCOPE, ScopeFilters, statusFilter, useFilter } from '../../parts/filters.js';
import { count, percent } from '../../parts/format.js';
import { Page, Panel, Prose, When } from '../../parts/layout.js';
import { FRICTION_LOOK, type Look, Mark, STATUS_LOOKS, Shape } from '../../parts/marks.js';
import { ShareMeter, StatusMeter } from '../../parts/rates.js';
import { Answer, Empty, ErrorBoundary, Loading, NoRuns } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const VerdictChart = lazy(() => import('./verdict-chart.js'));

interface Props {
  overview: Overview;
  /** The address of the runs in this scope that also match something more. */
  runsWith: (more: Params) => string;
}

function Totals({ overview, runsWith }: Props): ReactNode {
  const counts = statusCounts(overview);
  return (
    <div className="totals">
      <Link className="target" href={runsWith({})}>
        <span className="dim">Skill runs</span>
        <strong>{count(overview.runs)}</strong>
      </Link>
      {RUN_STATUSES.map((status) => (
        <Link key={status} className="target" href={runsWith(statusFilter(status))}>
          <Mark look={STATUS_LOOKS[status]} />
          <strong>
            {count(counts[status])} <small>{percent(counts[status] / overview.runs)}</small>
          </strong>
        </Link>
      ))}
    </div>
  );
}

function attentionLook({ kind, verdict }: AttentionItem): Look {
  if (kind === 'friction') return FRICTION_LOOK;
  return kind === 'unknown_skill' ? { ...STATUS_LOOKS.failed, tone: 'quiet' } : STATUS_LOOKS[verdict];
}

/** One run opens itself, and several open as a list. */
function attentionAddress(
  { kind, skill, message, runs, latest_run }: AttentionItem,
  runsWith: Props['runsWith'],
): string {
  if (runs === 1) return pathTo('runs', latest_run);
  return runsWith(kind === 'friction' ? { skill, friction: true } : { skill, finding: message });
}

const attentionColumns = (runsWith: Props['runsWith']): Column<AttentionItem>[] => [
  {
    title: 'What went wrong',
    className: 'squeezed',
    cell: (item) => (
      <span className="attention">
        <Shape look={attentionLook(item)} />
        <Link className="cover" href={attentionAddress(item, runsWith)}>
          <span className="block">
            <Prose text={item.message} />
          </span>
          <span className="sub">
            {item.skill}
            {item.stage && ` · at ${stageTitle(item.stage)}`}
            {item.since_version && ` · since version ${shortVersion(item.since_version)}`}
            {!item.in_latest_version && ' · not in the latest version'}
          </span>
        </Link>
      </span>
    ),
  },
  { title: 'Runs', className: 'fit number', cell: (item) => count(item.runs) },
  { title: 'Latest', className: 'fit number dim', cell: (item) => <When at={item.latest_at} /> },
];

function Boundaries({ overview: { boundaries }, runsWith }: Props): ReactNode {
  const most = Math.max(1, ...Object.values(boundaries));
  return (
    <Panel title="Where runs first go wrong">
      <ol className="boundaries">
        {STAGES.map((stage) => (
          <li key={stage}>
            <Link className={boundaries[stage] ? 'target' : 'target none'} href={runsWith({ boundary: stage })}>
              {stageTitle(stage)}
              <ShareMeter share={(boundaries[stage] ?? 0) / most} />
              <span className="number">{count(boundaries[stage] ?? 0)}</span>
            </Link>
          </li>
        ))}
      </ol>
    </Panel>
  );
}

function Gaps({ gaps }: { gaps: Overview['coverage_gaps'] }): ReactNode {
  return (
    <Panel title="Coverage gaps" note="not failures" className="apart">
      <ul className="rows">
        {gaps.map(({ message }) => (
          <li key={message}>
            <Prose text={message} />
          </li>
        ))}
        <li className="dim">
          {gaps.length === 0
            ? 'None: no adapter lacks a stage across many skills.'
            : 'These gaps are in the adapter, not in the skills.'}{' '}
          <Link className="block" href="/settings">
            What each channel can show
          </Link>
        </li>
      </ul>
    </Panel>
  );
}

type TalliesProps<Row> = { by: string; rows: Row[]; link: (row: Row) => [name: string, href: string] };

function Tallies<Row extends Tally>({ by, rows, link }: TalliesProps<Row>): ReactNode {
  const name = (row: Row): ReactNode => (
    <Link className="cover" href={link(row)[1]}>
      {link(row)[0]}
    </Link>
  );
  const columns: Column<Row>[] = [
    { title: 'Name', cell: name },
    { title: 'Verdicts', className: 'third', cell: (row) => <StatusMeter totals={row} /> },
    { title: 'Failed', className: 'fit number', cell: (row) => count(row.verdicts.failed) },
    { title: 'Unchecked', className: 'fit number', cell: (row) => count(row.ok_unchecked) },
    { title: 'Runs', className: 'fit number', cell: (row) => count(row.runs) },
  ];
  return (
    <Panel title={`By ${by}`} className="late">
      <Table label={`Runs by ${by}`} rows={rows} columns={columns} rowClass={() => 'target'} first={8} />
    </Panel>
  );
}

function Dashboard(props: Props): ReactNode {
  const { overview, runsWith } = props;
  const { attention, ok_unchecked } = overview;
  const scope = useFilter(SCOPE.filter((name) => name !== 'skill'));
  return (
    <>
      <Totals {...props} />
      <div className="with-side wider">
        <div className="stack">
          <Panel title="Needs attention" note={attention.length > 0 && plural(attention.length, 'problem')}>
            {attention.length > 0 ? (
              <Table
                label="Problems"
                rows={attention}
                columns={attentionColumns(runsWith)}
                rowClass={() => 'target'}
                first={8}
              />
            ) : (
              <Empty
                icon={ok_unchecked > 0 ? STATUS_LOOKS.unchecked.icon : CircleCheck}
                title="Nothing needs attention"
              >
                {ok_unchecked > 0 && (
                  <Link href={runsWith(statusFilter('unchecked'))}>
                    {plural(ok_unchecked, 'run')} could not be checked
                  </Link>
                )}
              </Empty>
            )}
          </Panel>
          <Tallies
            by="skill"
            rows={overview.by_skill}
            link={({ skill }) => [skill, withParams(pathTo('skills', skill), scope)]}
          />
        </div>
        <div className="stack">
          <Panel title="Verdicts over time" note={`by ${overview.period}${overview.period === 'hour' ? '' : ', UTC'}`}>
            <div className="chart">
              <ErrorBoundary>
                <Suspense fallback={<Loading what="the chart" />}>
                  <VerdictChart overview={overview} />
                </Suspense>
              </ErrorBoundary>
            </div>
          </Panel>
          <Boundaries {...props} />
          <Gaps gaps={overview.coverage_gaps} />
          <Tallies by="agent" rows={overview.by_agent} link={({ agent }) => [agent, runsWith({ agent })]} />
        </div>
      </div>
    </>
  );
}

export function OverviewView(): ReactNode {
  const scope = useFilter(SCOPE);
  const answer = useApi<Overview>('/overview', scope, { keepLast: true });
  const filtered = Object.keys(scope).length > 0;
  return (
    <Page title="Overview">
      {(filtered || answer.data?.runs !== 0) && (
        <div className="inline">
          <ScopeFilters />
          <ClearFilter filter={scope} />
        </div>
      )}
      <Answer to={answer} what="the overview">
        {(overview) => {
          if (overview.runs > 0)
            return <Dashboard overview={overview} runsWith={(more) => withParams('/runs', { ...scope, ...more })} />;
          return filtered ? (
            <Empty icon={SearchX} title="No run matches these filters">
              <ClearFilter filter={scope} />
            </Empty>
          ) : (
            <NoRuns />
          );
        }}
      </Answer>
    </Page>
  );
}
