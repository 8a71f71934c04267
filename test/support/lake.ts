import { DuckDBInstance } from '@duckdb/node-api';
import { LAKE_VIEWS, TABLE } from '../../pipelines/team/lake/views.js';
import type { Loose } from './otlp-backend.js';

/** Queries a lake with DuckDB, through the same `runs` view as Trino is given. */
export async function readLake(lake, sql): Promise<Loose[]> {
  const instance = await DuckDBInstance.create(':memory:');
  const db = await instance.connect();
  const files = `${lake.replaceAll("'", "''").replace(/[*?[]/g, '[$&]')}/*/*.parquet`;
  try {
    await db.run(`create view ${TABLE} as from read_parquet('${files}'); create view runs as ${LAKE_VIEWS.runs}`);
    return (await db.runAndReadAll(sql)).getRowObjectsJson();
  } finally {
    db.closeSync();
    instance.closeSync();
  }
}
