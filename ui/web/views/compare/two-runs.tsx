// The "Two runs" tab: picks two runs and compares them.
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunComparison } from '../../../../core/analysis/compare-runs.js';
import type { Run } from '../../../../core/model/run.js';
import { shortRunId } from '../../../../core/model/short-ids.js';
import { channelWords } from '../../../shared/run-words.js';
import { currentParams, pathTo, setParams, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, useNames } from '../../parts/filters.js';
import { Panel, When } from '../../parts/layout.js';
import { Mark, runLook } from '../../parts/marks.js';
import { RunTable } from '../../parts/run-table.js';
import { Answer, Empty, NoRuns } from '../../parts/states.js';
import { Comparison } from './comparison.js';

const OFFERED = 50;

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
            <p>{run.summary}</p>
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
  const first = useApi<Run>(pathTo('runs', other ?? ''), {}, { enabled: Boolean(other) }).data;
  const skill = useParams().skill ?? first?.skill;
  const answer = useApi<Run[]>('/runs', { skill, limit: OFFERED });
  const filter = <Choice name="skill" label="Skill" any={first?.skill ?? 'All skills'} options={useNames().skills} />;
  const hrefOf = (run: Run): string => withParams('/compare', { ...currentParams(), [side]: run.id, skill: undefined });
  return (
    <Panel title={`Choose run ${side.toUpperCase()}`} note={`from the latest ${OFFERED}`} actions={filter}>
      <Answer to={answer} what="the runs">
        {(runs) => {
          const others = runs.filter(({ id }) => id !== first?.id);
          if (others.length > 0) return <RunTable runs={others} hrefOf={hrefOf} />;
          if (!skill) return <NoRuns />;
          return (
            <Empty icon={GitCompareArrows} title="This skill has no other run">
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
  return (
    <>
      <div className="pair">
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
