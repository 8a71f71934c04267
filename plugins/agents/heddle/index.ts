// The Heddle plugin: its format, session folders and skill rules.
import type { AgentTraits } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { heddleSessionFolders } from './sessions.js';
import { heddleSkills } from './skills.js';
import { SHELL_TOOLS } from './tools.js';
import { heddleTrace } from './trace.js';
import { AGENT } from './workspaces.js';

const traits: AgentTraits = {
  consent: { enableCommand: (name) => `/skills enable ${name}` },
  tools: {
    bash: SHELL_TOOLS,
    shell: SHELL_TOOLS,
    read: ['read_file'],
    write: ['edit_file'],
    edit: ['edit_file'],
    apply_patch: ['edit_file'],
    grep: ['search_files'],
    glob: ['list_files', 'search_files'],
    websearch: ['web_search'],
    todowrite: ['update_plan'],
    webfetch: [],
    task: [],
    agent: [],
    // Skill calls are activations, which belong to the skill that they load.
    skill: [],
    read_agent_skill: [],
  },
};

export default definePlugin({
  kind: 'adapter',
  type: 'heddle',
  description: 'Reads Heddle, in the workspaces that ~/.heddle/daemon-registry.json lists.',
  config: z.strictObject({}),
  create: (_, { host, clock }) => ({
    formats: [heddleTrace],
    agent: {
      name: AGENT,
      title: 'Heddle',
      traits,
      sessionFolders: () => heddleSessionFolders(host, clock),
      skills: heddleSkills(host),
    },
  }),
});
