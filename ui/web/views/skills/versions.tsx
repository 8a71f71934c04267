// The tables of the skill page: the checks that name no line, and the versions.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { VersionReport } from '../../../../core/analysis/skill-report.js';
import { skillLineOf } from '../../../../core/model/expectation.js';
import { groupBy } from '../../../../core/util/lists.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { conditionWords, sourceWords } from '../../../shared/run-words.js';
import { setParams } from '../../data/address.js';
import { capitalized, count, titled } from '../../parts/format.js';
import { FrictionCount } from '../../parts/friction.js';
import { Panel, When } from '../../parts/layout.js';
import { RateCell, StatusMeter, changeWords } from '../../parts/rates.js';
import { StepName } from '../../parts/step-name.js';
import { type Column, Table } from '../../parts/table.js';

const EXPECTATIONS: Column<VersionReport['expectations'][number]>[] = [
  {
    title: 'Expectation',
    cell: (each) => (
      <>
        <StepName name={each.name} target={each.target} />
        <span className="sub">
          {each.only_if ? capitalized(conditionWords(each)) : titled(each.strength)} · {sourceWords(each)}
          {each.strength === 'conditional' && !each.only_if && ' · its rate is how often it was taken'}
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

/** The entries of an expectations file that name no line, and so have no place in the margin of SKILL.md. */
export function ChecksWithoutLine({ version }: { version: VersionReport }): ReactNode {
  const unplaced = version.expectations.filter((each) => skillLineOf(each) === undefined);
  if (unplaced.length === 0) return null;
  return (
    <Panel title="Checks that name no line" note="in this version's finished runs">
      <Table label="List of expectations" rows={unplaced} columns={EXPECTATIONS} />
    </Panel>
  );
}

const VERSIONS: Column<VersionReport>[] = [
  {
    title: 'Version',
    cell: ({ digest, current, changes }) => (
      <button type="button" className="cover" onClick={() => setParams({ version: digest, line: undefined }, true)}>
        <code>{shortVersion(digest)}</code> {current && <span className="tag">on disk</span>}
        <span className="sub">{changes ? changeWords(changes).join(' ') : 'The first one seen.'}</span>
      </button>
    ),
  },
  { title: 'Since', className: 'fit dim', cell: ({ since }) => <When at={since} /> },
  { title: 'Verdicts', className: 'fit', cell: (version) => <StatusMeter totals={version} /> },
  { title: 'Friction', className: 'fit number', cell: ({ friction }) => <FrictionCount friction={friction} /> },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => count(runs) },
];

/** One panel for each copy, since skills that only share a name are not edits of each other. */
export function Versions({
  versions,
  chosen,
  compare,
}: {
  versions: VersionReport[];
  chosen: VersionReport;
  compare: string;
}): ReactNode {
  const copies = [...groupBy(versions, ({ copy }) => copy)];
  return copies.map(([copy, own]) => (
    <Panel
      key={copy}
      title="Versions"
      note="newest first"
      actions={own.length > 1 && <Link href={compare}>Compare all versions</Link>}
    >
      {copies.length > 1 && <p className="dim">Of the copy in {own[0]?.path ?? 'a folder that is not known'}</p>}
      <Table
        label={copies.length > 1 ? `Versions in ${own[0]?.path}` : 'List of versions'}
        rows={own}
        columns={VERSIONS}
        first={6}
        rowClass={(version) => (version === chosen && versions.length > 1 ? 'target chosen' : 'target')}
      />
    </Panel>
  ));
}
