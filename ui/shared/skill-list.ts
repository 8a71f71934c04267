// Joins the rows of `sri skills --json` into the list that people read, which has one line for each skill.
import type { SkillRow } from '../../core/analysis/skills.js';
import { sumFriction } from '../../core/model/friction.js';
import { groupBy, unique } from '../../core/util/lists.js';

export interface ListedSkill extends SkillRow {
  /** The agents that have run it, or else those that find it. */
  agents: string[];
  /** Its folders, without those in other worktrees. */
  paths: string[];
}

/** Where the agents named see a skill in different states, the earliest is shown. */
const STATES: readonly SkillRow['state'][] = [
  'invalid',
  'active',
  'user_only',
  'missing',
  'shadowed',
  'available',
  'disabled',
  'runs_only',
  'removed',
];

export const stateWords = (state: SkillRow['state']): string =>
  state.replace('runs_only', 'only in runs').replace('_', ' ');

function joined(rows: readonly SkillRow[]): ListedSkill {
  const users = rows.filter(({ runs }) => runs > 0);
  const named = users.length > 0 ? users : rows;
  const installed = [named, rows].map((some) => some.filter(({ state }) => state !== 'runs_only'));
  const rank = ({ state }: SkillRow): number => STATES.indexOf(state);
  const [lead] = (installed.find(({ length }) => length > 0) ?? rows).toSorted((a, b) => rank(a) - rank(b)) as [
    SkillRow,
  ];
  const sum = (key: 'runs' | 'failures' | 'ok_unchecked'): number => rows.reduce((all, row) => all + row[key], 0);
  const problems = rows.flatMap((row) => row.problems);
  const times = rows.flatMap(({ last_run_at }) => last_run_at ?? []).sort();
  return {
    ...lead,
    agents: unique(named.map(({ agent }) => agent)),
    paths: unique([lead, ...rows].flatMap(({ path }) => path ?? [])),
    runs: sum('runs'),
    failures: sum('failures'),
    ok_unchecked: sum('ok_unchecked'),
    friction: sumFriction(rows.map(({ friction }) => friction)),
    last_run_at: times.at(-1) ?? null,
    listing_tokens: Math.max(...rows.map(({ listing_tokens }) => listing_tokens)),
    problems: [...new Map(problems.map((each) => [`${each.file}:${each.line} ${each.message}`, each])).values()],
  };
}

/** One skill is one copy, or equal copies that an installer put in several agents' folders. */
export function joinSkillRows(rows: readonly SkillRow[]): ListedSkill[] {
  const copies = [...groupBy(rows, ({ copy }) => copy).values()];
  const equal = groupBy(copies, (own) => {
    const { name, scope, project, version, copy, state } = joined(own);
    return JSON.stringify([name, scope, project, version ?? copy, state === 'removed']);
  });
  return [...equal.values()].map((same) => joined(same.flat()));
}

/** For each agent, the tokens that listing its skills takes in one session, in the project where that is most. */
export function listingCosts(rows: readonly SkillRow[]): { agent: string; tokens: number }[] {
  const sum = (some: readonly SkillRow[] = []): number => some.reduce((all, row) => all + row.listing_tokens, 0);
  const offered = rows.filter(({ state }) => state === 'active');
  return [...groupBy(offered, ({ agent }) => agent)]
    .map(([agent, own]) => {
      const byProject = groupBy(own, ({ project }) => project);
      const inProjects = [...byProject].map(([project, some]) => (project === null ? 0 : sum(some)));
      return { agent, tokens: sum(byProject.get(null)) + Math.max(...inProjects) };
    })
    .sort((a, b) => b.tokens - a.tokens);
}
