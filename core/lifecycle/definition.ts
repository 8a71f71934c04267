// Which skill an activation means, and which of its versions was in force.
import { firstOf, groupBy, unique } from '../util/lists.js';
import { UNKNOWN_FOLDER, isAbsolute, isWithin, samePath } from '../util/paths.js';
import type { Run } from '../model/run.js';
import type { SkillHistory, SkillSighting, SkillVersion } from '../model/skill.js';
import { matchFingerprint } from '../skills/fingerprint.js';
import { type Activation, loadsOf } from './runs/activations.js';

export interface Definition {
  path: string | null;
  /** Every spelling of the skill's folder. */
  folders: string[];
  version: SkillVersion | undefined;
  basis: NonNullable<Run['version']>['basis'];
}

const inForce = (sightings: readonly SkillSighting[], time: number): SkillSighting | undefined =>
  sightings.findLast((sighting) => sighting.since <= time);

/** Before the first sighting, the first stands in. Unlike "the latest", that choice is not changed by a later edit. */
const nearest = (sightings: readonly SkillSighting[], time: number): SkillSighting | undefined =>
  inForce(sightings, time) ?? sightings[0];

const isOutOfPlay = ({ state }: SkillSighting): boolean =>
  state === 'shadowed' || state === 'invalid' || state === 'removed';

/** The history of the skill that the agent would have chosen by this name in this project. */
function byName(all: readonly SkillSighting[], project: string | null, time: number): SkillSighting[] {
  const visible = all.filter((each) => each.project === null || project === null || isWithin(project, each.project));
  const histories = [...groupBy(visible, (sighting) => sighting.path).values()].map((history) => ({
    history,
    atRun: nearest(history, time) as SkillSighting,
  }));
  histories.sort(
    ({ atRun: a }, { atRun: b }) =>
      Number(isOutOfPlay(a)) - Number(isOutOfPlay(b)) ||
      // A skill that appeared after the run must not displace the one that it was judged by.
      Math.max(a.since, time) - Math.max(b.since, time) ||
      (b.project?.length ?? 0) - (a.project?.length ?? 0) ||
      (a.path < b.path ? -1 : 1),
  );
  return histories[0]?.history ?? [];
}

export function defineSkill(
  activation: Activation,
  skills: SkillHistory,
  project: string | null,
  time: number,
): Definition {
  const signals = [...loadsOf(activation), ...activation.signals];
  const dir = firstOf(signals, (signal) => signal.dir);
  const fingerprint = firstOf(signals, (signal) => signal.fingerprint || undefined);
  const match = (sighting: SkillSighting): string | undefined => {
    const version = skills.versions.get(sighting.digest ?? '');
    return version && fingerprint ? matchFingerprint(fingerprint, version) : undefined;
  };

  const named = skills.sightings.filter((sighting) => sighting.name === activation.skill);
  const inFolder = skills.sightings.filter(
    (each) => dir !== undefined && (samePath(each.path, dir) || each.real_path === dir),
  );
  const located = dir !== undefined && isAbsolute(dir) ? inFolder : byName(inFolder, project, time);
  // A namesake in another folder is the same skill only if the text in the session does not say otherwise.
  const history =
    located.length > 0
      ? located
      : byName(
          named.filter((each) => match(each) !== 'none'),
          project,
          time,
        );
  const readable = history.filter((sighting) => sighting.digest !== null);
  const recognised = (readable.length > 0 ? readable : named).filter((sighting) => match(sighting) === 'whole');
  const chosen = nearest(recognised, time) ?? nearest(readable, time) ?? nearest(history, time);
  const dated = chosen !== undefined && chosen.since <= time && match(chosen) !== 'none';

  const links = skills.sightings.filter((sighting) => sighting.real_path === chosen?.real_path);
  // Where no channel names the folder, the agent may have loaded a copy that the catalog does not have.
  const loadedFrom = dir ?? `${UNKNOWN_FOLDER}/skills/${activation.skill.split(':').at(-1)}`;
  const folders = unique([loadedFrom, ...links.flatMap((sighting) => [sighting.path, sighting.real_path])]);
  return {
    path: (located.length > 0 ? chosen?.path : undefined) ?? dir ?? chosen?.path ?? null,
    folders,
    version: skills.versions.get(chosen?.digest ?? ''),
    basis: recognised.length > 0 ? 'recognised' : dated ? 'time' : 'assumed',
  };
}
