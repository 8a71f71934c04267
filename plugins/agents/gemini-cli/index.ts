// The Gemini CLI plugin: its formats, session folder, skill rules and installer.
import path from 'node:path';
import type { AgentTraits } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { geminiChat } from './chat.js';
import { AGENT, geminiFolder } from './folder.js';
import { geminiHooks } from './hooks.js';
import { geminiInstaller } from './install.js';
import { geminiOtel } from './otel.js';
import { geminiSkills } from './skills.js';

const traits: AgentTraits = {
  // Many skills use another agent's tool names.
  tools: {
    bash: ['run_shell_command'],
    read: ['read_file', 'read_many_files'],
    write: ['write_file'],
    edit: ['replace'],
    multiedit: ['replace'],
    apply_patch: ['replace', 'write_file'],
    grep: ['grep_search'],
    task: ['invoke_agent'],
    agent: ['invoke_agent'],
    websearch: ['google_web_search'],
    webfetch: ['web_fetch'],
    fetch: ['web_fetch'],
    todowrite: ['write_todos', 'tracker_create_task', 'tracker_update_task'],
    askuserquestion: ['ask_user'],
    notebookedit: [],
    // Skill calls are activations, which belong to the skill that they load.
    skill: [],
    activate_skill: [],
  },
};

export default definePlugin({
  kind: 'adapter',
  type: AGENT,
  description: 'Reads Gemini CLI. Its folder is .gemini in GEMINI_CLI_HOME, or in the home folder.',
  config: z.strictObject({}),
  variables: { GEMINI_CLI_HOME: 'path' },
  create: (_, { host }) => ({
    formats: [geminiChat, geminiHooks, geminiOtel],
    agent: {
      name: AGENT,
      title: 'Gemini CLI',
      traits,
      sessionFolders: () => [
        {
          path: path.join(geminiFolder(host), 'tmp'),
          format: geminiChat,
          includes: (file) => /[/\\]chats[/\\]([^/\\]+[/\\])?[^/\\]+\.jsonl$/.test(file),
        },
      ],
      skills: geminiSkills(host),
      installer: geminiInstaller(host),
    },
  }),
});
