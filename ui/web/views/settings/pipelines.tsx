// The Pipelines tab: each pipeline's components, with live counts.
import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural } from '../../../../core/util/lists.js';
import type { PipelineActivity } from '../../../../pipelines/operations/component-status.js';
import { POLLED, useApi } from '../../data/api.js';
import { count } from '../../parts/format.js';
import { Panel } from '../../parts/layout.js';
import { Answer } from '../../parts/states.js';

type Outline = PipelineActivity['pipelines'][number];
type Step = [title: string, ids: string[], counts?: (id: string) => string[]];

function stepsOf(pipeline: Outline, { adapters, store, engine, exporters }: PipelineActivity['counts']): Step[] {
  const waiting = engine.pending_sessions > 0 ? [`${plural(engine.pending_sessions, 'session')} waiting`] : [];
  return [
    ['Receivers', pipeline.receivers],
    ['Adapters', pipeline.adapters, (id) => [plural(adapters[id]?.events ?? 0, 'event')]],
    ['Redactors', ['allow-list', ...pipeline.redactors]],
    ['Store', ['evidence'], () => [plural(store.events, 'event'), plural(store.sessions, 'session')]],
    ['Engine', [pipeline.engine], () => [plural(engine.runs, 'run'), ...waiting]],
    [
      'Exporters',
      pipeline.exporters,
      (id) => [`${count(exporters[id]?.sent ?? 0)} sent`, `${count(exporters[id]?.pending ?? 0)} pending`],
    ],
  ];
}

const Graph = ({ steps }: { steps: Step[] }): ReactNode => (
  <ol className="graph">
    {steps.map(([title, ids, counts], at) => (
      <li key={title}>
        <h3>{title}</h3>
        <div>
          {at > 0 && <ArrowRight size={16} />}
          <ul>
            {ids.map((id) => (
              <li key={id}>
                {id}
                {counts?.(id).map((line) => (
                  <span key={line} className="sub">
                    {line}
                  </span>
                ))}
              </li>
            ))}
            {ids.length === 0 && <li className="dim">None</li>}
          </ul>
        </div>
      </li>
    ))}
  </ol>
);

export function Pipelines(): ReactNode {
  return (
    <Answer to={useApi<PipelineActivity>('/pipelines', {}, POLLED)} what="the pipelines">
      {({ pipelines, counts }) => (
        <>
          {pipelines.map((pipeline) => (
            <Panel key={pipeline.name} title={pipeline.name} note="with live counts">
              <Graph steps={stepsOf(pipeline, counts)} />
            </Panel>
          ))}
          <p className="dim">
            The order is fixed, so nothing can bypass redaction.
            {pipelines.length > 1 && ' The pipelines share the store, so each count covers them all.'}
          </p>
        </>
      )}
    </Answer>
  );
}
