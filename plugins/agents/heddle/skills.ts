// Heddle's skill model: the first valid skill of each name wins, and the workspace's records give it its state.
import fs from 'node:fs';
import path from 'node:path';
import {
  type Host,
  type InstalledSkill,
  type Listing,
  type ReportingSearch,
  type SkillFinder,
  type SkillScope,
  changeTime,
  folderOf,
  foldersUp,
  mergeProblems,
  skippedBy,
  tokensIn,
  unreadableProblem,
  walkSkills,
} from '../../../core/agents.js';
import { type ActivationRecord, activationRecords } from './activation.js';
import { type Entry, entryText, listingText } from './listing.js';
import { lintForHeddle } from './skills-rules.js';
import { AGENT, type Workspace, activationFile, workspacesOf } from './workspaces.js';

type Found = InstalledSkill & Entry;

/** This skill's text is inside Heddle, not on disk. */
const BUILT_IN: Entry = {
  name: 'browser-automation',
  description: "[Heddle's own description]",
  file: 'heddle://built-in-skills/browser-automation/SKILL.md',
};

const skillsIn = (folder: string): string => path.join(folder, '.agents', 'skills');

function found(entry: Entry, scope: SkillScope, { root }: Workspace): Found {
  const folder = scope === 'builtin' ? folderOf(entry.file) : path.dirname(entry.file);
  return {
    ...entry,
    agent: AGENT,
    scope,
    project: root,
    per_project: true,
    path: folder,
    real_path: folder,
    state: 'available',
    shadowed_by: null,
    digest: null,
    changed_at: 0,
    listing_tokens: 0,
    problems: [],
  };
}

/** Highest priority first. */
async function discover(workspace: Workspace, host: Host, search: ReportingSearch): Promise<Found[]> {
  const skills: Found[] = [];
  for (const base of new Set([workspace.root, host.home])) {
    for (const place of await walkSkills(skillsIn(base), { depth: 1, self: false, links: false }, search.skipped)) {
      const folder = await search.read(place.path);
      const errors = folder ? lintForHeddle(folder) : [skippedBy(AGENT, unreadableProblem(place))];
      const entry = {
        name: folder?.version.name ?? path.basename(place.path),
        description: folder?.version.description ?? '',
        file: path.join(place.path, folder?.file_name ?? 'SKILL.md'),
      };
      skills.push({
        ...found(entry, base === workspace.root ? 'project' : 'user', workspace),
        real_path: place.real_path,
        state: errors.length > 0 ? 'invalid' : 'available',
        digest: folder?.version.digest ?? null,
        changed_at: folder?.changed_at ?? 0,
        problems: mergeProblems([...(folder?.problems ?? []), ...errors]),
      });
    }
  }
  return [...skills, found(BUILT_IN, 'builtin', workspace)];
}

/** A record whose file is gone, or now holds a skill of another name. */
function lost(record: ActivationRecord, workspace: Workspace, others: readonly Found[]): Found {
  const skill = found({ name: record.name, description: '', file: record.file }, record.scope, workspace);
  const place = others.some((other) => other.path === skill.path) ? record.file : skill.path;
  // The file has been gone at least since the last change to what is left around it.
  const left = foldersUp(record.file).find(fs.existsSync);
  return { ...skill, path: place, real_path: place, changed_at: left ? changeTime(fs.statSync(left)) : 0 };
}

/** Enabled skills come first, in the order of their records. */
async function skillsOf(workspace: Workspace, host: Host, search: ReportingSearch): Promise<Found[]> {
  const skills = await discover(workspace, host, search);
  const winnerOf = (name: string): Found | undefined =>
    skills.find((skill) => skill.name === name && skill.state !== 'invalid');
  const claimed = new Set<Found | undefined>();
  const recorded = activationRecords(workspace, search.skipped).map((record): Found => {
    const { name, consent } = record;
    const own = skills.find(
      (skill) =>
        skill.file === record.file &&
        skill.scope === record.scope &&
        (skill.name === name || skill.state === 'invalid'),
    );
    const winner = winnerOf(name);
    // A record stands for its name: the skill that took that name is not listed until it is enabled.
    claimed.add(own).add(winner);
    if (own && (own === winner || own.scope === 'builtin')) {
      const listing_tokens = consent.enabled ? tokensIn(entryText(own)) : 0;
      return { ...own, consent, state: consent.enabled ? 'active' : 'disabled', listing_tokens };
    }
    const skill = own ?? lost(record, workspace, skills);
    return { ...skill, name, consent, state: 'missing', shadowed_by: winner?.path ?? null };
  });
  const others = skills
    .filter((skill) => !claimed.has(skill))
    .map((skill): Found => {
      const winner = winnerOf(skill.name);
      if (skill.state === 'invalid' || !winner || winner === skill) return skill;
      return { ...skill, state: 'shadowed', shadowed_by: winner.path };
    });
  return [...recorded, ...others];
}

function listingOf({ root }: Workspace, skills: readonly Found[]): Listing {
  const active = skills.filter(({ state }) => state === 'active');
  const notes = active
    .filter(({ scope }) => scope === 'builtin')
    .map(({ name }) => `The description of ${name} is inside Heddle, and is neither shown nor counted.`);
  return { project: root, skills: active.map(({ name }) => name), text: listingText(active), notes };
}

export function heddleSkills(host: Host): SkillFinder {
  const inEach = (search: ReportingSearch): Promise<(readonly [Workspace, Found[]])[]> =>
    Promise.all(
      workspacesOf(host, search.projects).map(async (each) => [each, await skillsOf(each, host, search)] as const),
    );
  return {
    roots(projects) {
      const roots = workspacesOf(host, projects).flatMap((each) => [
        skillsIn(each.root),
        skillsIn(host.home),
        path.dirname(activationFile(each)),
      ]);
      return [...new Set(roots)];
    },
    find: async (search) =>
      (await inEach(search)).flatMap(([, skills]) => skills.map(({ description, file, ...skill }) => skill)),
    listings: async (search) => (await inEach(search)).map(([workspace, skills]) => listingOf(workspace, skills)),
    // Heddle's rules are the strictest of all, and would only be noise to those who do not use it.
    lint: (folder) => (workspacesOf(host, foldersUp(folder.path)).length > 0 ? lintForHeddle(folder) : []),
  };
}
