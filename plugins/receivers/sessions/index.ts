// The receiver of the agents' session files.
import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { definePlugin } from '../../../core/plugin/plugin.js';

export const sessionsReceiver = definePlugin({
  kind: 'receiver',
  type: 'sessions',
  description: "Reads the agents' own session files, from where the last scan stopped.",
  config: z.strictObject({
    threads: z
      .int()
      .min(0)
      .max(8)
      .optional()
      .describe(
        'How many threads read a large history, beside the main one. Without it: one for every two cores, and two at most.',
      ),
  }),
  async create({ threads = Math.min(2, Math.floor(availableParallelism() / 2)) }) {
    const { scanSessions, sessionFolders } = await import('./scan.js');
    return {
      scan: (intake, observer) => scanSessions(intake, observer, threads),
      watches: async (intake) =>
        (await sessionFolders(intake)).map(({ folder }) => (folder.flat ? `${folder.path}/*` : folder.path)),
    };
  },
});
