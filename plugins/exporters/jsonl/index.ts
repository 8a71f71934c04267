// The `jsonl` exporter, which appends runs to a file.
import path from 'node:path';
import { z } from 'zod';
import { causeOf, UserError } from '../../../core/util/errors.js';
import type { RunDetail } from '../../../core/model/run-detail.js';
import type { Run } from '../../../core/model/run.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { appendLines } from './append-lines.js';

const withoutTimeline = ({ timeline, sources, ...run }: RunDetail): Run => run;

export const jsonlExporter = definePlugin({
  kind: 'exporter',
  type: 'jsonl',
  description: 'Appends each new or revised run to a file, one JSON object a line.',
  config: z.strictObject({
    path: z.string().min(1, 'it is empty').optional().describe('The file. By default, exports/runs.jsonl in SRI_HOME.'),
    timeline: z.boolean().default(false).describe("Add each run's timeline and sources."),
  }),
  create(config, services) {
    const file = config.path
      ? configuredPath(config.path, services)
      : path.join(services.paths.state, 'exports', 'runs.jsonl');
    return {
      async export(runs, signal) {
        signal.throwIfAborted();
        if (runs.length === 0) return;
        const lines = runs.map((run) => JSON.stringify(config.timeline ? run : withoutTimeline(run)));
        await appendLines(file, lines).catch((error: unknown) => {
          throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`, 'Check the "path" of the jsonl exporter.');
        });
      },
    };
  },
});
