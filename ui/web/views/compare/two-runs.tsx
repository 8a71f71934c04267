// The "Two runs" tab: picks two runs and compares them.
import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import type { RunComparison } from '../../../../core/analysis/compare-runs.js';
import type { Run } from '../../../../core/model/run.js';
import { shortRunId } from '../../../../core/model/short-ids.js';
import { channelWords } from '../../../shared/run-words.js';
import { currentParams, pathTo, setParams, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { useRunPages } from '../../data/run-pages.js';
import { Choice, useNames } from '../../parts/filters.js';
import { Panel, Paragraph, When } from '../../parts/layout.js';
import { Mark, runLook } from '../../parts/marks.js';
import { RunTable } from '../../parts/run-table.js';
import { Answer, Empty, NoRuns } from '../../parts/states.js';
import { type Column, ShowMore } from '../../parts/table.js';
import { Comparison } from './comparison.js';

const PAGE_SIZE = 50;

function Side({ side, id }: { side: 'a' | 'b'; id: string | undefined }): ReactNode {
  const answer = useApi<Run>(pathTo('runs', id ?? ''), {}, { enabled: Boolean(id) });
  const title = `Run ${side.toUpperCase()}`;
  if (!id) {
    return (
      <Panel title={title} className="apart">
        <p className="dim">Not chosen yet.</p>
      </Panel>
    );
  }
  const change = (
    <button
      type="button"
      className="link"
      aria-label={`Change ${title}`}
      onClick={() => setParams({ [side]: undefined, same_task: undefined })}
    >
      Change
    </button>
  );
  return (
    <Panel title={title} note={<Link href={pathTo('runs', id)}>{shortRunId(id)}</Link>} actions={change}>
      <Answer to={answer} what="this run">
        {(run) => (
          <div className="headline padded">
            <div className="inline">
              <h3>{run.skill}</h3>
              <Mark look={runLook(run)} badge />
            </div>
            <Paragraph text={run.summary} />
            <div className="context">
              <span>{run.agent}</span>
              <When at={run.started_at} />
              <span>{channelWords(run.channels)}</span>
            </div>
          </div>
        )}
      </Answer>
    </Panel>
  );
}

function Picker({ side, other }: { side: 'a' | 'b'; other: string | undefined }): ReactNode {
  const chosen = useApi<Run>(pathTo('runs', other ?? ''), {}, { enabled: Boolean(other) });
  const first = chosen.data;
  const { skill = first?.skill, agent } = useParams();
  const list = useRunPages(withParams('/runs', { skill, agent, limit: PAGE_SIZE }), !chosen.isLoading);
  const { skills, agents } = useNames();
  const filters = (
    <>
      <Choice name="skill" label="Skill" any={first?.skill ?? 'All skills'} options={skills} />
      <Choice name="agent" label="Agent" any="All agents" options={agents} />
    </>
  );
  const hrefOf = (run: Run): string => withParams('/compare', { ...currentParams(), [side]: run.id, skill: undefined });
  const id: Column<Run> = {
    title: 'Id',
    className: 'fit dim',
    cell: (run) => (
      <>
        <code>{shortRunId(run.id)}</code>{' '}
        {run.prompt_hash !== null && run.prompt_hash === first?.prompt_hash && <span className="tag">same prompt</span>}
      </>
    ),
  };
  return (
    <Panel title={`Choose run ${side.toUpperCase()}`} note="newest first" actions={filters}>
      <Answer to={list} what="the runs">
        {({ pages }) => {
          const runs = pages.flatMap((page) => page.runs);
          const others = runs.filter((run) => run.id !== first?.id);
          if (others.length > 0) {
            const left = list.hasNextPage ? Math.max(1, (pages.at(-1)?.total ?? 0) - runs.length) : 0;
            return (
              <>
                <RunTable runs={others} hrefOf={hrefOf} moreColumns={[id]} first={Infinity} />
                <ShowMore left={left} onClick={() => void list.fetchNextPage()} />
              </>
            );
          }
          if (!skill && !agent) return <NoRuns />;
          return (
            <Empty icon={GitCompareArrows} title={agent ? 'No other run matches' : 'This skill has no other run'}>
              Give your agent the same task again, and its run appears here.
            </Empty>
          );
        }}
      </Answer>
    </Panel>
  );
}

export function TwoRuns(): ReactNode {
  const { a, b, same_task } = useParams();
  const answer = useApi<RunComparison>('/compare', { a, b, same_task }, { enabled: Boolean(a && b), keepLast: true });
  const pair = useRef<HTMLDivElement>(null);
  // A run may be chosen far down the list, from where the choice would not be seen.
  useEffect(() => {
    if (!a && !b) return;
    pair.current?.focus({ preventScroll: true });
    pair.current?.closest('main')?.scrollTo({ top: 0 });
  }, [a, b]);
  return (
    <>
      <div className="pair" ref={pair} tabIndex={-1}>
        <Side side="a" id={a} />
        <Side side="b" id={b} />
      </div>
      {a && b ? (
        <Answer to={answer} what="the comparison">
          {(comparison) => <Comparison comparison={comparison} sameTask={same_task === 'true'} />}
        </Answer>
      ) : (
        <Picker side={a ? 'b' : 'a'} other={a || b} />
      )}
    </>
  );
}
