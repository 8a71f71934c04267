// The Inferences panel of the run page: what the explainers suggest.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Cited } from '../../../../core/analysis/inferences.js';
import type { Run } from '../../../../core/model/run.js';
import { shortRunId } from '../../../../core/model/short-ids.js';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { pathTo, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Panel, Paragraph, Prose } from '../../parts/layout.js';
import { GRADE_LOOKS, Mark } from '../../parts/marks.js';
import { Answer } from '../../parts/states.js';
import { inspects } from './inspect.js';

function Citing({ cited: { kind, id, label }, run }: { cited: Cited; run: Run }): ReactNode {
  if (kind === 'run') return <Link href={pathTo('runs', id)}>{label}</Link>;
  if (kind === 'version') return <Link href={withParams(pathTo('skills', run.skill), { version: id })}>{label}</Link>;
  return (
    <button type="button" className="link" {...inspects(`event:${id}`)}>
      {label}
    </button>
  );
}

function Explanation({ run, answer }: { run: Run; answer: AnswerOf<'explain'> }): ReactNode {
  const { inferences, explainers } = answer;
  const noInferences = explainers.length === 0 ? 'The config has no explainer.' : 'No explainer has anything to add.';
  return (
    <ul className="rows">
      {inferences.map(({ message, next_step, evidence, missing, explainer }, at) => (
        <li key={at} className="inference">
          <Paragraph text={message} />
          <p>
            <strong>Next:</strong> <Prose text={next_step} />
          </p>
          <details>
            <summary>Evidence, and what is missing</summary>
            <ul>
              {evidence.map((cited) => (
                <li key={cited.id}>
                  <Citing cited={cited} run={run} />
                </li>
              ))}
              {missing.map((signal) => (
                <li key={signal}>
                  Missing: <Prose text={signal} />
                </li>
              ))}
              <li>Explainer: {explainer}</li>
            </ul>
          </details>
        </li>
      ))}
      {inferences.length === 0 && <li className="dim">{noInferences}</li>}
      {explainers
        .filter(({ status }) => status === 'failed' || status === 'not_asked')
        .map(({ id, error }) => (
          <li key={id} className="dim">
            <p>
              {id} {error === null ? 'uses the network, so this page does not ask it.' : `failed: ${error}.`}{' '}
              <code>sri explain {shortRunId(run.id)}</code> asks it.
            </p>
          </li>
        ))}
    </ul>
  );
}

export function Inferences({ run }: { run: Run }): ReactNode {
  const answer = useApi<AnswerOf<'explain'>>(pathTo('runs', run.id, 'explanations'));
  if (run.verdict === 'ok' && !answer.data?.inferences.length) return null;
  return (
    <Panel title="Inferences" note="uncertain" className="apart" actions={<Mark look={GRADE_LOOKS.inferred} badge />}>
      <Answer to={answer} what="the inferences">
        {(data) => <Explanation run={run} answer={data} />}
      </Answer>
    </Panel>
  );
}
