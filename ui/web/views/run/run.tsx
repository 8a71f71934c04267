// The page of one run. The other files in this folder are its panels.
import './run.css';
import './waterfall.css';
import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { shortRunId } from '../../../../core/model/short-ids.js';
import type { RunWithRelated } from '../../../../core/store/read/related-runs.js';
import { channelWords, timeWords } from '../../../shared/run-words.js';
import { pathTo, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { duration, lastPart } from '../../parts/format.js';
import { FrictionPanel } from '../../parts/friction.js';
import { Page, Paragraph, When } from '../../parts/layout.js';
import { Mark, runLook } from '../../parts/marks.js';
import { Answer } from '../../parts/states.js';
import { Checks, Findings } from './checks.js';
import { Details } from './details.js';
import { Inferences } from './inferences.js';
import { Inspector } from './inspector.js';
import { itemOf } from './items.js';
import { OutcomePanel } from './outcome.js';
import { Panorama } from './panorama.js';
import { RelatedRuns } from './related-runs.js';
import { Waterfall } from './waterfall.js';

function RunContent({ run }: { run: RunWithRelated }): ReactNode {
  const key = useParams().inspect;
  const item = key === undefined ? undefined : itemOf(run, key);
  return (
    <>
      <div className="headline">
        <div className="inline">
          <h2>
            <Link href={pathTo('skills', run.skill)}>{run.skill}</Link>
          </h2>
          <Mark look={runLook(run)} badge />
        </div>
        <Paragraph className="lead" text={run.summary} />
        <div className="context">
          <span>{run.agent}</span>
          {run.project && <span title={run.project}>{lastPart(run.repository ?? run.project)}</span>}
          <When at={run.started_at} />
          {timeWords(run, duration).map((words) => (
            <span key={words}>{words}</span>
          ))}
          <span>{channelWords(run.channels)}</span>
        </div>
      </div>
      <Panorama run={run} chosen={key} />
      <div className="with-side run-panels">
        <div className="stack">
          <OutcomePanel outcome={run.outcome} />
          <Findings run={run} />
        </div>
        <div className="stack steps-taken">
          <Checks run={run} />
          <Waterfall run={run} chosen={item?.entries ?? []} />
        </div>
        <div className="stack">
          <FrictionPanel friction={run.friction} />
          <RelatedRuns run={run} />
          <Inferences run={run} />
          <Details run={run} />
        </div>
      </div>
      {key && <Inspector key={key} run={run} itemKey={key} item={item} />}
    </>
  );
}

export function RunView({ id }: { id: string }): ReactNode {
  const answer = useApi<RunWithRelated>(pathTo('runs', id));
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
        {(found) => <RunContent run={found} />}
      </Answer>
    </Page>
  );
}
