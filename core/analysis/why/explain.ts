// Explains why a skill does or does not fire, for each agent and copy.
import type { AgentTraits } from '../../plugin/agent.js';
import type { Reader } from '../../store/db/connection.js';
import { plural, unique } from '../../util/lists.js';
import { baseName } from '../../util/paths.js';
import { type KnownAgents, type SkillEntry, loadSkills } from '../skills.js';
import { type Evidence, type ShortenedListing, gatherEvidence } from './evidence.js';
import type { MissSearch, MissedTriggers } from './missed/find.js';
import { type Cause, causesOf } from './rules.js';

/** `reason` is the main cause's, and `message` tells every cause. The counts are of the present version. */
export interface Explanation extends Cause {
  agent: string;
  name: string;
  path: string | null;
  project: string | null;
  /** Every cause for which there is evidence, the main one first. */
  causes: Cause[];
  /** What the counts leave out, in words. Null when they leave out nothing. */
  note: string | null;
  /** When the present version began, if earlier sessions were left out. */
  since: string | null;
  sessions: { offered: number; without_description: number; description_cut: number };
  runs: number;
  failed_loads: number;
  listing: ShortenedListing | null;
  /** Absent where they were not searched for. Null when no session can have offered the skill. */
  missed?: MissedTriggers | null;
}

export type FindMissed = (
  subject: Pick<MissSearch, 'index' | 'entry' | 'traits' | 'since'>,
) => Promise<MissedTriggers | null>;

/** The skills with exactly that name, else those with that short name or folder. */
function entriesCalled(entries: readonly SkillEntry[], name: string): SkillEntry[] {
  const wanted = name.toLowerCase();
  const present = entries.filter(({ row }) => row.state !== 'removed');
  const exact = present.filter(({ row }) => row.name.toLowerCase() === wanted);
  const copies = new Set(exact.map(({ row }) => row.copy));
  return present.filter(({ row }) => {
    const aliases = [row.name.split(':').at(-1), baseName(row.path ?? '')];
    const mayBeAlias = exact.length === 0 || row.scope !== 'plugin';
    return copies.has(row.copy) || (mayBeAlias && aliases.some((each) => each?.toLowerCase() === wanted));
  });
}

function noteOn({ since, earlier: { offered, loads } }: Evidence): string | null {
  if (since === null) return null;
  const offers = offered > 0 ? `was offered in ${plural(offered, 'session')} and ` : '';
  return `Only the present version counts. Before it, the skill ${offers}had ${plural(loads, 'run')}.`;
}

function explanationOf(agent: string, name: string, of: Evidence, traits: AgentTraits): Explanation {
  const causes = causesOf(of, traits);
  const note = noteOn(of);
  const runs = of.attempts.filter(({ loaded }) => loaded).length;
  return {
    agent,
    name,
    path: of.skill?.path ?? null,
    project: of.skill?.project ?? null,
    reason: causes[0].reason,
    message: [...causes.map(({ message }) => message), ...(note ? [note] : [])].join(' '),
    causes,
    note,
    since: of.since === null ? null : new Date(of.since).toISOString(),
    sessions: { offered: of.offered, without_description: of.bare, description_cut: of.cut },
    runs,
    failed_loads: of.attempts.length - runs,
    listing: of.shortened,
  };
}

/** One answer for each place where an agent has a skill of that name, and one for each agent in use that has none. */
export async function explainSkill(
  db: Reader,
  request: { name: string; agent?: string },
  agents: KnownAgents,
  traitsOf: (agent: string) => AgentTraits | undefined,
  findMissed?: FindMissed,
): Promise<Explanation[]> {
  const index = await loadSkills(db, agents, request.agent);
  const matches = entriesCalled(index.entries, request.name);
  const holders = matches.map(({ row }) => row.agent);
  const relevant = unique([
    ...agents.all.filter((each) => index.present.has(each) || holders.includes(each)),
    ...holders,
  ]);
  const asked = request.agent === undefined ? (relevant.length > 0 ? relevant : agents.all) : [request.agent];
  const explanations: Explanation[] = [];
  for (const agent of asked) {
    const own = matches.filter(({ row }) => row.agent === agent);
    for (const entry of own.length > 0 ? own : [undefined]) {
      const name = entry?.row.name ?? request.name;
      const evidence = await gatherEvidence(db, index, { agent, name }, entry);
      const traits = traitsOf(agent) ?? {};
      const explanation = explanationOf(agent, name, evidence, traits);
      if (findMissed)
        explanation.missed = entry ? await findMissed({ index, entry, traits, since: evidence.since }) : null;
      explanations.push(explanation);
    }
  }
  return explanations;
}
