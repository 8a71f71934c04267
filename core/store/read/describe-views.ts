// Describes the public views from DuckDB's own catalog, so that types and comments cannot drift from what SQL sees.
import { type Reader, jsonRows } from '../db/connection.js';

export interface ViewSchema {
  name: string;
  meaning: string;
  columns: { name: string; type: string; meaning: string }[];
}

export const describeViews = (db: Reader): Promise<ViewSchema[]> =>
  jsonRows(
    db,
    `select to_json({name: v.view_name, meaning: v.comment, columns:
       list({name: c.column_name, type: lower(c.data_type), meaning: c.comment} order by c.column_index)})
     from duckdb_views() v join duckdb_columns() c on c.table_oid = v.view_oid
     where v.schema_name = 'main' and v.database_name = current_database() and not v.internal
     group by v.view_name, v.comment order by v.view_name <> 'runs', v.view_name`,
  );
