// A scenario is { about, script, only?, options?, telemetry?, stream?, detailed? }. Its script gets the stage of one
// agent and gives the turns to play and the runs that they amount to.
import { activation } from './activation.mjs';
import { commands } from './commands.mjs';
import { outcomes } from './outcomes.mjs';
import { sessions } from './sessions.mjs';
import { subagents } from './subagents.mjs';

export const scenarios = { ...outcomes, ...activation, ...commands, ...sessions, ...subagents };

const COMMON = 'clean script-fails typed unknown-skill question-then-finish interrupted model-error fork compact';
/** These agents play only a few of the scenarios that name no agent. */
const CHOSEN = {
  'gemini-cli': `${COMMON} subagent clean-default-privacy`,
  'copilot-cli': `${COMMON} subagent clean-default-privacy`,
  pi: `${COMMON} edit-only`,
};

export const scenariosFor = (agent) =>
  Object.keys(scenarios).filter((name) => {
    const { only } = scenarios[name];
    return only ? [only].flat().includes(agent) : (CHOSEN[agent]?.split(' ').includes(name) ?? true);
  });
