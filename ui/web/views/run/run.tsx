import './run.css';
import './waterfall.css';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunDetail } from '../../../../core/model/run-detail.js';
import { shortRunId } from '../../../../core/model/short-ids.js';
import { channelWords } from '../../../run-words.js';
import { pathTo, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { duration, lastPart } from '../../parts/format.js';
import { Page, Prose, When } from '../../parts/layout.js';
import { Mark, verdictLook } from '../../parts/marks.js';
import { Answer } from '../../parts/states.js';
import { Checks, Findings } from './checks.js';
import { Details } from './details.js';
import { Inferences } from './inferences.js';
import { Inspector } from './inspector.js';
import { itemOf } from './items.js';
import { OutcomePanel } from './outcome.js';
import { Panorama } from './panorama.js';
import { Waterfall } from './waterfall.js';

function Story({ run }: { run: RunDetail }): ReactNode {
  const key = useParams().inspect;
  const item = key === undefined ? undefined : itemOf(run, key);
  return (
    <>
      <div className="headline">
        <div className="inline">
          <h2>
            <Link href={pathTo('skills', run.skill)}>{run.skill}</Link>
          </h2>
          <Mark look={verdictLook(run)} badge />
        </div>
        <p className="lead">
          <Prose text={run.summary} />
        </p>
        <div className="context">
          <span>{run.agent}</span>
          {run.project && <span title={run.project}>{lastPart(run.project)}</span>}
          <When at={run.started_at} />
          {run.duration_ms !== null && <span>{duration(run.duration_ms)}</span>}
          <span>{channelWords(run.channels)}</span>
        </div>
      </div>
      <Panorama run={run} chosen={key} />
      <div className="with-side">
        <div className="stack">
          <Checks run={run} />
          <Waterfall run={run} chosen={item?.entries ?? []} />
        </div>
        <div className="stack">
          <OutcomePanel outcome={run.outcome} />
          <Findings run={run} />
          <Inferences run={run} />
          <Details run={run} />
        </div>
      </div>
      {item && <Inspector key={key} run={run} item={item} />}
    </>
  );
}

export function RunView({ id }: { id: string }): ReactNode {
  const answer = useApi<RunDetail>(pathTo('runs', id));
  const run = answer.data;
  return (
    <Page
      title={shortRunId(run?.id ?? id)}
      under={['Runs', '/runs']}
      actions={
        run && (
          <Link className="button" href={withParams('/compare', { a: run.id })}>
            <GitCompareArrows size={15} /> Compare
          </Link>
        )
      }
    >
      <Answer to={answer} what="this run">
        {(found) => <Story run={found} />}
      </Answer>
    </Page>
  );
}
