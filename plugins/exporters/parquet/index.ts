// The `parquet` exporter, which writes runs to a data lake.
import { z } from 'zod';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';

const config = z.strictObject({
  path: z.string().min(1, 'it is empty').describe('The folder of the lake. Several servers may share it.'),
  interval_seconds: z
    .int()
    .min(0)
    .max(3600)
    .default(60)
    .describe('The service gathers runs for this long between writes, so that files are few.'),
  retention_days: z
    .int()
    .min(1)
    .max(36_500)
    .optional()
    .describe('Delete the days that are older, whichever server wrote them. By default, all are kept.'),
});

export type ParquetOptions = z.output<typeof config>;

export const parquetExporter = definePlugin({
  kind: 'exporter',
  type: 'parquet',
  description: 'Writes runs with their checks and events as Parquet, in a folder for each day, for Trino to query.',
  config,
  async create({ path, interval_seconds, retention_days }, services) {
    const { LakeWriter } = await import('./writer.js');
    const writer = new LakeWriter(configuredPath(path, services), retention_days, services);
    return {
      restMs: interval_seconds * 1000,
      export: (runs, signal) => writer.write(runs, signal),
      erase: (erasure) => writer.erase(erasure),
    };
  },
});
