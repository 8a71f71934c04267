// Pages through a table's event ids, to pass them to another store.
import type { Reader } from './connection.js';

const IDS_AT_ONCE = 100_000;

/** The ids in a page that is passed as `$1`. */
export const PAGE_IDS = `select unnest(string_split($1, ','))::ubigint as id`;

export async function* idPages(db: Reader, table: string): AsyncGenerator<string> {
  for (let offset = 0; ; offset += IDS_AT_ONCE) {
    const [page] = await db.all<{ ids: string | null }>(
      `select string_agg(id, ',') as ids from (select id from ${table} limit ${IDS_AT_ONCE} offset ${offset})`,
    );
    if (!page?.ids) return;
    yield page.ids;
  }
}
