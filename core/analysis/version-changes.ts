// Finds what differs between two versions of a skill. Their text is not stored, and so is not compared.
import { expectationNames } from '../model/expectation-names.js';
import type { Expectation, Strength } from '../model/expectation.js';
import type { SkillVersion } from '../model/skill.js';

export interface ExpectationChange extends Pick<Expectation, 'kind' | 'target'> {
  name: string;
  /** Null in a version that does not have it. */
  from: Strength | null;
  to: Strength | null;
}

export interface VersionChanges {
  expectations: ExpectationChange[];
  files_added: string[];
  files_removed: string[];
  description: boolean;
}

/** A version may have several expectations of one kind and target, so only their names tell them apart. */
export const byName = ({ expectations }: SkillVersion): Map<string, Expectation> =>
  new Map(expectationNames(expectations).map((name, at) => [name, expectations[at] as Expectation]));

/** Whether a run could fall short of one version and not of the other. A step that is never required cannot do that. */
export function checksDiffer(before: SkillVersion, after: SkillVersion): boolean {
  const binding = (version: SkillVersion): string =>
    [...byName(version)]
      .filter(([, { strength, only_if }]) => strength !== 'conditional' || only_if)
      .map(([name, { only_if }]) => JSON.stringify([name, only_if]))
      .sort()
      .join();
  return binding(before) !== binding(after);
}

export function versionChanges(before: SkillVersion, after: SkillVersion): VersionChanges {
  const [older, newer] = [byName(before), byName(after)];
  return {
    expectations: [...new Map([...newer, ...older])]
      .map(([name, { kind, target }]) => ({
        name,
        kind,
        target,
        from: older.get(name)?.strength ?? null,
        to: newer.get(name)?.strength ?? null,
      }))
      .filter(({ from, to }) => from !== to),
    files_added: after.files.filter((file) => !before.files.includes(file)),
    files_removed: before.files.filter((file) => !after.files.includes(file)),
    description: before.description !== after.description,
  };
}
