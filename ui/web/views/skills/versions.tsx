// The Expectations and Versions panels of the skill page.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { VersionReport } from '../../../../core/analysis/skill-report.js';
import { groupBy, plural } from '../../../../core/util/lists.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { conditionWords, sourceWords, wasNeverTaken } from '../../../shared/run-words.js';
import { setParams, useParams, withParams } from '../../data/address.js';
import { capitalized, count, titled } from '../../parts/format.js';
import { FrictionCount } from '../../parts/friction.js';
import { Panel, When } from '../../parts/layout.js';
import { RateCell, StatusMeter, changeWords } from '../../parts/rates.js';
import { StepName } from '../../parts/step-name.js';
import { type Column, Table } from '../../parts/table.js';

/** A list of this many steps is shown whole. */
const FEW_STEPS = 10;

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

export function Expectations({ version }: { version: VersionReport }): ReactNode {
  const { optional } = useParams();
  const unused =
    version.runs > 0 && version.expectations.length > FEW_STEPS ? version.expectations.filter(wasNeverTaken) : [];
  const shown = version.expectations.filter((each) => optional || !unused.includes(each));
  const toggle = unused.length > 0 && (
    <button type="button" className="link" onClick={() => setParams({ optional: !optional }, true)}>
      {optional ? 'Hide' : 'Show'} {plural(unused.length, 'optional step')} never seen
    </button>
  );
  return (
    <Panel
      title="Expectations"
      note={`of version ${shortVersion(version.digest)}, in its finished runs`}
      actions={toggle}
    >
      {version.expectations.length > 0 ? (
        <Table label="List of expectations" rows={shown} columns={EXPECTATIONS} />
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
  { title: 'Verdicts', className: 'fit', cell: (version) => <StatusMeter totals={version} /> },
  { title: 'Friction', className: 'fit number', cell: ({ friction }) => <FrictionCount friction={friction} /> },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => count(runs) },
];

/** One panel for each copy, since skills that only share a name are not edits of each other. */
export function Versions(props: { skill: string; versions: VersionReport[]; chosen: VersionReport }): ReactNode {
  const { skill, versions, chosen } = props;
  const compare = <Link href={withParams('/compare/groups', { skill })}>Did my edit help?</Link>;
  const copies = [...groupBy(versions, ({ copy }) => copy)];
  return copies.map(([copy, own]) => (
    <Panel key={copy} title="Versions" note="newest first" actions={own.length > 1 && compare}>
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
