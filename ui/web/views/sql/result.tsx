// Runs the SQL page's query, and shows or downloads its rows.
import { useMutation, useQuery } from '@tanstack/react-query';
import { Download, RefreshCw, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Json } from '../../../../core/util/json.js';
import { plural } from '../../../../core/util/lists.js';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { csvText } from '../../../shared/sql-rows.js';
import { pathTo } from '../../data/address.js';
import { ApiError, cache, post } from '../../data/api.js';
import { changeCount, useChangeCount } from '../../data/live.js';
import { count } from '../../parts/format.js';
import { Panel, Paragraph } from '../../parts/layout.js';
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

/** The file holds the rows on the page. If those are only the first, the service gives more. Resolves to whether that was all. */
async function download(sql: string, shown: AnswerOf<'sql'>): Promise<boolean> {
  const response = shown.truncated ? await post('/sql', { sql, format: 'csv', limit: SAVED_ROWS }) : undefined;
  const href = URL.createObjectURL((await response?.blob()) ?? new Blob([await csvText(shown)], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'query.csv' }).click();
  URL.revokeObjectURL(href);
  return response?.headers.get('X-Truncated') !== 'true';
}

/** DuckDB marks an error with carets under its line, so that part must not wrap. */
function QueryError({ message }: { message: string }): ReactNode {
  const [words = '', marked, advice = ''] = message.split(/\n*^(LINE \d+:.*\n *\^+)\n?/m);
  return (
    <div className="stack padded query-error" role="alert">
      <Paragraph className="toned bad" text={words} />
      {marked && (
        <pre tabIndex={0} role="group" aria-label="Where the error is">
          {marked}
        </pre>
      )}
      {advice && <Paragraph className="dim" text={advice} />}
    </div>
  );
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
    queryFn: async ({ signal }) => {
      const changes = changeCount();
      const response = await post('/sql', { sql, format: 'table', limit: SHOWN_ROWS }, signal);
      return { ...((await response.json()) as AnswerOf<'sql'>), changes };
    },
    // A query may be slow, so it runs only when it is asked for.
    meta: { live: false },
    gcTime: 0,
  });
  const { data, error, isFetching } = result;
  const isOutdated = useChangeCount() !== data?.changes && data !== undefined && !isFetching;
  const saving = useMutation({
    mutationFn(shown: AnswerOf<'sql'>) {
      // The service's file would be newer than the page.
      if (shown.truncated && isOutdated) void result.refetch();
      return download(sql, shown);
    },
  });
  const size = data && plural(data.rows.length, 'row');
  const action = isFetching ? (
    <button type="button" className="button" onClick={() => void cache.cancelQueries({ queryKey })}>
      Stop
    </button>
  ) : (
    data && (
      <button type="button" className="button" disabled={saving.isPending} onClick={() => saving.mutate(data)}>
        <Download size={14} /> Download CSV
      </button>
    )
  );
  const body = (): ReactNode => {
    if (isFetching) return <Loading what="the rows" />;
    if (error instanceof ApiError && error.status === 400) return <QueryError message={error.message} />;
    if (error) return <Failure error={error} what="the rows" retry={result.refetch} />;
    return data ? <Rows result={data} /> : <Empty icon={Table2} title="The query was stopped" />;
  };
  return (
    <Panel title="Result" className="result-panel" note={data?.truncated ? `the first ${size}` : size} actions={action}>
      {isOutdated && (
        <p className="inline spread toned doubt" role="status">
          Out of date: the store has changed since this query ran.
          <button type="button" className="button" onClick={() => void result.refetch()}>
            <RefreshCw size={14} /> Run again
          </button>
        </p>
      )}
      {saving.error && <p role="alert">The download failed. {saving.error.message}</p>}
      {saving.data === false && (
        <p role="alert">
          The file holds only the first {count(SAVED_ROWS)} rows. <code>sri sql --csv</code> gives them all.
        </p>
      )}
      {body()}
    </Panel>
  );
}
