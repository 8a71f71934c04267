// A table that shows its first rows, and more on request.
import { type ReactNode, useState } from 'react';
import { count } from './format.js';

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `number` aligns right, `fit` takes no spare width, `wide` is dropped in a narrow window. */
  className?: string;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowClass?: (row: Row) => string | undefined;
  /** Rows shown at first. */
  first?: number;
}

const STEP = 200;

export function Table<Row>({ label, rows, columns, rowClass, first = STEP }: TableProps<Row>): ReactNode {
  const [more, setMore] = useState(0);
  const shown = rows.slice(0, first + more);
  return (
    <>
      <div className="table" tabIndex={0} role="group" aria-label={label}>
        <table>
          <thead>
            <tr>
              {columns.map(({ title, className }, at) => (
                <th key={at} scope="col" className={className}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index} className={rowClass?.(row)}>
                {columns.map(({ cell, className }, at) => (
                  <td key={at} className={className}>
                    {cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <ShowMore left={rows.length - shown.length} onClick={() => setMore(more + STEP)} />
    </>
  );
}

export function ShowMore({ left, onClick }: { left: number; onClick: () => void }): ReactNode {
  return (
    left > 0 && (
      <button type="button" className="show-more" onClick={onClick}>
        Show more ({count(left)} left)
      </button>
    )
  );
}
