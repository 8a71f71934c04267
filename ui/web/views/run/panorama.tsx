// The row of eight stages at the top of the run page.
import type { ReactNode } from 'react';
import { plural, unique } from '../../../../core/util/lists.js';
import type { RunDetail } from '../../../../core/model/run-detail.js';
import { STAGES, type Stage, stageTitle } from '../../../../core/model/vocabulary.js';
import { stageLook } from '../../parts/marks.js';
import { inspects } from './inspect.js';
import { STAGE_MEANINGS, STAGE_QUESTIONS } from './items.js';

function amountOf(run: RunDetail, stage: Stage): string | undefined {
  const amounts: Partial<Record<Stage, [number, string]>> = {
    resources: [unique(run.resources.map(({ path }) => path)).length, 'file'],
    execution: [run.timeline.filter((entry) => entry.stage === stage && entry.tool !== null).length, 'call'],
    artifacts: [run.artifacts.length, 'file'],
  };
  const amount = amounts[stage];
  return run.stages[stage] === 'observed' && amount?.[0] ? plural(...amount) : undefined;
}

export function Panorama({ run, chosen }: { run: RunDetail; chosen: string | undefined }): ReactNode {
  return (
    <ol className="panorama" aria-label="Stages">
      {STAGES.map((stage) => {
        const look = stageLook(run, stage);
        const status = run.stages[stage];
        const boundary = run.first_boundary === stage;
        const amount = amountOf(run, stage);
        return (
          <li key={stage} className={`${status} ${look.tone} ${boundary ? 'boundary' : ''}`}>
            <button
              type="button"
              title={`${STAGE_QUESTIONS[stage]} ${STAGE_MEANINGS[status]}`}
              aria-expanded={chosen === `stage:${stage}`}
              {...inspects(`stage:${stage}`)}
            >
              <span className="rail">
                <look.icon className="shape" size={22} />
              </span>
              <strong>{stageTitle(stage)}</strong>
              <span className="word">
                {look.word}
                {amount && <span className="wide"> · {amount}</span>}
              </span>
              {boundary && <span className="flag">First boundary</span>}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
