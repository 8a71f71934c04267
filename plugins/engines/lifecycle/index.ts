// The `lifecycle` engine: core/lifecycle as a plugin.
import { z } from 'zod';
import { ENGINE_VERSION } from '../../../core/lifecycle/reconstruct.js';
import { reconstructWithBookmark, resume } from '../../../core/lifecycle/incremental/resume.js';
import { definePlugin } from '../../../core/plugin/plugin.js';

export const lifecycleEngine = definePlugin({
  kind: 'engine',
  type: 'lifecycle',
  description: 'Reconstructs skill runs from events, checks them, and finds the first boundary.',
  config: z.strictObject({}),
  create: () => ({ version: ENGINE_VERSION, reconstruct: reconstructWithBookmark, resume }),
});
