// `sri profiles`: lists, shows and tests import profiles.
import { UserError } from '../../../../core/util/errors.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { table } from '../../table.js';
import { plain, printResult } from '../../terminal.js';
import { profileReference, runImport } from './import.js';

export async function listProfiles(options: GlobalOptions): Promise<void> {
  printResult(options, await withBackend(options, (ask) => ask('profiles', {})), (profiles) =>
    table(profiles, [
      { title: 'PROFILE', text: (profile) => profile.name, whole: true },
      { title: 'VERSIONS', text: (profile) => profile.versions.join(', '), whole: true },
      { title: 'READS', text: (profile) => profile.description },
    ]),
  );
}

export async function showProfile(name: string, options: GlobalOptions): Promise<void> {
  const profile = await withBackend(options, (ask) => ask('profile', { name: profileReference(name) }));
  printResult(options, profile, ({ yaml }) => yaml.trimEnd().split(/\r?\n/).map(plain).join('\n'));
}

export const testProfile = (
  name: string,
  paths: string[],
  options: GlobalOptions & { expect?: string },
): Promise<void> =>
  withBackend(options, async (ask) => {
    if (paths.length === 0) {
      if (options.expect !== undefined) throw new UserError('--expect needs files to try the profile on.');
      const { yaml: _, ...profile } = await ask('profile', { name: profileReference(name) });
      const valid = `${profile.name}@${profile.version} is valid. Name some files to try it on.`;
      return printResult(options, profile, () => valid);
    }
    const { rejected, skills } = await runImport(ask, paths, { ...options, profile: name, dryRun: true });
    if (rejected > 0) process.exitCode = 1;
    const listed = (names: string[]): string =>
      names
        .map((each) => each.trim())
        .filter(Boolean)
        .sort()
        .join(', ') || 'none';
    const [found, expected] = [listed(skills.map(({ skill }) => skill)), options.expect?.split(',')];
    if (expected && listed(expected) !== found)
      throw new UserError(`Expected runs of: ${listed(expected)}. Found: ${found}.`);
  });
