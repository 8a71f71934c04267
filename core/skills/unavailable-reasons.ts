// What keeps a skill from an agent that offers only those that the user has enabled.
import type { InstalledSkill, LoadCause } from '../model/skill.js';
import type { ConsentTrait } from '../plugin/agent.js';

export interface Obstacle {
  cause: LoadCause;
  /** A clause that holds in any tense, to follow "is" or "was". */
  words: string;
  /** What to do, as a sentence. */
  advice: string;
  /** The agent's command that cures it, once the advice is followed. */
  command: string;
}

type Standing = Pick<InstalledSkill, 'agent' | 'state' | 'path' | 'shadowed_by' | 'problems'>;

/** `skill` is undefined when the agent knows none of that name. An active skill has no obstacle. */
export function obstacleOf(name: string, skill: Standing | undefined, consent: ConsentTrait): Obstacle | undefined {
  const command = consent.enableCommand(name);
  const run = `run \`${command}\``;
  if (!skill || skill.state === 'removed') {
    const advice = `Check the name, or install it and ${run}.`;
    return { cause: 'unknown', words: "in none of the agent's skill folders", advice, command };
  }
  const fault = skill.problems.find(({ agents }) => agents?.includes(skill.agent));
  if (skill.shadowed_by !== null) {
    const advice = `Rename one of them, or ${run} to use the other.`;
    return { cause: 'shadowed', words: `shadowed by ${skill.shadowed_by}, which has the same name`, advice, command };
  }
  if (fault) {
    const place = `${fault.file}${fault.line === null ? '' : `:${fault.line}`}`;
    return { cause: 'invalid', words: `invalid at ${place}`, advice: `${fault.message} Then ${run}.`, command };
  }
  if (skill.state === 'missing') {
    const advice = `Restore it, or install it elsewhere and ${run}.`;
    return { cause: 'missing', words: `missing from ${skill.path}`, advice, command };
  }
  const advice = `Run \`${command}\`.`;
  if (skill.state === 'disabled') return { cause: 'disabled', words: 'disabled', advice, command };
  if (skill.state === 'available') return { cause: 'never_enabled', words: 'not yet enabled', advice, command };
  return undefined;
}
