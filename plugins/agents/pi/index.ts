// The pi plugin: its formats, session folders, skill rules and installer.
import path from 'node:path';
import { type AgentTraits, type Host, expandHome, settingsReader } from '../../../core/agents.js';
import { definePlugin, text, z } from '../../../core/index.js';
import { AGENT, piFolder } from './folder.js';
import { piHooks } from './hooks.js';
import { piInstaller } from './install.js';
import { piSession } from './session.js';
import { piSkillInFolder, piSkills } from './skills.js';

const traits: AgentTraits = {
  skillInFolder: piSkillInFolder,
  // Many skills use another agent's tool names. pi searches through its shell, unless its search tools are switched on.
  tools: {
    bash: ['bash', 'powershell'],
    grep: ['grep', 'bash'],
    glob: ['find', 'ls', 'bash'],
    multiedit: ['edit'],
    apply_patch: ['edit', 'write'],
    task: [],
    agent: [],
    webfetch: [],
    websearch: [],
    fetch: [],
    todowrite: [],
    askuserquestion: [],
    notebookedit: [],
    skill: [],
  },
};

/** A relative `sessionDir` starts at each session's own folder, which is not known beforehand. */
function sessionFolders(host: Host): string[] {
  const settings = settingsReader()(path.join(piFolder(host), 'settings.json'));
  const moved = [host.env.PI_CODING_AGENT_SESSION_DIR, text(settings.sessionDir)]
    .flatMap((folder) => (folder ? expandHome(folder, host) : []))
    .filter((folder) => path.isAbsolute(folder));
  return [...new Set([path.join(piFolder(host), 'sessions'), ...moved])];
}

export default definePlugin({
  kind: 'adapter',
  type: AGENT,
  description: 'Reads pi. Its folder is PI_CODING_AGENT_DIR, or ~/.pi/agent.',
  config: z.strictObject({}),
  variables: { PI_CODING_AGENT_DIR: 'path', PI_CODING_AGENT_SESSION_DIR: 'path' },
  create: (_, { host }) => ({
    formats: [piSession, piHooks],
    agent: {
      name: AGENT,
      title: 'pi',
      traits,
      sessionFolders: () =>
        sessionFolders(host).map((folder) => ({
          path: folder,
          format: piSession,
          includes: (file) => file.endsWith('.jsonl'),
        })),
      skills: piSkills(host),
      installer: piInstaller(host),
    },
  }),
});
