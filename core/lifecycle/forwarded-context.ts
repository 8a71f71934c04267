// Lets another machine judge a run as this one did: what to send with it, and how to use what was sent.
import type { Event } from '../model/event.js';
import { groupBy, unique } from '../util/lists.js';
import { isWithin, samePath } from '../util/paths.js';
import { type Grounds, relayedVersion } from '../model/forwarded.js';
import type { Run } from '../model/run.js';
import type { SkillHistory, SkillSighting, SkillVersion } from '../model/skill.js';
import type { EngineInput } from '../plugin/engine.js';
import { historyIn } from './runs/skill-availability.js';

export type Knowledge = Omit<EngineInput, 'events'>;

function concerns(sighting: SkillSighting, run: Run): boolean {
  if (sighting.digest !== (run.version?.digest ?? null)) return false;
  if (run.skill_path !== null && [sighting.path, sighting.real_path].some((path) => path === run.skill_path))
    return true;
  const visible = sighting.project === null || run.project === null || isWithin(run.project, sighting.project);
  return visible && (sighting.digest !== null || sighting.name === run.skill);
}

/** Whether a skill was on offer follows from the whole history of its name, and from the time of the first look. */
function consentHistory(skills: SkillHistory, run: Run): SkillSighting[] {
  const { sightings } = historyIn(skills, run.project);
  const byLook = sightings.toSorted((a, b) => (a.seen_at ?? a.since) - (b.seen_at ?? b.since));
  return [...byLook.slice(0, 1), ...sightings.filter((each) => each.name === run.skill)];
}

/** The part of what is known here that the runs were judged by. It may hold more fields than `Grounds` names. */
export function groundsOf(runs: readonly Run[], events: readonly Pick<Event, 'adapter'>[], known: Knowledge): Grounds {
  const { skills, capabilities, traits } = known;
  const { consent } = traits;
  // One run of each skill, so that a session's grounds stay the same as it goes on.
  const kinds = [...groupBy(runs, (run) => `${run.skill}\0${run.skill_path}`)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([, alike]) => alike.slice(0, 1));
  const read = 'skillInFolder' in traits ? kinds : [];
  const consented = new Set(consent ? runs.flatMap((run) => consentHistory(skills, run)) : []);
  const sightings = skills.sightings.filter((each) => consented.has(each) || runs.some((run) => concerns(each, run)));
  return {
    sightings: sightings.map((each) => ({
      ...each,
      problems: each.problems.filter(({ agents }) => consent && agents?.includes(each.agent)),
    })),
    versions: unique(sightings.flatMap((each) => skills.versions.get(each.digest ?? '') ?? [])),
    capabilities: unique(events.map((event) => event.adapter)).flatMap((adapter) => {
      const can = capabilities.get(adapter);
      return can ? [{ ...can, adapter, stages: [...can.stages] }] : [];
    }),
    tools: Object.entries(traits.tools ?? {}).map(([name, own]) => ({ name, own: [...own] })),
    read_folders: read.flatMap((run) => (run.skill_path ? [{ name: run.skill, path: run.skill_path }] : [])),
    enable_commands: consent ? kinds.map(({ skill }) => ({ name: skill, command: consent.enableCommand(skill) })) : [],
  };
}

const UNSENT_OF_SIGHTING = { changed_at: 0, listing_tokens: 0 };

function historyWith(local: SkillHistory, agent: string, sent: readonly Grounds[]): SkillHistory {
  const all = sent.flatMap((grounds) => grounds.sightings);
  // A store's own export comes back with sightings that it has, and must not hide those that followed them.
  const foreign = [...groupBy(all, (each) => JSON.stringify(each)).values()]
    .flatMap((copies) => copies.slice(0, 1))
    .filter((each) => !local.sightings.some((own) => own.since === each.since && own.digest === each.digest))
    .map((each): SkillSighting => ({ ...UNSENT_OF_SIGHTING, ...each, agent }));
  if (foreign.length === 0) return local;
  const isHidden = (own: SkillSighting): boolean =>
    foreign.some((each) => each.name === own.name || each.path === own.path);
  const versions = sent
    .flatMap((grounds) => grounds.versions)
    .sort((a, b) => a.extractor_version - b.extractor_version)
    .map((version): [string, SkillVersion] => [version.digest, relayedVersion(version)]);
  return {
    sightings: [...local.sightings.filter((own) => !isHidden(own)), ...foreign].sort(
      (a, b) => a.since - b.since || (a.path < b.path ? -1 : 1),
    ),
    versions: new Map([...local.versions, ...versions]),
  };
}

/** The sender's skills take the place of namesakes here. Its adapters' traits only stand in for those that are missing. */
export function withGrounds(local: Knowledge, agent: string, sent: readonly Grounds[]): Knowledge {
  if (sent.length === 0) return local;
  const folders = sent.flatMap((grounds) => grounds.read_folders);
  const cures = new Map(sent.flatMap((grounds) => grounds.enable_commands).map((each) => [each.name, each.command]));
  const channels = sent.flatMap((grounds) => grounds.capabilities);
  return {
    skills: historyWith(local.skills, agent, sent),
    capabilities: new Map([
      ...channels.map(({ adapter, ...can }) => [adapter, { ...can, blind_spots: [] }] as const),
      ...local.capabilities,
    ]),
    traits: {
      tools: Object.fromEntries(sent.flatMap((grounds) => grounds.tools).map(({ name, own }) => [name, own])),
      ...(cures.size > 0 && { consent: { enableCommand: (name: string) => cures.get(name) ?? '' } }),
      ...local.traits,
      // Which folders hold skills depends on the sender's home and settings.
      ...(folders.length > 0 && {
        skillInFolder: (folder: string) =>
          folders.find(({ path }) => samePath(path, folder))?.name ?? local.traits.skillInFolder?.(folder),
      }),
    },
  };
}
