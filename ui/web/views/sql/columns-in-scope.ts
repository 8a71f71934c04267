// Finds the columns that a query can name without their view, for the editor's completion.
interface View {
  name: string;
  columns: { name: string }[];
}

/** A name after FROM, JOIN, PIVOT or the like, with any that follow it after commas. */
const TABLES = /\b(?:from|join|(?:un)?pivot|describe|summarize)\s+((?:"?\w+"?(?:\s+(?:as\s+)?\w+)?\s*,\s*)*"?\w+)/gi;

/** Each column's name, with its view's. Before the query names a view, they are those of `runs`. */
export function columnsInScope(sql: string, views: readonly View[]): Map<string, string> {
  const tables = [...sql.matchAll(TABLES)].flatMap(([, list = '']) => list.split(','));
  const names = tables.map((table) => /\w+/.exec(table)?.[0].toLowerCase());
  const named = views.filter(({ name }) => (names.length > 0 ? names.includes(name) : name === 'runs'));
  return new Map(named.flatMap((view) => view.columns.map(({ name }) => [name, view.name])));
}
