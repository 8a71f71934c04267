// Converts a query's result to JSON objects or CSV, for the CLI, the API and the web app.
import type { Json } from '../../core/util/json.js';
import type { SqlResult } from '../../core/store/read/user-sql.js';

export const cellText = (value: Json): string =>
  value == null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value);

export const rowObjects = ({ columns, rows }: SqlResult): Record<string, Json>[] =>
  rows.map((row) => Object.fromEntries(columns.map(({ name }, at) => [name, row[at]])));

/** An integer too large for JSON arrives as text. */
const NEGATIVE_INTEGER = /^-\d+$/;

export async function csvText({ columns, rows }: SqlResult): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  const cells = rows.map((row) => row.map((value) => (typeof value === 'number' ? value : cellText(value))));
  return stringify([columns.map(({ name }) => name), ...cells], {
    // Text that a spreadsheet would take for a formula is escaped. A negative number is not escaped.
    escape_formulas: true,
    cast: {
      number: (value) => ({ value: String(value), escape_formulas: false }),
      string: (value) => ({ value, escape_formulas: !NEGATIVE_INTEGER.test(value) }),
    },
    // Some spreadsheets split at these characters, so the text after one could begin a formula.
    quoted_match: /[;\t\r]/,
  });
}
