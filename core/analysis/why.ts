// Why a skill does not fire: the first thing, from the disk to the model's choice, that stands in its way.
import { plural } from '../util/lists.js';
import { baseName } from '../util/paths.js';
import type { AgentTraits, ConsentTrait } from '../plugin/agent.js';
import { obstacleOf } from '../skills/unavailable-reasons.js';
import type { Reader } from '../store/db/connection.js';
import { type SkillRow, listSkills } from './skills.js';

export interface Explanation {
  agent: string;
  name: string;
  path: string | null;
  project: string | null;
  reason:
    | 'fires'
    | 'not_installed'
    | 'invalid'
    | 'shadowed'
    | 'barred'
    | 'not_enabled'
    | 'not_offered'
    | 'offered_without_description'
    | 'never_chosen'
    | 'not_observable';
  message: string;
  sessions: { offered: number; without_description: number };
  runs: number;
}

interface Case {
  skill: SkillRow | undefined;
  /** Sessions in the skill's reach. The first two count only those since it was installed. */
  sessions: number;
  listing: number;
  offered: number;
  bare: number;
  loads: number;
  refusals: number;
}

type Rule = (of: Case) => Pick<Explanation, 'reason' | 'message'> | false;

const firstError = (skill: SkillRow): string => {
  const problem = skill.problems.find((each) => each.agents?.includes(skill.agent)) ?? skill.problems[0];
  return problem ? ` ${problem.file}${problem.line === null ? '' : `:${problem.line}`}: ${problem.message}` : '';
};

const RULES: readonly Rule[] = [
  ({ skill }) =>
    skill?.state === 'invalid' && { reason: 'invalid', message: `The agent skips it.${firstError(skill)}` },
  ({ skill }) =>
    skill?.state === 'shadowed' && {
      reason: 'shadowed',
      message: `${skill.shadowed_by} has the same name and wins. Rename one of them.`,
    },
  ({ skill }) =>
    (skill?.state === 'disabled' || skill?.state === 'available' || skill?.state === 'missing') && {
      reason: 'not_enabled',
      message: `It is ${skill.state}: the agent offers it only once it is enabled.`,
    },
  ({ skill, loads }) =>
    skill?.state === 'user_only' && {
      reason: 'barred',
      message: `Its settings bar the model from using it, so it runs only when you name it (${plural(loads, 'run')} so far).`,
    },
  ({ loads }) => loads > 0 && { reason: 'fires', message: `It does fire: ${plural(loads, 'run')}.` },
  // An agent's built-in skills may be on offer without being on disk.
  ({ skill, offered, refusals }) =>
    !skill &&
    offered === 0 && {
      reason: 'not_installed',
      message: `It is in none of this agent's skill folders${refusals > 0 ? `, though the model asked for it in ${plural(refusals, 'turn')}` : ''}.`,
    },
  ({ offered, bare }) =>
    bare > 0 &&
    bare * 2 >= offered && {
      reason: 'offered_without_description',
      message: `It was offered in ${plural(offered, 'session')}, in ${bare} of them by name alone, so the model could not tell when to use it.`,
    },
  ({ offered }) =>
    offered > 0 && {
      reason: 'never_chosen',
      message: `It was offered in ${plural(offered, 'session')} and never chosen. Say in its description when to use it.`,
    },
  ({ listing }) =>
    listing > 0 && {
      reason: 'not_offered',
      message: `It was in none of the lists of ${plural(listing, 'session')} since it was installed.`,
    },
  ({ sessions }) =>
    sessions > 0 && {
      reason: 'not_observable',
      message: `No channel of its ${plural(sessions, 'session')} shows which skills were offered.`,
    },
];

/** An agent that asks for consent has a command that cures each obstacle. */
function withheld(skill: SkillRow | undefined, consent: ConsentTrait | undefined): ReturnType<Rule> {
  const obstacle = skill && consent && obstacleOf(skill.name, skill, consent);
  if (!obstacle) return false;
  const { cause, words, advice } = obstacle;
  return {
    reason: cause === 'invalid' || cause === 'shadowed' ? cause : 'not_enabled',
    message: `It is ${words}. ${advice}`,
  };
}

const NO_SESSIONS = {
  reason: 'not_offered',
  message: 'No session has been started within its reach since it was installed.',
} as const;

async function caseOf(db: Reader, agent: string, name: string, skill: SkillRow | undefined): Promise<Case> {
  const [counts] = await db.all<Omit<Case, 'skill'>>(
    `with installed as (select min(since) as since from evidence.skill_sightings where agent = $agent and path = $path),
       reach as (
         from sessions, installed
         where agent = $agent and ($project::varchar is null or starts_with(project || '/', $project || '/'))),
       attempts as (from finding.runs where agent = $agent and skill = $name)
     select count(*) filter (ended_at >= since)::integer as sessions,
       count(skills_offered) filter (started_at >= since)::integer as listing,
       count(*) filter (list_contains(skills_offered, $name))::integer as offered,
       count(*) filter (list_contains(skills_undescribed, $name))::integer as bare,
       (select count(*) from attempts where loaded)::integer as loads,
       (select count(*) from attempts where not loaded)::integer as refusals
     from reach`,
    { agent, name, path: skill?.path ?? null, project: skill?.project ?? null },
  );
  const own = counts as Omit<Case, 'skill'>;
  return { ...own, skill, loads: skill ? Math.min(own.loads, skill.runs) : own.loads };
}

/** One answer for each place where an agent has a skill of that name, and one for each agent that has none. */
export async function explainSkill(
  db: Reader,
  name: string,
  agents: readonly string[],
  traitsOf: (agent: string) => AgentTraits | undefined = () => undefined,
): Promise<Explanation[]> {
  const wanted = name.toLowerCase();
  const matches = (await listSkills(db)).filter((skill) =>
    [skill.name, skill.name.split(':').at(-1), baseName(skill.path)].some((each) => each?.toLowerCase() === wanted),
  );
  const explanations: Explanation[] = [];
  for (const agent of agents) {
    const own = matches.filter((skill) => skill.agent === agent);
    for (const skill of own.length > 0 ? own : [undefined]) {
      const of = await caseOf(db, agent, skill?.name ?? name, skill);
      explanations.push({
        agent,
        name: skill?.name ?? name,
        path: skill?.path ?? null,
        project: skill?.project ?? null,
        ...(RULES.reduce<ReturnType<Rule>>(
          (found, rule) => found || rule(of),
          withheld(skill, traitsOf(agent)?.consent),
        ) || NO_SESSIONS),
        sessions: { offered: of.offered, without_description: of.bare },
        runs: of.loads,
      });
    }
  }
  return explanations;
}
