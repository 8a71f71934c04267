// `sri lake init`, and the Trino queries of `sri sql --trino`.
import fs from 'node:fs';
import path from 'node:path';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { unique } from '../../../../core/util/lists.js';
import { configuredPath, currentHost, stateFolder } from '../../../../core/plugin/host.js';
import type { ViewSchema } from '../../../../core/store/read/describe-views.js';
import type { SqlResult } from '../../../../core/store/read/user-sql.js';
import { type LakeQuery, createLake, describeLake, queryLake } from '../../../../pipelines/team/lake/lake.js';
import { TrinoSession } from '../../../../pipelines/team/lake/trino.js';
import type { ParquetOptions } from '../../../../plugins/exporters/parquet/index.js';
import type { GlobalOptions } from '../../options.js';
import { plain, print, printJson, terminalLog } from '../../terminal.js';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 };

/** The first signal cancels the query in Trino, and a second one ends the command at once. */
function sessionAt(url: string): TrinoSession {
  const stop = new AbortController();
  for (const [signal, code] of Object.entries(EXIT_CODES))
    process.once(signal, () => {
      process.exitCode = code;
      stop.abort();
    });
  return new TrinoSession(url, currentHost(), stop.signal);
}

export const askLake = (url: string, query: LakeQuery): Promise<SqlResult> =>
  queryLake(sessionAt(url), query, terminalLog);

export const lakeSchema = (url: string): Promise<ViewSchema[]> => describeLake(sessionAt(url));

/** Returns the parquet exporter's folder. Creates it, as Trino refuses a location that does not exist. */
async function configuredLake(options: GlobalOptions): Promise<string> {
  const host = currentHost();
  const config = await (await import('../../../../pipelines/config/load.js')).loadConfig({
    file: options.config,
    host,
  });
  const paths = { state: stateFolder(host), config: path.dirname(config.file) };
  const [lake, ...others] = unique(
    config.components.exporter
      .filter(({ plugin }) => plugin.type === 'parquet')
      .map((exporter) => configuredPath((exporter.options as ParquetOptions).path, { host, paths })),
  );
  if (lake === undefined || others.length > 0)
    throw new UserError(
      `${config.file} has ${lake ? 'more than one' : 'no'} parquet exporter.`,
      'Name the lake with --location, such as file:///mnt/lake/sri.',
    );
  await fs.promises.mkdir(lake, { recursive: true }).catch((error: unknown) => {
    throw new UserError(`Cannot create ${lake}: ${causeOf(error)}.`, 'Check the "path" of the parquet exporter.');
  });
  return lake;
}

export async function initLake(options: GlobalOptions & { trino: string; location?: string }): Promise<void> {
  const trino = sessionAt(options.trino);
  const given = options.location ?? (await configuredLake(options));
  // Hive takes the path as it is, without percent-encoding.
  const location = /^\w+:\//.test(given) ? given : `file://${path.resolve(given)}`;
  const views = await createLake(trino, location);
  const { catalog, schema } = trino;
  if (options.json) return printJson({ catalog, schema, location, views });
  print(plain(`${catalog}.${schema} reads ${location}. Its views: ${views.join(', ')}.`));
}
