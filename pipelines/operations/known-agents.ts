// Tells which of the configured agents are on this machine, so that the others add nothing to the answers about skills.
import fs from 'node:fs';
import type { KnownAgents } from '../../core/analysis/skills.js';
import type { Agent } from '../../core/plugin/agent.js';
import type { Runtime } from '../runtime/runtime.js';

async function isInstalled(agent: Agent): Promise<boolean> {
  try {
    if (await agent.installer?.detect()) return true;
    return (await agent.sessionFolders()).some(({ path }) => fs.existsSync(path));
  } catch {
    // A scan reports the plugin's error. Until it is fixed, the agent's skills stay listed.
    return true;
  }
}

export async function knownAgents({ wiring }: Pick<Runtime, 'wiring'>): Promise<KnownAgents> {
  const agents = wiring.routes.flatMap(({ adapter: { agent } }) => (agent?.skills ? agent : []));
  const found = await Promise.all(agents.map(isInstalled));
  const all = agents.map(({ name }) => name);
  return { all, installed: all.filter((_, at) => found[at]) };
}
