// Finds the skill that an activation refers to, and the version that the agent received.
import { statedVersion } from '../../expectations/stated/select.js';
import { type Checkout, inMainCheckout } from '../../util/checkouts.js';
import { firstOf, groupBy, unique } from '../../util/lists.js';
import { UNKNOWN_FOLDER, isAbsolute, isWithin, resolvePath, samePath } from '../../util/paths.js';
import type { Run } from '../../model/run.js';
import { type SkillHistory, type SkillSnapshot, type SkillVersion, versionOfCopy } from '../../model/skill.js';
import { linesMissingFrom, matchFingerprint } from '../../skills/fingerprint.js';
import { copiesOf } from '../session/checkouts.js';
import { type Activation, loadsOf } from './activations.js';

export interface Definition {
  path: string | null;
  /** Every spelling of the skill's folder. */
  folders: string[];
  version: SkillVersion | undefined;
  basis: NonNullable<Run['version']>['basis'];
  /** The files outside its folder that the skill names, by their full paths. */
  pluginFiles: ReadonlyMap<string, string>;
  /** The lines of SKILL.md that never reached the model. */
  unreadLines: ReadonlySet<number>;
}

const currentAt = (snapshots: readonly SkillSnapshot[], time: number): SkillSnapshot | undefined =>
  snapshots.findLast((snapshot) => snapshot.since <= time);

/** A time before the first snapshot uses the first. Unlike "the latest", that choice is not changed by a later edit. */
const nearest = (snapshots: readonly SkillSnapshot[], time: number): SkillSnapshot | undefined =>
  currentAt(snapshots, time) ?? snapshots[0];

const isUnusable = ({ state }: SkillSnapshot): boolean =>
  state === 'shadowed' || state === 'invalid' || state === 'removed';

/** The history of the skill that the agent would have chosen by this name. A worktree's own copy comes first. */
function byName(
  all: readonly SkillSnapshot[],
  project: string | null,
  time: number,
  checkouts: readonly Checkout[],
): SkillSnapshot[] {
  const seenFrom = (folder: string | null): SkillSnapshot[] =>
    all.filter((each) => each.project === null || folder === null || isWithin(folder, each.project));
  const own = seenFrom(project);
  const visible = own.some((each) => each.project !== null)
    ? own
    : seenFrom(project && inMainCheckout(project, checkouts));
  const histories = [...groupBy(visible, (snapshot) => snapshot.path).values()].map((history) => ({
    history,
    atRun: nearest(history, time) as SkillSnapshot,
  }));
  histories.sort(
    ({ atRun: a }, { atRun: b }) =>
      Number(isUnusable(a)) - Number(isUnusable(b)) ||
      // A skill that appeared after the run must not replace the one that the run was checked against.
      Math.max(a.since, time) - Math.max(b.since, time) ||
      (b.project?.length ?? 0) - (a.project?.length ?? 0) ||
      (a.path < b.path ? -1 : 1),
  );
  return histories[0]?.history ?? [];
}

function pluginFilesOf(version: SkillVersion | undefined, folders: readonly string[]): Map<string, string> {
  const outside = (version?.expectations ?? []).filter(({ target }) => target.startsWith('../'));
  return new Map(
    outside.flatMap(({ target }) => folders.map((folder) => [resolvePath(target, folder), target] as const)),
  );
}

/** Where any read's output is not known, it may have shown the rest. */
function unreadLinesOf(activation: Activation, version: SkillVersion): Set<number> {
  const loads = loadsOf(activation);
  const parts = loads.flatMap(({ mode, fingerprint }) => (mode === 'instruction_read' && fingerprint) || []);
  return parts.length === loads.length ? linesMissingFrom(parts, version) : new Set();
}

export function defineSkill(
  activation: Activation,
  skills: SkillHistory,
  project: string | null,
  time: number,
  checkouts: readonly Checkout[],
): Definition {
  const signals = [...loadsOf(activation), ...activation.signals];
  const dir = firstOf(signals, (signal) => signal.dir);
  const shown = signals.find(({ copy }) => copy) ?? signals.find(({ fingerprint }) => fingerprint);
  const { fingerprint, copy } = shown ?? {};
  const match = (snapshot: SkillSnapshot): string | undefined => {
    const version = skills.versions.get(snapshot.digest ?? '');
    return version && fingerprint ? matchFingerprint(fingerprint, version) : undefined;
  };

  const named = skills.sightings.filter((snapshot) => snapshot.name === activation.skill);
  const inFolder = skills.sightings.filter(
    (each) => dir !== undefined && (samePath(each.path, dir) || each.real_path === dir),
  );
  const located = dir !== undefined && isAbsolute(dir) ? inFolder : byName(inFolder, project, time, checkouts);
  // A skill of the same name in another folder is accepted unless the text in the session contradicts it.
  const history =
    located.length > 0
      ? located
      : byName(
          named.filter((each) => match(each) !== 'none'),
          project,
          time,
          checkouts,
        );
  const readable = history.filter((snapshot) => snapshot.digest !== null);
  const isWhole = (snapshot: SkillSnapshot): boolean => match(snapshot) === 'whole';
  const recognised = [readable, named].map((each) => each.filter(isWhole)).find(({ length }) => length > 0) ?? [];
  const cut = shown?.mode === 'instruction_read' ? readable.filter((snapshot) => match(snapshot) === 'part') : [];
  const chosen = nearest(recognised, time) ?? nearest(cut, time) ?? nearest(readable, time) ?? nearest(history, time);
  const dated = chosen !== undefined && chosen.since <= time && match(chosen) !== 'none';
  const own = copy && recognised.length + cut.length === 0 ? versionOfCopy(copy, fingerprint) : undefined;
  // A workstation sends a session's version too, where it has applied expectations files to it.
  const loaded = skills.versions.get(own?.digest ?? chosen?.digest ?? '') ?? own;

  const links = skills.sightings.filter((snapshot) => snapshot.real_path === chosen?.real_path);
  // Where no channel names the folder, the agent may have loaded a copy that the catalog does not have.
  const loadedFrom = dir ?? `${UNKNOWN_FOLDER}/skills/${activation.skill.split(':').at(-1)}`;
  const folders = unique(
    [loadedFrom, ...links.flatMap((snapshot) => [snapshot.path, snapshot.real_path])].flatMap((folder) =>
      copiesOf(folder, checkouts),
    ),
  );
  const version =
    loaded && statedVersion(loaded, skills.stated, { skill: activation.skill, folders, project }, checkouts);
  return {
    path: (located.length > 0 && !own ? chosen?.path : undefined) ?? dir ?? chosen?.path ?? null,
    folders,
    version,
    basis: own ? 'session' : recognised.length + cut.length > 0 ? 'recognised' : dated ? 'time' : 'assumed',
    pluginFiles: pluginFilesOf(version, folders),
    unreadLines: version && copy && recognised.length === 0 ? unreadLinesOf(activation, version) : new Set(),
  };
}
