// Says why a skill is unavailable, for agents that offer only the skills that the user has enabled.
import type { InstalledSkill, LoadCause } from '../model/skill.js';
import type { ConsentTrait } from '../plugin/agent.js';

export interface UnavailableReason {
  cause: LoadCause;
  /** A clause that holds in any tense, to follow "is" or "was". */
  words: string;
  /** What to do, as a sentence. */
  advice: string;
  /** The agent's command that makes the skill available, once the advice is followed. */
  command: string;
}

type SkillStatus = Pick<InstalledSkill, 'agent' | 'state' | 'path' | 'shadowed_by' | 'problems'>;

/** `skill` is undefined when the agent knows none of that name. An active skill has no such reason. */
export function unavailableReasonOf(
  name: string,
  skill: SkillStatus | undefined,
  consent: ConsentTrait,
): UnavailableReason | undefined {
  const command = consent.enableCommand(name);
  const run = `run \`${command}\``;
  if (!skill || skill.state === 'removed') {
    const advice = `Check the name, or install it and ${run}.`;
    return { cause: 'unknown', words: "in none of the agent's skill folders", advice, command };
  }
  const problem = skill.problems.find(({ agents }) => agents?.includes(skill.agent));
  if (skill.shadowed_by !== null) {
    const advice = `Rename one of them, or ${run} to use the other.`;
    return { cause: 'shadowed', words: `shadowed by ${skill.shadowed_by}, which has the same name`, advice, command };
  }
  if (problem) {
    const place = `${problem.file}${problem.line === null ? '' : `:${problem.line}`}`;
    return { cause: 'invalid', words: `invalid at ${place}`, advice: `${problem.message} Then ${run}.`, command };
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
