// What `sri profiles` shows.
import fs from 'node:fs';
import { UserError } from '../../core/util/errors.js';
import type { Profile } from '../../plugins/adapters/traces/profile/compile.js';
import { loadProfile, profileNames, versionsOf } from '../../plugins/adapters/traces/profile/load.js';
import { importersOf } from './import-files.js';
import type { Runtime } from '../runtime/runtime.js';

export interface ProfileSummary {
  name: string;
  version: number;
  versions: number[];
  kind: 'profile' | 'agent';
  description: string;
  /** What it was written from. */
  basis: string | null;
}

const summaryOf = ({ name, version, description, basis }: Profile, versions: number[]): ProfileSummary => ({
  name,
  version,
  versions,
  kind: 'profile',
  description,
  basis,
});

export function listProfiles(runtime: Pick<Runtime, 'wiring'>): ProfileSummary[] {
  return [
    ...profileNames().map((name) => summaryOf(loadProfile(name), versionsOf(name))),
    ...importersOf(runtime).agents.map(({ name, version, description }): ProfileSummary => {
      return { name, version, versions: [version], kind: 'agent', description, basis: null };
    }),
  ];
}

export interface ShownProfile extends Omit<ProfileSummary, 'versions'> {
  file: string;
  /** Nearest first. */
  extends: string[];
  yaml: string;
}

export function showProfile(runtime: Pick<Runtime, 'wiring'>, reference: string): ShownProfile {
  const own = importersOf(runtime).agents.find(({ name }) => name === reference.split('@')[0]);
  if (own)
    throw new UserError(`${own.name} is built into its adapter, and has no YAML.`, `It reads ${own.description}`);
  const profile = loadProfile(reference);
  const { versions: _, ...summary } = summaryOf(profile, []);
  const bases = profile.layers.slice(1).map(({ name, version }) => `${name}@${version}`);
  return { ...summary, file: profile.file, extends: bases, yaml: fs.readFileSync(profile.file, 'utf8') };
}
