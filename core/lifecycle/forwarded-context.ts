// Builds the context that another machine needs to reconstruct a run identically, and applies one that was received.
import type { Event } from '../model/event.js';
import { checkoutsAround } from '../util/checkouts.js';
import { groupBy, unique } from '../util/lists.js';
import { isWithin, samePath } from '../util/paths.js';
import { type ForwardedContext, forwardedVersion } from '../model/forwarded.js';
import { SKILL_NAME } from '../model/name-patterns.js';
import type { Run } from '../model/run.js';
import type { SkillHistory, SkillSnapshot, SkillVersion } from '../model/skill.js';
import type { EngineInput } from '../plugin/engine.js';
import { statedVersion } from '../expectations/stated/select.js';
import { copiesOf } from './session/checkouts.js';
import { historyIn } from './runs/skill-availability.js';

export type SkillContext = Omit<EngineInput, 'events'>;

function concerns(snapshot: SkillSnapshot, run: Run): boolean {
  if (snapshot.digest !== (run.version?.digest ?? null)) return false;
  if (run.skill_path !== null && [snapshot.path, snapshot.real_path].some((path) => path === run.skill_path))
    return true;
  const { project } = snapshot;
  const visible =
    project === null ||
    run.project === null ||
    isWithin(run.project, project) ||
    (run.repository !== run.project && isWithin(project, run.repository ?? run.project));
  return visible && (snapshot.digest !== null || snapshot.name === run.skill);
}

/** Whether a skill was offered depends on the whole history of its name, and on the time of the first scan. */
function consentHistory(skills: SkillHistory, run: Run): SkillSnapshot[] {
  const { sightings: snapshots } = historyIn(skills, run.project);
  const byScanTime = snapshots.toSorted((a, b) => (a.seen_at ?? a.since) - (b.seen_at ?? b.since));
  return [...byScanTime.slice(0, 1), ...snapshots.filter((each) => each.name === run.skill)];
}

/** A version is sent with its expectations files applied. One from a session is sent only if a file applies to it. */
function versionsToSend(
  snapshots: readonly SkillSnapshot[],
  runs: readonly Run[],
  { skills, checkouts = [] }: SkillContext,
  copies: readonly SkillVersion[],
): SkillVersion[] {
  const onDisk = unique(snapshots.flatMap((each) => skills.versions.get(each.digest ?? '') ?? []));
  return [...onDisk, ...copies].flatMap((version) => {
    const run = runs.find((each) => each.version?.digest === version.digest);
    const folders = [
      run?.skill_path ?? [],
      snapshots.filter(({ digest }) => digest === version.digest).map(({ path }) => path),
    ]
      .flat()
      .flatMap((folder) => copiesOf(folder, checkouts));
    const stated =
      run && statedVersion(version, skills.stated, { skill: run.skill, folders, project: run.project }, checkouts);
    return stated?.stated || onDisk.includes(version) ? (stated ?? version) : [];
  });
}

