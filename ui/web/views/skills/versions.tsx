import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { VersionReport } from '../../../../core/analysis/skill-report.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { setParams, withParams } from '../../data/address.js';
import { count, titled } from '../../parts/format.js';
import { Panel, When } from '../../parts/layout.js';
import { VerdictMeter } from '../../parts/meters.js';
import { RateCell, changeWords } from '../../parts/rates.js';
import { type Column, Table } from '../../parts/table.js';
import { requirementVerb } from '../run/items.js';

const EXPECTATIONS: Column<VersionReport['expectations'][number]>[] = [
  {
    title: 'Expectation',
    cell: (each) => (
      <>
        {requirementVerb(each)} <code className="chip">{each.target}</code>
        <span className="sub">
          {titled(each.strength)} · {each.file ?? 'SKILL.md'}:{each.line}
          {each.strength === 'conditional' && ' · its rate is how often it was taken'}
        </span>
      </>
    ),
  },
  { title: 'Pass rate', className: 'fit', cell: ({ satisfied }) => <RateCell rate={satisfied} /> },
  { title: 'Violated', className: 'fit number toned bad', cell: ({ violated }) => violated > 0 && count(violated) },
  {
    title: 'Not seen',
    className: 'fit number toned doubt',
    cell: (each) => each.needs_review > 0 && count(each.needs_review),
  },
];

export function Expectations({ version }: { version: VersionReport }): ReactNode {
  return (
    <Panel title="Expectations" note={`of version ${shortVersion(version.digest)}, in its finished runs`}>
      {version.expectations.length > 0 ? (
        <Table label="List of expectations" rows={version.expectations} columns={EXPECTATIONS} />
      ) : (
        <p className="dim">
          This version asks for nothing that can be observed. Name its files, commands and outputs in SKILL.md, and see
          what sri finds with <code>sri skills inspect</code>.
        </p>
      )}
    </Panel>
  );
}

const VERSIONS: Column<VersionReport>[] = [
  {
    title: 'Version',
    cell: ({ digest, current, changes }) => (
      <button type="button" className="cover" onClick={() => setParams({ version: digest }, true)}>
        <code>{shortVersion(digest)}</code> {current && <span className="tag">on disk</span>}
        <span className="sub">{changes ? changeWords(changes).join(' ') : 'The first one seen.'}</span>
      </button>
    ),
  },
  { title: 'Since', className: 'fit dim', cell: ({ since }) => <When at={since} /> },
  { title: 'Verdicts', className: 'fit', cell: ({ verdicts }) => <VerdictMeter verdicts={verdicts} /> },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => count(runs) },
];

export function Versions(props: { skill: string; versions: VersionReport[]; chosen: VersionReport }): ReactNode {
  const { skill, versions, chosen } = props;
  const compare = <Link href={withParams('/compare/groups', { skill })}>Did my edit help?</Link>;
  return (
    <Panel title="Versions" note="newest first" actions={versions.length > 1 && compare}>
      <Table
        label="List of versions"
        rows={versions}
        columns={VERSIONS}
        first={6}
        rowClass={(version) => (version === chosen && versions.length > 1 ? 'target chosen' : 'target')}
      />
    </Panel>
  );
}
