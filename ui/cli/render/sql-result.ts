import type { Json } from '../../../core/util/json.js';
import type { SqlResult } from '../../../core/store/read/user-sql.js';
import { cellText } from '../../shared/sql-rows.js';
import { table } from '../table.js';

export const resultTable = ({ columns, rows }: SqlResult): string =>
  table(
    rows,
    columns.map(({ name }, at) => ({
      title: name,
      text: (row: Json[]) => cellText(row[at]),
      right: rows.some((row) => typeof row[at] === 'number'),
    })),
  );
