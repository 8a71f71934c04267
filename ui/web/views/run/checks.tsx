import type { ReactNode } from 'react';
import { plural } from '../../../../core/util/lists.js';
import type { RunDetail } from '../../../../core/model/run-detail.js';
import type { Check } from '../../../../core/model/run.js';
import { stageTitle } from '../../../../core/model/vocabulary.js';
import { setParams, useParams } from '../../data/address.js';
import { titled } from '../../parts/format.js';
import { Panel, Prose } from '../../parts/layout.js';
import { CHECK_LOOKS, Mark, Shape, VERDICT_LOOKS } from '../../parts/marks.js';
import { type Column, Table } from '../../parts/table.js';
import { entriesCiting, inspect, requirementVerb } from './items.js';

/** A conditional step that was not taken says nothing about the run. */
const isIdle = (check: Check): boolean => check.strength === 'conditional' && check.evidence.length === 0;

function noChecksWords({ loaded, version }: RunDetail): string {
  if (!loaded) return 'The skill did not load, so nothing was checked.';
  return version
    ? 'The skill requires no step that can be observed. Name its files, commands and outputs in SKILL.md to have them checked.'
    : "The skill's definition is not known, so nothing was checked. It is read when its folder is on this machine.";
}

export function Checks({ run }: { run: RunDetail }): ReactNode {
  const { inspect: chosen, optional } = useParams();
  const keyOf = (check: Check): string => `check:${run.checks.indexOf(check)}`;
  const idle = run.checks.filter(isIdle).length;
  const shown = run.checks.filter((check) => optional || !isIdle(check));
  const columns: Column<Check>[] = [
    { title: 'Status', className: 'fit', cell: (check) => <Mark look={CHECK_LOOKS[check.status]} /> },
    {
      title: 'Requirement',
      cell: (check) => (
        <button type="button" className="cover" onClick={() => inspect(keyOf(check))}>
          {requirementVerb(check)} <code className="chip">{check.target}</code>
          {check.strength === 'conditional' && <span className="dim"> if needed</span>}
        </button>
      ),
    },
    { title: 'Where', className: 'fit dim', cell: ({ file, line }) => `${file}:${line}` },
    {
      title: 'Evidence',
      cell: (check) => {
        const seen = entriesCiting(run, check.evidence).length;
        return (
          <>
            {titled(check.reason)}
            {seen > 1 && <span className="dim"> · {plural(seen, 'event')}</span>}
          </>
        );
      },
    },
    { title: 'Evaluable', className: 'fit dim', cell: ({ evaluable }) => (evaluable ? 'Yes' : 'No') },
  ];
  const satisfied = shown.filter(({ status }) => status === 'satisfied').length;
  return (
    <Panel
      title="Checks"
      className="early"
      note={shown.length > 0 && `${satisfied} of ${shown.length} satisfied`}
      actions={
        idle > 0 && (
          <button type="button" className="link" onClick={() => setParams({ optional: !optional }, true)}>
            {optional ? 'Hide' : 'Show'} {plural(idle, 'optional step')} not seen
          </button>
        )
      }
    >
      {shown.length === 0 ? (
        <p className="dim">{noChecksWords(run)}</p>
      ) : (
        <Table
          label="List of checks"
          rows={shown}
          columns={columns}
          rowClass={(check) => (chosen === keyOf(check) ? 'target chosen' : 'target')}
        />
      )}
    </Panel>
  );
}

export function Findings({ run }: { run: RunDetail }): ReactNode {
  const chosen = useParams().inspect;
  if (run.findings.length === 0) return null;
  return (
    <Panel title="Findings" className="early">
      <ul className="rows">
        {run.findings.map((finding, at) => (
          <li key={at} className={`finding target ${chosen === `finding:${at}` ? 'chosen' : ''}`}>
            <Shape look={VERDICT_LOOKS[finding.verdict]} />
            <button type="button" className="cover" onClick={() => inspect(`finding:${at}`)}>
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
