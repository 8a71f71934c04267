// The Claude Code plugin: its formats, session folders, skill rules and installer.
import path from 'node:path';
import { type AgentTraits, configuredPath } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { claudeFolder } from './folder.js';
import { claudeHeadless } from './headless.js';
import { claudeHooks } from './hooks.js';
import { claudeInstaller } from './install.js';
import { claudeOtel } from './otel.js';
import { claudeSkillSigns } from './skill-signs.js';
import { claudeCodeSkills } from './skills/finder.js';
import { claudeTranscript } from './transcript.js';

/** `plugins/cache/MARKET/PLUGIN/VERSION`, or a plugin's own folder in the clone of its marketplace. */
const IN_PLUGIN =
  /\/plugins\/(?:cache\/[^/]+\/(?!skills\/)([^/]+)\/[^/]+|marketplaces\/[^/]+\/\w*plugins\/([^/]+))(?:\/|$)/;

const traits: AgentTraits = {
  pluginInFolder: (folder) => IN_PLUGIN.exec(folder)?.slice(1).find(Boolean),
  listingAdvice:
    'SLASH_COMMAND_TOOL_CHAR_BUDGET raises the budget, and one description is cut at 1,536 characters in any case.',
  tools: {
    task: ['Task', 'Agent'],
    agent: ['Task', 'Agent'],
    todowrite: ['TodoWrite', 'TaskCreate', 'TaskUpdate'],
    fetch: ['WebFetch'],
    edit: ['Edit', 'MultiEdit'],
    apply_patch: ['Edit', 'MultiEdit', 'Write'],
    // Skill calls are activations, which belong to the skill that they load.
    skill: [],
  },
};

export default definePlugin({
  kind: 'adapter',
  type: 'claude-code',
  description: 'Reads Claude Code. Its folder is CLAUDE_CONFIG_DIR, or ~/.claude.',
  config: z.strictObject({
    folders: z
      .array(z.string().min(1))
      .default([])
      .describe('More config folders whose sessions and skills are read, such as that of a second account.'),
  }),
  variables: { CLAUDE_CONFIG_DIR: 'path', CLAUDE_CODE_PLUGIN_CACHE_DIR: 'path' },
  create({ folders }, services) {
    const { host } = services;
    const homes = [...new Set([claudeFolder(host), ...folders.map((folder) => configuredPath(folder, services))])];
    return {
      formats: [claudeTranscript, claudeHooks, claudeOtel],
      agent: {
        name: 'claude-code',
        title: 'Claude Code',
        traits,
        sessionFolders: () =>
          homes.map((home) => ({
            path: path.join(home, 'projects'),
            format: claudeTranscript,
            skillSigns: claudeSkillSigns,
            includes: (file) => file.endsWith('.jsonl'),
          })),
        skills: claudeCodeSkills(host, undefined, homes),
        installer: claudeInstaller(host),
        headless: claudeHeadless,
      },
    };
  },
});
