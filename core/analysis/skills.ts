// Lists the skills that are installed or have run, with their run counts, for `sri skills`.
import { sumFriction } from '../model/friction.js';
import type { SkillProblem, SkillScope, SkillState } from '../model/skill.js';
import type { Reader } from '../store/db/connection.js';
import { groupBy, unique } from '../util/lists.js';
import { type Install, type RunCell, type SkillCopies, type Use, loadCopies, reaches } from './skill-copies.js';
import { copiesUsedWithoutRun } from './skill-file-use.js';

/** A skill as one agent finds it in one place. `runs_only`: it has run, and no scan found it for that agent. */
export interface SkillRow extends Use {
  name: string;
  agent: string;
  scope: SkillScope | 'unknown';
  project: string | null;
  /** Null only for a skill whose runs name no folder. */
  path: string | null;
  state: SkillState | 'runs_only';
  shadowed_by: string | null;
  description: string | null;
  version: string | null;
  listing_tokens: number;
  last_run_at: string | null;
  problems: SkillProblem[];
  /** An opaque id, equal in the rows that are the same skill to several agents or through several links. */
  copy: string;
  /** The agents that have run this copy. */
  used_by: string[];
  /** The same folder in the repository's other worktrees. */
  worktree_paths: string[];
}

export interface SkillFilter {
  agent?: string;
  /** Only those that are listed to the model and that no agent has used, costliest first. */
  unused?: boolean;
  /** Includes the skills that are no longer on disk. */
  all?: boolean;
}

/** The agents that have skill folders, in the config's order, and those of them that are installed on this machine. */
export interface KnownAgents {
  all: readonly string[];
  installed: readonly string[];
}

/** A row with what it was made from. */
export interface SkillEntry {
  row: SkillRow;
  /** The folder that the row shows, then the same one in other worktrees. Empty for a skill known only from runs. */
  installs: Install[];
  cells: RunCell[];
}

export interface SkillIndex extends SkillCopies {
  entries: SkillEntry[];
  /** The agents that have a session in the store or are installed. */
  present: Set<string>;
}

function useOf(cells: readonly RunCell[]): Use & Pick<SkillRow, 'last_run_at'> {
  const sum = (key: 'runs' | 'failures' | 'ok_unchecked'): number => cells.reduce((all, cell) => all + cell[key], 0);
  return {
    runs: sum('runs'),
    failures: sum('failures'),
    ok_unchecked: sum('ok_unchecked'),
    friction: sumFriction(cells.map((cell) => cell.friction)),
    last_run_at: cells[0]?.last_run_at ?? null,
  };
}

/** Joins the worktrees' copies of a folder, with the main checkout's first. */
function joinWorktrees({ installs, inMain }: SkillCopies): Install[][] {
  const rank = ({ state, path, shadowed_by }: Install): number => {
    if (state === 'removed') return 3;
    return shadowed_by !== null && inMain(shadowed_by) === inMain(path) ? 2 : Number(inMain(path) !== path);
  };
  const places = groupBy(installs, ({ agent, path, project, per_project }) =>
    JSON.stringify(per_project ? [agent, path, project] : [agent, inMain(path)]),
  );
  return [...places.values()].map((same) => same.toSorted((a, b) => rank(a) - rank(b)));
}

function describeUnscanned(
  cells: readonly RunCell[],
): Omit<Install, 'scope' | 'path' | 'state' | 'real_path'> & Pick<SkillRow, 'scope' | 'path' | 'state'> {
  const loaded = cells.filter((cell) => cell.loaded);
  const latest = loaded.find(({ skill_path }) => skill_path !== null) ?? (loaded[0] as RunCell);
  const { skill: name, agent, skill_path: path, owner = null, version, copy } = latest;
  const scope = name.includes(':') ? 'plugin' : owner === null ? 'unknown' : 'project';
  const unknown = { shadowed_by: null, description: null, listing_tokens: 0, problems: [] };
  return { name, agent, scope, project: owner, path, state: 'runs_only', version, copy, ...unknown };
}

