// Works out from their history which skills were offered, for an agent that offers only enabled ones and logs no list.
import { groupBy, unique } from '../../util/lists.js';
import type { Discovery } from '../../model/run.js';
import type { Consent, SkillHistory, SkillSnapshot } from '../../model/skill.js';
import type { ConsentTrait } from '../../plugin/agent.js';
import { unavailableReasonOf } from '../../skills/unavailable-reasons.js';

/** The history without the states that apply only to other projects. */
export function historyIn(skills: SkillHistory, project: string | null): SkillHistory {
  if (project === null || !skills.sightings.some((each) => each.per_project)) return skills;
  return { ...skills, sightings: skills.sightings.filter((each) => !each.per_project || each.project === project) };
}

/** The agent dates its own record of consent, so consent is often known for times before the first scan. */
function consentAt(named: readonly SkillSnapshot[], time: number): 'enabled' | 'disabled' | 'none' | 'unknown' {
  const records = named.flatMap((each): Consent[] => (each.consent ? [each.consent] : []));
  const record = records.findLast(({ changed_at }) => changed_at <= time);
  if (record) return record.enabled ? 'enabled' : 'disabled';
  return records.every(({ first_at }) => first_at > time) ? 'none' : 'unknown';
}

/** Among skills with one name, the one that the agent would use: the enabled one, else the one that shadows the rest. */
function effectiveSnapshot(named: readonly SkillSnapshot[], time: number): SkillSnapshot | undefined {
  const present = [...groupBy(named, (each) => each.path).values()]
    .flatMap((history) => history.findLast(({ since }) => since <= time) ?? [])
    .filter(({ state }) => state !== 'removed');
  return present.find(({ consent }) => consent) ?? present.find(({ state }) => state === 'available') ?? present[0];
}

interface Past {
  /** The skill with its state at the time. Undefined when the agent had no skill of that name. */
  skill: SkillSnapshot | undefined;
  /** The skill's files are known only from a later scan. */
  later: boolean;
}

/** Undefined when the state at that time is not known. */
function stateAt(name: string, snapshots: readonly SkillSnapshot[], time: number): Past | undefined {
  const named = snapshots.filter((each) => each.name === name);
  const consent = consentAt(named, time);
  if (snapshots.length === 0 || consent === 'unknown') return undefined;
  const firstScan = snapshots.reduce((first, each) => Math.min(first, each.seen_at ?? each.since), Infinity);
  const seen = effectiveSnapshot(named, Math.max(time, firstScan));
  if (!seen) return consent === 'none' ? { skill: undefined, later: firstScan > time } : undefined;
  const later = seen.since > time;
  // A record that is gone by then was erased, and says nothing of this time.
  if (consent !== 'none' && !seen.consent && !later && (seen.seen_at ?? 0) <= time) return { skill: seen, later };
  if (seen.state === 'missing' || seen.state === 'invalid' || seen.state === 'shadowed') return { skill: seen, later };
  const state = consent === 'none' ? 'available' : consent === 'enabled' ? 'active' : 'disabled';
  return { skill: { ...seen, state }, later: later && consent === 'enabled' };
}

/** The names that were active at any of these times. Null when the project's skills were never scanned. */
export function offeredAt({ sightings: snapshots }: SkillHistory, times: readonly number[]): string[] | null {
  if (snapshots.length === 0) return null;
  return unique(snapshots.flatMap((each) => (each.consent ? each.name : [])))
    .filter((name) => times.some((time) => stateAt(name, snapshots, time)?.skill?.state === 'active'))
    .sort();
}

const NOT_KNOWN: Discovery = { state: null, grade: 'derived', cause: null, cure: null, explanation: null };

export function discoveryOf(
  attempt: { skill: string; time: number; loaded: boolean; refused: boolean },
  { sightings: snapshots }: SkillHistory,
  trait: ConsentTrait,
): Discovery {
  const { skill: name, time } = attempt;
  // Only an active skill loads, whatever the history has missed.
  if (attempt.loaded) return { ...NOT_KNOWN, state: 'active' };
  let past = stateAt(name, snapshots, time);
  if (!attempt.refused) return { ...NOT_KNOWN, state: past?.skill?.state ?? null };
  if (past?.skill?.state === 'active') {
    // The skill was enabled and yet refused, so its files had changed. The next scan may have seen that.
    const { path, since } = past.skill;
    const next = snapshots.find((each) => each.path === path && each.since > since);
    past = next?.state === 'missing' ? { skill: next, later: true } : undefined;
  }
  const unavailable = past && unavailableReasonOf(name, past.skill, trait);
  if (!past || !unavailable) return NOT_KNOWN;
  const caveat = past.later ? ' (as first seen after the run)' : '';
  return {
    state: past.skill?.state ?? null,
    grade: 'derived',
    cause: unavailable.cause,
    cure: unavailable.command,
    explanation: `it was ${unavailable.words}${caveat}. ${unavailable.advice}`,
  };
}
