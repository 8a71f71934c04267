// A short table of runs. The long list is views/runs/run-list.tsx.
import { CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Run } from '../../../core/model/run.js';
import { pathTo } from '../data/address.js';
import { Prose, When } from './layout.js';
import { Mark, runLook } from './marks.js';
import { runDepths } from './run-depths.js';
import { type Column, Table } from './table.js';

interface RunTableProps {
  runs: readonly Run[];
  hrefOf?: (run: Run) => string;
  /** Puts each run under its parent. */
  nested?: boolean;
  /** Shown after the usual ones. */
  moreColumns?: Column<Run>[];
  /** As on a `Table`. */
  first?: number;
}

const INDENT_PX = 18;

/** Each row links to its run, or to where `hrefOf` says. */
export function RunTable({ runs, hrefOf, nested, moreColumns = [], first }: RunTableProps): ReactNode {
  const depths = nested ? runDepths(runs) : new Map(runs.map((run) => [run, 0]));
  const indent = (run: Run): number => (depths.get(run) ?? 0) * INDENT_PX;
  const columns: Column<Run>[] = [
    { title: 'Verdict', className: 'fit', cell: (run) => <Mark look={runLook(run)} /> },
    {
      title: 'Run',
      cell: (run) => (
        <Link
          className="cover block"
          style={{ marginLeft: indent(run) }}
          href={hrefOf?.(run) ?? pathTo('runs', run.id)}
        >
          {indent(run) > 0 && <CornerDownRight size={14} className="dim" aria-label="Child run" />}{' '}
          <strong>{run.skill}</strong>
          <span className="sub">
            <Prose text={run.summary} />
          </span>
        </Link>
      ),
    },
    { title: 'Agent', className: 'fit dim', cell: (run) => run.agent },
    { title: 'Started', className: 'fit dim', cell: (run) => <When at={run.started_at} /> },
    ...moreColumns,
  ];
  return (
    <Table label="List of runs" rows={[...depths.keys()]} columns={columns} rowClass={() => 'target'} first={first} />
  );
}
