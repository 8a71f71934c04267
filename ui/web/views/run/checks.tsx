// The Checks and Findings panels of the run page.
import type { ReactNode } from 'react';
import { plural } from '../../../../core/util/lists.js';
import type { RunDetail } from '../../../../core/model/run-detail.js';
import type { Check } from '../../../../core/model/run.js';
import { stageTitle } from '../../../../core/model/vocabulary.js';
import { isUnusedOptional, sourceWords, uncheckedWords, withoutRepeats } from '../../../shared/run-words.js';
import { setParams, useParams } from '../../data/address.js';
import { capitalized } from '../../parts/format.js';
import { Panel, Paragraph, Prose } from '../../parts/layout.js';
import { Mark, STATUS_LOOKS, Shape, checkLook } from '../../parts/marks.js';
import { StepName } from '../../parts/step-name.js';
import { type Column, Table } from '../../parts/table.js';
import { inspects } from './inspect.js';
import { checkKey, findingKey } from './item-keys.js';
import { entriesCiting } from './items.js';
import { RunLines } from './run-lines.js';

export function Checks({ run }: { run: RunDetail }): ReactNode {
  const { inspect: chosen, optional, lines } = useParams();
  const unused = run.checks.filter(isUnusedOptional).length;
  const shown = withoutRepeats(run.checks).filter((check) => optional || !isUnusedOptional(check));
  const columns: Column<Check>[] = [
    { title: 'Status', className: 'fit', cell: (check) => <Mark look={checkLook(check)} /> },
    {
      title: 'Requirement',
      cell: (check) => (
        <button type="button" className="cover" {...inspects(checkKey(check))}>
          <StepName name={check.name} target={check.target} />
          {check.strength === 'conditional' && <span className="dim"> if needed</span>}
        </button>
      ),
    },
    { title: 'Where', className: 'fit dim', cell: sourceWords },
    {
      title: 'Evidence',
      className: 'beside',
      cell: (check) => {
        const seen = entriesCiting(run, check.evidence).length;
        return (
          <>
            <Prose text={capitalized(check.reason)} />
            {seen > 1 && <span className="dim"> · {plural(seen, 'event').replace(' ', '\u00a0')}</span>}
          </>
        );
      },
    },
  ];
  const satisfied = shown.filter(({ status }) => status === 'satisfied').length;
  return (
    <Panel
      title="Checks"
      note={shown.length > 0 && `${satisfied} of ${shown.length} satisfied`}
      actions={
        <>
          {unused > 0 && !lines && (
            <button type="button" className="link" onClick={() => setParams({ optional: !optional }, true)}>
              {optional ? 'Hide' : 'Show'} {plural(unused, 'optional step')} not seen
            </button>
          )}
          {run.version && run.loaded && (
            <button
              type="button"
              className="button"
              aria-pressed={!!lines}
              onClick={() => setParams({ lines: !lines }, true)}
            >
              In SKILL.md
            </button>
          )}
        </>
      }
    >
      {lines && <RunLines run={run} />}
      {!lines && shown.length > 0 && (
        <Table
          label="List of checks"
          rows={shown}
          columns={columns}
          rowClass={(check) => (chosen === checkKey(check) ? 'target chosen' : 'target')}
        />
      )}
      {run.unchecked_reason && <Paragraph className="dim" text={uncheckedWords(run)} />}
    </Panel>
  );
}

export function Findings({ run }: { run: RunDetail }): ReactNode {
  const chosen = useParams().inspect;
  if (run.findings.length === 0) return null;
  return (
    <Panel title="Findings">
      <ul className="rows">
        {run.findings.map((finding, at) => (
          <li key={at} className={`finding target ${chosen === findingKey(run, finding) ? 'chosen' : ''}`}>
            <Shape look={STATUS_LOOKS[finding.verdict]} />
            <button type="button" className="cover" {...inspects(findingKey(run, finding))}>
              <Prose text={finding.message} />
              <span className="sub">
                {finding.stage && `${stageTitle(finding.stage)} · `}
                {finding.grade}
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