/** The part of the local context that the runs depend on. The result may hold more fields than its type names. */
export function forwardedContextOf(
  runs: readonly Run[],
  events: readonly Pick<Event, 'adapter'>[],
  known: SkillContext,
  copies: readonly SkillVersion[] = [],
): ForwardedContext {
  const { skills, capabilities, traits } = known;
  const { consent } = traits;
  // One run of each skill, so that a session's context does not change as the session grows.
  const kinds = [...groupBy(runs, (run) => `${run.skill}\0${run.skill_path}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, alike]) => alike.slice(0, 1));
  const read = 'skillInFolder' in traits ? kinds : [];
  const consented = new Set(consent ? runs.flatMap((run) => consentHistory(skills, run)) : []);
  const snapshots = skills.sightings.filter((each) => consented.has(each) || runs.some((run) => concerns(each, run)));
  const checkouts = checkoutsAround(runs[0]?.project ?? null, known.checkouts);
  return {
    ...(checkouts.length > 0 && { checkouts }),
    sightings: snapshots.map((each) => ({
      ...each,
      problems: each.problems.filter(({ agents }) => consent && agents?.includes(each.agent)),
    })),
    versions: versionsToSend(snapshots, runs, known, copies).map((version) => ({
      ...version,
      name: SKILL_NAME.test(version.name ?? '') ? version.name : null,
    })),
    capabilities: unique(events.map((event) => event.adapter)).flatMap((adapter) => {
      const can = capabilities.get(adapter);
      return can ? [{ ...can, adapter, stages: [...can.stages] }] : [];
    }),
    tools: Object.entries(traits.tools ?? {}).map(([name, own]) => ({ name, own: [...own] })),
    read_folders: read.flatMap((run) => (run.skill_path ? [{ name: run.skill, path: run.skill_path }] : [])),
    enable_commands: consent ? kinds.map(({ skill }) => ({ name: skill, command: consent.enableCommand(skill) })) : [],
  };
}

const UNSENT_FIELDS = { changed_at: 0, listing_tokens: 0 };

function historyWith(local: SkillHistory, agent: string, sent: readonly ForwardedContext[]): SkillHistory {
  const all = sent.flatMap((context) => context.sightings);
  // A store's own export comes back with snapshots that it already has. Those must not hide later ones.
  const foreign = [...groupBy(all, (each) => JSON.stringify(each)).values()]
    .flatMap((copies) => copies.slice(0, 1))
    .filter((each) => !local.sightings.some((own) => own.since === each.since && own.digest === each.digest))
    .map((each): SkillSnapshot => ({ ...UNSENT_FIELDS, ...each, agent }));
  const isHidden = (own: SkillSnapshot): boolean =>
    foreign.some((each) => each.name === own.name || each.path === own.path);
  const versions = sent
    .flatMap((context) => context.versions)
    .sort(
      (a, b) => a.extractor_version - b.extractor_version || (a.stated?.changed_at ?? 0) - (b.stated?.changed_at ?? 0),
    )
    .filter(({ digest }) => foreign.length > 0 || !local.versions.has(digest))
    .map((version): [string, SkillVersion] => [version.digest, forwardedVersion(version)]);
  if (foreign.length + versions.length === 0) return local;
  return {
    sightings: [...local.sightings.filter((own) => !isHidden(own)), ...foreign].sort(
      (a, b) => a.since - b.since || (a.path < b.path ? -1 : 1),
    ),
    versions: new Map([...local.versions, ...versions]),
    stated: local.stated,
  };
}

/** The sender's skills replace local skills of the same name. The sender's traits only fill in missing local ones. */
export function withForwardedContext(
  local: SkillContext,
  agent: string,
  sent: readonly ForwardedContext[],
): SkillContext {
  if (sent.length === 0) return local;
  const folders = sent.flatMap((context) => context.read_folders);
  const commands = new Map(sent.flatMap((context) => context.enable_commands).map((each) => [each.name, each.command]));
  const channels = sent.flatMap((context) => context.capabilities);
  return {
    checkouts: [...sent.flatMap((context) => context.checkouts ?? []), ...(local.checkouts ?? [])],
    skills: historyWith(local.skills, agent, sent),
    capabilities: new Map([
      ...channels.map(({ adapter, ...can }) => [adapter, { ...can, blind_spots: [] }] as const),
      ...local.capabilities,
    ]),
    traits: {
      tools: Object.fromEntries(sent.flatMap((context) => context.tools).map(({ name, own }) => [name, own])),
      ...(commands.size > 0 && { consent: { enableCommand: (name: string) => commands.get(name) ?? '' } }),
      ...local.traits,
      // Which folders hold skills depends on the sender's home and settings.
      ...(folders.length > 0 && {
        skillInFolder: (folder: string) =>
          folders.find(({ path }) => samePath(path, folder))?.name ?? local.traits.skillInFolder?.(folder),
      }),
    },
  };
}
