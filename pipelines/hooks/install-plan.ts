// Plans what `sri install` and `sri uninstall` would do. Nothing here writes.
import { UserError } from '../../core/util/errors.js';
import type { Agent } from '../../core/plugin/agent.js';
import type { InstallPlan, Installer } from '../../core/plugin/installer.js';

export interface AgentPlan extends InstallPlan {
  agent: Agent;
  /** Why nothing can be done for this agent. The others go ahead. */
  refusal?: UserError;
}

/** The named agents, whether or not they are found. With no names, those that are found. */
export async function chooseAgents(agents: readonly Agent[], names: readonly string[] = []): Promise<Agent[]> {
  const able = agents.filter((agent) => agent.installer);
  for (const name of names) {
    if (able.some((agent) => agent.name === name)) continue;
    const cause = agents.some((agent) => agent.name === name)
      ? `${name} has no hooks: sri reads its files, with nothing to install.`
      : `There is no agent "${name}".`;
    throw new UserError(cause, `Choose from: ${able.map((agent) => agent.name).join(', ')}.`);
  }
  if (names.length > 0) return able.filter((agent) => names.includes(agent.name));
  const found = await Promise.all(able.map(async (agent) => agent.installer?.detect()));
  return able.filter((_, at) => found[at]);
}

export const planFor = (
  agents: readonly Agent[],
  plan: (installer: Installer) => Promise<InstallPlan>,
): Promise<AgentPlan[]> =>
  Promise.all(
    agents.map(async (agent) => {
      try {
        const { changes, notes } = await plan(agent.installer as Installer);
        return { agent, notes, changes: changes.filter(({ before, after }) => before !== after) };
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { agent, notes: [], changes: [], refusal: error };
      }
    }),
  );
