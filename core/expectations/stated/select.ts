// Chooses the expectations files that hold for a skill in one place, and applies them.
import type { SkillVersion } from '../../model/skill.js';
import { STATED_SCOPES, type StatedFile } from '../../model/stated-file.js';
import { type Checkout, inMainCheckout } from '../../util/checkouts.js';
import { isWithin, samePath } from '../../util/paths.js';
import { applyStated } from './fit.js';

export interface SkillInUse {
  skill: string;
  /** The spellings of its folder, the one that was loaded first. */
  folders: readonly string[];
  project: string | null;
}

/** Lower is nearer. Undefined where the file does not hold. */
function distanceOf(file: StatedFile, used: SkillInUse, checkouts?: readonly Checkout[]): number | undefined {
  const { scope, folder } = file;
  if (scope === 'skill') {
    const at = used.folders.findIndex((each) => samePath(each, folder ?? ''));
    return at >= 0 ? at : undefined;
  }
  if (file.skill !== used.skill) return undefined;
  if (folder === null) return 0;
  if (used.project === null) return undefined;
  const holds = [used.project, inMainCheckout(used.project, checkouts)].some((each) => isWithin(each, folder));
  return holds ? Number(!isWithin(used.project, folder)) + 1 / folder.length : undefined;
}

/** The nearest file of each scope, in the order in which they are applied. */
export function filesFor(all: readonly StatedFile[], used: SkillInUse, checkouts?: readonly Checkout[]): StatedFile[] {
  const holding = all
    .flatMap((file) => {
      const distance = distanceOf(file, used, checkouts);
      return distance === undefined ? [] : { file, distance };
    })
    .sort(
      (a, b) =>
        Number(a.file.removed === true) - Number(b.file.removed === true) ||
        a.distance - b.distance ||
        b.file.changed_at - a.file.changed_at,
    );
  return STATED_SCOPES.flatMap((scope) => holding.find(({ file }) => file.scope === scope)?.file ?? []);
}

/** Fitting compares two texts line by line, and a history has many runs of the same few versions. */
const fitted = new WeakMap<readonly StatedFile[], Map<string, SkillVersion>>();

/** The version that a run is checked against. */
export function statedVersion(
  version: SkillVersion,
  all: readonly StatedFile[] | undefined,
  used: SkillInUse,
  checkouts?: readonly Checkout[],
): SkillVersion {
  const files = all ? filesFor(all, used, checkouts) : [];
  if (!all || files.length === 0) return version;
  // An earlier release stored a version with its file's entries, and without the means to fit others to its lines.
  if (version.line_words === undefined && version.expectations.some(({ file }) => file)) return version;
  const known = fitted.get(all) ?? new Map<string, SkillVersion>();
  const key = [version.digest, version.line_words, ...files.map(({ path }) => path)].join('\0');
  if (!known.has(key)) fitted.set(all, known.set(key, applyStated(version, files).version));
  return known.get(key) as SkillVersion;
}
