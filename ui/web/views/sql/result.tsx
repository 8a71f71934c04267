// Runs the SQL page's query, and shows or downloads its rows.
import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Json } from '../../../../core/util/json.js';
import { plural } from '../../../../core/util/lists.js';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { pathTo } from '../../data/address.js';
import { ApiError, cache, post } from '../../data/api.js';
import { count } from '../../parts/format.js';
import { Panel } from '../../parts/layout.js';
import { Empty, Failure, Loading } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';

const SHOWN_ROWS = 1000;
const SAVED_ROWS = 100_000;

export const resultKey = (sql: string): string[] => ['sql', sql];

function cell(value: Json): ReactNode {
  if (value == null) return <i className="dim">null</i>;
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return /^r_[\da-f]{16}$/.test(text) ? <Link href={pathTo('runs', text)}>{text}</Link> : <div>{text}</div>;
}

/** The service writes the file, so that it matches `sri sql --csv`. Resolves to whether rows were cut off. */
async function download(sql: string): Promise<boolean> {
  const response = await post('/sql', { sql, format: 'csv', limit: SAVED_ROWS });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: 'query.csv' }).click();
  URL.revokeObjectURL(href);
  return response.headers.get('X-Truncated') === 'true';
}

function Rows({ result: { columns, rows } }: { result: AnswerOf<'sql'> }): ReactNode {
  if (rows.length === 0) return <Empty icon={Table2} title="The query ran, and gave no rows" />;
  const shown = columns.map(
    ({ name }, at): Column<Json[]> => ({
      title: name,
      cell: (row) => cell(row[at]),
      className: rows.some((row) => typeof row[at] === 'number') ? 'number' : undefined,
    }),
  );
  return <Table label="Rows" rows={rows} columns={shown} first={100} matrix />;
}

export function Result({ sql }: { sql: string }): ReactNode {
  const queryKey = resultKey(sql);
  const result = useQuery({
    queryKey,
    queryFn: async ({ signal }) =>
      (await post('/sql', { sql, format: 'table', limit: SHOWN_ROWS }, signal)).json() as Promise<AnswerOf<'sql'>>,
    // A query may be slow, so it runs only when it is asked for.
    meta: { live: false },
    gcTime: 0,
  });
  const saving = useMutation({ mutationFn: () => download(sql) });
  const { data, error, isFetching } = result;
  const size = data && plural(data.rows.length, 'row');
  const action = isFetching ? (
    <button type="button" className="button" onClick={() => void cache.cancelQueries({ queryKey })}>
      Stop
    </button>
  ) : (
    data && (
      <button type="button" className="button" disabled={saving.isPending} onClick={() => saving.mutate()}>
        <Download size={14} /> Download CSV
      </button>
    )
  );
  const body = (): ReactNode => {
    if (isFetching) return <Loading what="the rows" />;
    if (error instanceof ApiError && error.status === 400)
      return (
        <pre className="padded query-error toned bad" role="alert">
          {error.message}
        </pre>
      );
    if (error) return <Failure error={error} what="the rows" retry={result.refetch} />;
    return data ? <Rows result={data} /> : <Empty icon={Table2} title="The query was stopped" />;
  };
  return (
    <Panel title="Result" className="result-panel" note={data?.truncated ? `the first ${size}` : size} actions={action}>
      {saving.error && <p role="alert">The download failed. {saving.error.message}</p>}
      {saving.data && (
        <p role="alert">
          The file holds only the first {count(SAVED_ROWS)} rows. <code>sri sql --csv</code> gives them all.
        </p>
      )}
      {body()}
    </Panel>
  );
}
