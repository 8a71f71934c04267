// A table that shows its first rows, and more on request. In a narrow window each row's cells are stacked.
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { setParams } from '../data/address.js';
import { count } from './format.js';

export type Order = 'asc' | 'desc';

/** How a column sorts. The URL holds the choice, as `sort` and `order`. */
export interface Sorting {
  sort: string;
  /** The order of the first click. */
  usual: Order;
  /** The order now, if the rows are sorted by this column. */
  order: Order | undefined;
}

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /**
   * `number` aligns right, `fit` takes no spare width, `wide` is dropped in a narrow window. A stacked cell shows its
   * column's title if it is a `number` or `titled`, and shares its line if it is `fit`, a `number` or `beside`.
   */
  className?: string;
  sorting?: Sorting;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  rowClass?: (row: Row) => string | undefined;
  /** Rows shown at first. */
  first?: number;
  /** Keeps the columns in a narrow window, and scrolls sideways. */
  matrix?: boolean;
}

const STEP = 200;

export const ariaSort = (sorting: Sorting | undefined): 'ascending' | 'descending' | undefined =>
  sorting?.order && (sorting.order === 'asc' ? 'ascending' : 'descending');

export function SortButton({ title, sorting }: { title: string; sorting: Sorting }): ReactNode {
  const { sort, usual, order } = sorting;
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown;
  const next = order === undefined ? usual : order === 'asc' ? 'desc' : 'asc';
  return (
    <button type="button" className="sort" onClick={() => setParams({ sort, order: next })}>
      {title}
      {order && <Arrow size={13} />}
    </button>
  );
}

export function Table<Row>({ label, rows, columns, rowClass, first = STEP, matrix }: TableProps<Row>): ReactNode {
  const [more, setMore] = useState(0);
  const shown = rows.slice(0, first + more);
  return (
    <>
      <div className={matrix ? 'table' : 'table stacks'} tabIndex={0} role="group" aria-label={label}>
        <table>
          <thead>
            <tr>
              {columns.map(({ title, className, sorting }, at) => (
                <th key={at} scope="col" className={className} aria-sort={ariaSort(sorting)}>
                  {sorting ? <SortButton title={title} sorting={sorting} /> : title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index} className={rowClass?.(row)}>
                {columns.map(({ title, cell, className }, at) => (
                  <td key={at} className={className} data-title={title}>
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

/** Goes right after its table or list, and moves the focus to the first row that it adds there. */
export function ShowMore({ left, onClick }: { left: number; onClick: () => void }): ReactNode {
  const showMore = ({ currentTarget: { previousElementSibling: list } }: MouseEvent): void => {
    const observer = new MutationObserver((mutations) => {
      const row = mutations
        .flatMap(({ addedNodes }) => [...addedNodes])
        .find(({ nodeName }) => /^(TR|LI)$/.test(nodeName));
      if (!(row instanceof HTMLElement)) return;
      observer.disconnect();
      (row.querySelector<HTMLElement>('a, button') ?? Object.assign(row, { tabIndex: -1 })).focus();
    });
    if (list) observer.observe(list, { childList: true, subtree: true });
    onClick();
  };
  return (
    left > 0 && (
      <button type="button" className="show-more" onClick={showMore}>
        Show more ({count(left)} left)
      </button>
    )
  );
}
