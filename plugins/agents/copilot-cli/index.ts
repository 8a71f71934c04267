// The GitHub Copilot CLI plugin: its formats, session folder, skill rules and installer.
import path from 'node:path';
import type { AgentTraits } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { AGENT, TITLE, copilotFolder } from './folder.js';
import { copilotHooks } from './hooks.js';
import { copilotInstaller } from './install.js';
import { copilotOtel } from './otel.js';
import { copilotSession } from './session.js';
import { copilotSkills } from './skills.js';

const traits: AgentTraits = {
  // Many skills use another agent's tool names. Models of the GPT-5 kind write files with `apply_patch`.
  tools: {
    bash: ['bash', 'powershell'],
    read: ['view'],
    write: ['create', 'apply_patch'],
    edit: ['edit', 'apply_patch'],
    multiedit: ['edit', 'apply_patch'],
    apply_patch: ['apply_patch', 'edit', 'create'],
    grep: ['grep', 'rg'],
    agent: ['task'],
    websearch: ['web_search'],
    webfetch: ['web_fetch'],
    fetch: ['web_fetch'],
    todowrite: ['sql', 'update_todo'],
    askuserquestion: ['ask_user'],
    notebookedit: [],
    // Skill calls are activations, which belong to the skill that they load.
    skill: [],
  },
};

export default definePlugin({
  kind: 'adapter',
  type: AGENT,
  description: 'Reads GitHub Copilot CLI. Its folder is COPILOT_HOME, or ~/.copilot.',
  config: z.strictObject({}),
  variables: { COPILOT_HOME: 'path' },
  create: (_, { host }) => ({
    formats: [copilotSession, copilotHooks, copilotOtel],
    agent: {
      name: AGENT,
      title: TITLE,
      traits,
      sessionFolders: () => [
        {
          path: path.join(copilotFolder(host), 'session-state'),
          format: copilotSession,
          includes: (file) => /session-state[/\\][^/\\]+[/\\]events\.jsonl$/.test(file),
        },
      ],
      skills: copilotSkills(host),
      installer: copilotInstaller(host),
    },
  }),
});
