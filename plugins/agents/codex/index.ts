// The Codex plugin: its formats, session folders, skill rules and installer.
import path from 'node:path';
import { type AgentTraits, configuredPath } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { codexFolder } from './folder.js';
import { codexHeadless } from './headless.js';
import { codexHooks } from './hooks.js';
import { codexInstaller } from './install.js';
import { codexOtel } from './otel.js';
import { codexRollout } from './rollout.js';
import { codexSkillSigns } from './skill-signs.js';
import { codexSkillInFolder } from './skills-layout.js';
import { codexSkills } from './skills.js';

const SHELL = ['exec_command', 'shell', 'shell_command', 'local_shell', 'Bash'];

const traits: AgentTraits = {
  skillInFolder: codexSkillInFolder,
  // Many skills use another agent's tool names.
  tools: {
    bash: SHELL,
    read: SHELL,
    grep: SHELL,
    glob: SHELL,
    write: ['apply_patch'],
    edit: ['apply_patch'],
    task: ['spawn_agent'],
    agent: ['spawn_agent'],
    websearch: ['web_search'],
    webfetch: [],
    fetch: [],
    todowrite: [],
    askuserquestion: [],
    skill: [],
  },
};

export default definePlugin({
  kind: 'adapter',
  type: 'codex',
  description: 'Reads Codex. Its folder is CODEX_HOME, or ~/.codex.',
  config: z.strictObject({
    folders: z
      .array(z.string().min(1))
      .default([])
      .describe('More folders like CODEX_HOME whose sessions and skills are read.'),
  }),
  variables: { CODEX_HOME: 'path' },
  create({ folders }, services) {
    const { host } = services;
    const homes = [...new Set([codexFolder(host), ...folders.map((folder) => configuredPath(folder, services))])];
    return {
      formats: [codexRollout, codexHooks, codexOtel],
      agent: {
        name: 'codex',
        title: 'Codex',
        traits,
        sessionFolders: () =>
          homes.flatMap((home) =>
            ['sessions', 'archived_sessions'].map((name) => ({
              path: path.join(home, name),
              format: codexRollout,
              skillSigns: codexSkillSigns,
              includes: (file) => /\.jsonl(\.zst)?$/.test(file),
            })),
          ),
        skills: codexSkills(host, undefined, homes),
        installer: codexInstaller(host),
        headless: codexHeadless(host),
      },
    };
  },
});
