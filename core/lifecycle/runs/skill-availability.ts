// For an agent that offers only enabled skills and records no list: what was on offer, from the history of states.
import { groupBy, unique } from '../../util/lists.js';
import type { Discovery } from '../../model/run.js';
import type { Consent, SkillHistory, SkillSighting } from '../../model/skill.js';
import type { ConsentTrait } from '../../plugin/agent.js';
import { obstacleOf } from '../../skills/unavailable-reasons.js';

/** Without the states that hold in other projects. */
export function historyIn(skills: SkillHistory, project: string | null): SkillHistory {
  if (project === null || !skills.sightings.some((each) => each.per_project)) return skills;
  return { ...skills, sightings: skills.sightings.filter((each) => !each.per_project || each.project === project) };
}

/** The agent dates its own record of consent, so this is often known for times before the first look. */
function consentAt(named: readonly SkillSighting[], time: number): 'enabled' | 'disabled' | 'none' | 'unknown' {
  const records = named.flatMap((each): Consent[] => (each.consent ? [each.consent] : []));
  const record = records.findLast(({ changed_at }) => changed_at <= time);
  if (record) return record.enabled ? 'enabled' : 'disabled';
  return records.every(({ first_at }) => first_at > time) ? 'none' : 'unknown';
}

/** Of the skills with one name, the one that stood for it: the enabled one, else the one that wins the name. */
function standing(named: readonly SkillSighting[], time: number): SkillSighting | undefined {
  const present = [...groupBy(named, (each) => each.path).values()]
    .flatMap((history) => history.findLast(({ since }) => since <= time) ?? [])
    .filter(({ state }) => state !== 'removed');
  return present.find(({ consent }) => consent) ?? present.find(({ state }) => state === 'available') ?? present[0];
}

interface Past {
  /** With its state at the time. Undefined when the agent had no skill of that name. */
  skill: SkillSighting | undefined;
  /** Its files are known only from a later look. */
  later: boolean;
}

/** Undefined when the state at that time is not known. */
function stateAt(name: string, sightings: readonly SkillSighting[], time: number): Past | undefined {
  const named = sightings.filter((each) => each.name === name);
  const consent = consentAt(named, time);
  if (sightings.length === 0 || consent === 'unknown') return undefined;
  const firstLook = sightings.reduce((first, each) => Math.min(first, each.seen_at ?? each.since), Infinity);
  const seen = standing(named, Math.max(time, firstLook));
  if (!seen) return consent === 'none' ? { skill: undefined, later: firstLook > time } : undefined;
  const later = seen.since > time;
  // A record that is gone by then was erased, and says nothing of this time.
  if (consent !== 'none' && !seen.consent && !later && (seen.seen_at ?? 0) <= time) return { skill: seen, later };
  if (seen.state === 'missing' || seen.state === 'invalid' || seen.state === 'shadowed') return { skill: seen, later };
  const state = consent === 'none' ? 'available' : consent === 'enabled' ? 'active' : 'disabled';
  return { skill: { ...seen, state }, later: later && consent === 'enabled' };
}

/** The names that were active at any of these times. Null when the project's skills were never looked at. */
export function offeredAt({ sightings }: SkillHistory, times: readonly number[]): string[] | null {
  if (sightings.length === 0) return null;
  return unique(sightings.flatMap((each) => (each.consent ? each.name : [])))
    .filter((name) => times.some((time) => stateAt(name, sightings, time)?.skill?.state === 'active'))
    .sort();
}

const NOT_KNOWN: Discovery = { state: null, grade: 'derived', cause: null, cure: null, explanation: null };

export function discoveryOf(
  attempt: { skill: string; time: number; loaded: boolean; refused: boolean },
  { sightings }: SkillHistory,
  trait: ConsentTrait,
): Discovery {
  const { skill: name, time } = attempt;
  // Only an active skill loads, whatever the history has missed.
  if (attempt.loaded) return { ...NOT_KNOWN, state: 'active' };
  let past = stateAt(name, sightings, time);
  if (!attempt.refused) return { ...NOT_KNOWN, state: past?.skill?.state ?? null };
  if (past?.skill?.state === 'active') {
    // Enabled and yet refused: its files had changed, which the next look may have seen.
    const { path, since } = past.skill;
    const next = sightings.find((each) => each.path === path && each.since > since);
    past = next?.state === 'missing' ? { skill: next, later: true } : undefined;
  }
  const obstacle = past && obstacleOf(name, past.skill, trait);
  if (!past || !obstacle) return NOT_KNOWN;
  const caveat = past.later ? ' (as first seen after the run)' : '';
  return {
    state: past.skill?.state ?? null,
    grade: 'derived',
    cause: obstacle.cause,
    cure: obstacle.command,
    explanation: `it was ${obstacle.words}${caveat}. ${obstacle.advice}`,
  };
}
