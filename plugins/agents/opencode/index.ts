// The OpenCode plugin: its formats, importer, session store, skill rules and installer.
import path from 'node:path';
import type { AgentTraits, Host, SessionFolder } from '../../../core/agents.js';
import { definePlugin, z } from '../../../core/index.js';
import { AGENT, dataFolder } from './folders.js';
import { opencodeHooks } from './hooks.js';
import { opencodeImporter } from './importer.js';
import { opencodeInstaller } from './install.js';
import { readStore } from './read-store.js';
import { opencodeSkills } from './skills.js';
import { opencodeStored } from './stored.js';
import { opencodeTelemetry } from './telemetry.js';

const traits: AgentTraits = {
  tools: {
    agent: ['task'],
    fetch: ['webfetch'],
    askuserquestion: ['question'],
    // Models of the GPT-5 kind are given `apply_patch` in place of the other two.
    write: ['write', 'apply_patch'],
    edit: ['edit', 'multiedit', 'apply_patch'],
    multiedit: ['edit', 'multiedit', 'apply_patch'],
    apply_patch: ['apply_patch', 'edit', 'write'],
    notebookedit: [],
    // Skill calls are activations, which belong to the skill that they load.
    skill: [],
  },
};

/** A build from another release channel has a store of its own beside the usual one, and `OPENCODE_DB` names any. */
function storeFolders(host: Host): SessionFolder[] {
  const data = dataFolder(host);
  const named = host.env.OPENCODE_DB ? path.resolve(data, host.env.OPENCODE_DB) : undefined;
  const isStore = (file: string): boolean =>
    file === named || (path.dirname(file) === data && /^opencode(-[\w.-]+)?\.db$/.test(path.basename(file)));
  // Below the data folder lie OpenCode's snapshots and whole work trees.
  return [...new Set([data, named ? path.dirname(named) : data])].map((folder) => ({
    path: folder,
    flat: true,
    format: opencodeStored,
    includes: isStore,
    read: readStore,
  }));
}

export default definePlugin({
  kind: 'adapter',
  type: 'opencode',
  description: 'Reads OpenCode. Its store is in XDG_DATA_HOME/opencode, or ~/.local/share/opencode.',
  config: z.strictObject({}),
  variables: {
    XDG_CONFIG_HOME: 'path',
    XDG_DATA_HOME: 'path',
    OPENCODE_CONFIG: 'path',
    OPENCODE_CONFIG_DIR: 'path',
    // A relative OPENCODE_DB starts at OpenCode's data folder.
    OPENCODE_DB: 'verbatim',
    OPENCODE_DISABLE_CLAUDE_CODE: 'verbatim',
    OPENCODE_DISABLE_CLAUDE_CODE_SKILLS: 'verbatim',
    OPENCODE_DISABLE_EXTERNAL_SKILLS: 'verbatim',
    OPENCODE_DISABLE_PROJECT_CONFIG: 'verbatim',
  },
  create: (_, { host }) => ({
    formats: [opencodeStored, opencodeHooks, opencodeTelemetry],
    importers: [opencodeImporter],
    agent: {
      name: AGENT,
      title: 'OpenCode',
      traits,
      sessionFolders: () => storeFolders(host),
      skills: opencodeSkills(host),
      installer: opencodeInstaller(host),
    },
  }),
});
