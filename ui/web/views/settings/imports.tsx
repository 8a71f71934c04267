// The Imports tab: the list of past imports.
import { Import } from 'lucide-react';
import type { ReactNode } from 'react';
import { plural, unique } from '../../../../core/util/lists.js';
import type { PastImport } from '../../../../core/store/write/imports.js';
import { POLLED, useApi } from '../../data/api.js';
import { count, lastPart } from '../../parts/format.js';
import { Panel, When } from '../../parts/layout.js';
import { Answer, Empty } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const COLUMNS: Column<PastImport>[] = [
  {
    title: 'Files',
    cell: ({ files: [first, ...others], complete }) => (
      <span title={first?.file}>
        {lastPart(first?.file ?? '')}
        {others.length > 0 && <span className="dim"> and {plural(others.length, 'other')}</span>}
        {!complete && <span className="sub toned doubt">Interrupted. Importing it again adds no duplicates.</span>}
      </span>
    ),
  },
  {
    title: 'Profile',
    cell: ({ files }) => unique(files.map((each) => `${each.profile}@${each.profile_version}`)).join(', '),
  },
  { title: 'Records', className: 'fit number', cell: ({ records }) => count(records) },
  { title: 'Rejected', className: 'fit number', cell: ({ rejected }) => count(rejected) },
  { title: 'New events', className: 'fit number wide', cell: ({ new_events }) => count(new_events) },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => count(runs) },
  { title: 'Id', className: 'fit', cell: ({ id }) => <code>{id}</code> },
  { title: 'When', className: 'fit number dim', cell: ({ imported_at }) => <When at={imported_at} /> },
];

export function Imports(): ReactNode {
  return (
    <Answer to={useApi<PastImport[]>('/imports', {}, POLLED)} what="the imports">
      {(all) =>
        all.length > 0 ? (
          <Panel title="Imports" note="newest first">
            <Table label="List of imports" rows={all} columns={COLUMNS} />
            <p className="dim">
              <code>sri imports undo ID</code> undoes an import.
            </p>
          </Panel>
        ) : (
          <Empty icon={Import} title="Nothing has been imported">
            `sri import FILE` reads traces that another tool has exported.
          </Empty>
        )
      }
    </Answer>
  );
}
