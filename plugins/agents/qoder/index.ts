// The Qoder plugin: its hook format, skill rules and installer.
import { definePlugin, z } from '../../../core/index.js';
import { qoderHooks } from './hooks.js';
import { qoderInstaller } from './install.js';
import { qoderSkills } from './skills.js';

export default definePlugin({
  kind: 'adapter',
  type: 'qoder',
  description: "Reads Qoder's hooks, unverified. Its folder is QODER_CONFIG_DIR, or ~/.qoder.",
  config: z.strictObject({}),
  variables: { QODER_CONFIG_DIR: 'path' },
  create: (_, { host }) => ({
    formats: [qoderHooks],
    agent: {
      name: 'qoder',
      title: 'Qoder',
      traits: { tools: { task: ['Task', 'Agent'], agent: ['Task', 'Agent'], skill: [] } },
      sessionFolders: () => [],
      skills: qoderSkills(host),
      installer: qoderInstaller(host),
    },
  }),
});
