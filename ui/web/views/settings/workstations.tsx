// The Workstations panel of a team service: what each token has sent, and when.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SenderCounts } from '../../../../core/store/read/event-counts.js';
import { withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { count } from '../../parts/format.js';
import { Panel, When } from '../../parts/layout.js';
import { Answer, NoRuns } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const COLUMNS: Column<SenderCounts>[] = [
  {
    title: 'Sender',
    cell: ({ sender }) => (
      <Link className="cover" href={withParams('/runs', { sender })}>
        <strong>{sender}</strong>
      </Link>
    ),
  },
  { title: 'Agents', className: 'dim', cell: ({ agents }) => agents.join(', ') },
  { title: 'Events', className: 'fit number', cell: ({ events }) => count(events) },
  { title: 'Sessions', className: 'fit number', cell: ({ sessions }) => count(sessions) },
  { title: 'Runs', className: 'fit number', cell: ({ runs }) => count(runs) },
  { title: 'First event', className: 'fit number dim wide', cell: (row) => <When at={row.first_event_at} /> },
  { title: 'Latest event', className: 'fit number dim', cell: (row) => <When at={row.last_event_at} /> },
];

export const Workstations = (): ReactNode => (
  <Panel title="Workstations" note="by the name of the token that each sends with">
    <Answer to={useApi<SenderCounts[]>('/senders')} what="the workstations">
      {(rows) =>
        rows.length > 0 ? <Table label="Senders" rows={rows} columns={COLUMNS} rowClass={() => 'target'} /> : <NoRuns />
      }
    </Answer>
  </Panel>
);
