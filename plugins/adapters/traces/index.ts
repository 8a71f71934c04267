// The `traces` adapter, for traces read through an import profile.
import { z } from 'zod';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { TRACES } from './format.js';

export const tracesAdapter = definePlugin({
  kind: 'adapter',
  type: 'traces',
  description: 'Reads the traces of any agent, through import profiles.',
  config: z.strictObject({}),
  create: () => ({ formats: [TRACES] }),
});