function entriesOf(copies: SkillCopies): SkillEntry[] {
  const { inMain } = copies;
  const keyOf = ({ agent, copy }: Pick<Install, 'agent' | 'copy'>): string => `${agent}\0${copy}`;
  const places = joinWorktrees(copies).map((installs) => ({
    lead: installs[0] as Install,
    installs,
    cells: [] as RunCell[],
  }));
  const placesOf = groupBy(places, ({ lead }) => keyOf(lead));
  const unscanned: RunCell[] = [];
  for (const cell of copies.cells) {
    const fit = ({ lead }: (typeof places)[number]): number =>
      4 * Number(lead.state !== 'removed') +
      2 * Number(reaches(lead, cell.project, inMain)) +
      Number(inMain(lead.path) === inMain(cell.skill_path ?? ''));
    const [best] = (placesOf.get(keyOf(cell)) ?? []).toSorted((a, b) => fit(b) - fit(a));
    (best?.cells ?? unscanned).push(cell);
  }
  const ran = groupBy(copies.cells, ({ copy }) => copy);
  const usersOf = (copy: string): string[] =>
    unique((ran.get(copy) ?? []).flatMap(({ loaded, agent }) => (loaded ? agent : []))).sort();
  const installed = places.map(({ lead: { real_path: _, per_project: __, ...lead }, installs, cells }) => {
    const worktree_paths = installs.slice(1).flatMap(({ state, path }) => (state === 'removed' ? [] : path));
    return { row: { ...lead, ...useOf(cells), used_by: usersOf(lead.copy), worktree_paths }, installs, cells };
  });
  // A name that was asked for and never loaded is no skill.
  const others = [...groupBy(unscanned, keyOf).values()]
    .filter((cells) => cells.some(({ loaded }) => loaded))
    .map((cells) => {
      const known = describeUnscanned(cells);
      const row = { ...known, ...useOf(cells), used_by: usersOf(known.copy), worktree_paths: [] };
      return { row, installs: [], cells };
    });
  const order = ({ row }: SkillEntry): string => `${row.name}\0${row.agent}`;
  return [...installed, ...others].sort((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
}

/**
 * `only` is an agent that was asked for by name. Any other agent with no trace on the machine has no entries, except
 * that the first such agent keeps a folder that would otherwise be listed nowhere.
 */
export async function loadSkills(db: Reader, agents: KnownAgents, only?: string): Promise<SkillIndex> {
  const copies = await loadCopies(db);
  const withSessions = await db.all<{ agent: string }>('select distinct agent from finding.sessions');
  const present = new Set([...agents.installed, ...withSessions.map(({ agent }) => agent)]);
  const all = entriesOf(copies);
  const sharing = groupBy(all, ({ row }) => row.copy);
  const isShown = ({ row: { agent, copy } }: SkillEntry): boolean => {
    if (only !== undefined) return agent === only;
    if (present.has(agent)) return true;
    const finders = (sharing.get(copy) ?? []).flatMap(({ row, installs }) => (installs.length > 0 ? row.agent : []));
    const first = agents.all.find((each) => finders.includes(each)) ?? finders[0];
    return agent === first && !finders.some((each) => present.has(each));
  };
  return { ...copies, present, entries: all.filter(isShown) };
}

export async function listSkills(
  db: Reader,
  { agent, unused, all }: SkillFilter,
  agents: KnownAgents,
): Promise<SkillRow[]> {
  const index = await loadSkills(db, agents, agent);
  const shown = index.entries.map(({ row }) => row).filter((row) => all || row.state !== 'removed');
  if (!unused) return shown;
  const used = new Set([...index.cells.map(({ copy }) => copy), ...(await copiesUsedWithoutRun(db, index))]);
  return shown
    .filter((row) => row.state === 'active' && !used.has(row.copy))
    .filter((row) => agent !== undefined || index.present.has(row.agent))
    .sort((a, b) => b.listing_tokens - a.listing_tokens);
}
