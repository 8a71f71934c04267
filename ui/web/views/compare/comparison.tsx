// Shows two runs side by side, stage by stage, in the "Two runs" tab.
import { Equal, EqualNot, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Difference, DimensionName, RunComparison } from '../../../../core/analysis/compare-runs.js';
import type { Run } from '../../../../core/model/run.js';
import { stageTitle } from '../../../../core/model/vocabulary.js';
import { setParams } from '../../data/address.js';
import { duration, titled } from '../../parts/format.js';
import { Panel, Paragraph, Prose } from '../../parts/layout.js';
import { type Look, Mark, good, stageLook } from '../../parts/marks.js';
import { type Column, Table } from '../../parts/table.js';
import { REPORTED_LOOKS, VERIFICATIONS } from '../run/outcome.js';

const MASKED: Look = { icon: EyeOff, tone: 'quiet', word: 'Masked' };
const SAME: Look = { icon: Equal, tone: 'quiet', word: 'No difference' };
const DIFFERS: Look = { icon: EqualNot, tone: 'accent', word: 'Differs' };

interface Line {
  name: string;
  cell: (run: Run) => ReactNode;
  comparable: boolean;
  /** Why the row is masked, unless its dimension gives that reason already. */
  reason?: string;
  differences: Difference[];
  first?: boolean;
}

function linesOf({ stages, dimensions, differences, first_divergence }: RunComparison): Line[] {
  const told = Object.values(dimensions).map(({ reason }) => reason);
  const plain = (name: string, dimension: DimensionName, kind: Difference['kind'], cell: Line['cell']): Line => ({
    name,
    cell,
    comparable: dimensions[dimension].comparable,
    differences: differences.filter((each) => each.kind === kind),
  });
  return [
    ...stages.map(
      ({ stage, comparable, reason }): Line => ({
        name: stageTitle(stage),
        cell: (run) => <Mark look={stageLook(run, stage)} />,
        comparable,
        reason: comparable || told.includes(reason) ? undefined : reason,
        differences: differences.filter((each) => each.stage === stage),
        first: stage === first_divergence,
      }),
    ),
    plain('Reported', 'outcome', 'reported', (run) => <Mark look={REPORTED_LOOKS[run.outcome.reported]} />),
    plain('Verified', 'outcome', 'verification', (run) => <Mark look={VERIFICATIONS[run.outcome.verification][0]} />),
    plain('Took', 'time', 'duration', (run) => (run.duration_ms === null ? 'Not known' : duration(run.duration_ms))),
  ];
}

function resultLook({ comparable, differences, first }: Line): Look {
  if (!comparable) return MASKED;
  if (first) return { ...DIFFERS, word: 'First difference' };
  return differences.length > 0 ? DIFFERS : SAME;
}

export function Comparison({ comparison, sameTask }: { comparison: RunComparison; sameTask: boolean }): ReactNode {
  const { a, b, dimensions, summary } = comparison;
  const side = (name: 'a' | 'b'): Column<Line> => ({
    title: `Run ${name.toUpperCase()}`,
    className: 'third titled',
    cell: (line) => (
      <>
        {line.cell(comparison[name])}
        {line.differences
          .filter(({ stage, kind }) => stage !== null && kind !== 'stage')
          .map((difference, at) => (
            <span key={at} className="sub">
              {difference.subject}: {difference[name]}
            </span>
          ))}
      </>
    ),
  });
  const result = (line: Line): ReactNode => (
    <>
      <Mark look={resultLook(line)} />
      {line.reason && (
        <span className="sub">
          <Prose text={line.reason} />
        </span>
      )}
    </>
  );
  const columns: Column<Line>[] = [
    { title: 'What', className: 'fit', cell: ({ name }) => name },
    side('a'),
    side('b'),
    { title: 'Result', cell: result },
  ];
  return (
    <>
      <div className="headline">
        <Paragraph className="lead" text={summary} />
        {(sameTask || a.prompt_hash === null || a.prompt_hash !== b.prompt_hash) && (
          <label className="inline">
            <input type="checkbox" checked={sameTask} onChange={() => setParams({ same_task: !sameTask })} />
            Both runs had the same task
          </label>
        )}
      </div>
      <ul className="dimensions">
        {Object.entries(dimensions).map(([name, { comparable, reason }]) => (
          <li key={name} className={comparable ? undefined : 'masked'}>
            <div className="inline spread">
              <strong>{titled(name)}</strong>
              <Mark look={comparable ? good('Compared') : MASKED} />
            </div>
            <span className="sub">{reason.replace(/ If the task was the same.*/, '')}</span>
          </li>
        ))}
      </ul>
      <Panel title="Side by side" note="A masked row is shown, but not compared.">
        <Table
          label="Both runs"
          rows={linesOf(comparison)}
          columns={columns}
          rowClass={({ comparable, first }) => (first ? 'diverges' : comparable ? undefined : 'masked')}
        />
      </Panel>
    </>
  );
}
