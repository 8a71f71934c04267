// Finds the skills that a record explicitly names. The record's own name is never used.
import { list } from '../../../core/util/json.js';
import { type TracedCall, identifier } from './calls.js';
import type { Profile } from './profile/compile.js';
import type { View } from './profile/expressions.js';
import type { Role } from './profile/schema.js';
import { unwrapped } from './profile/values.js';

export interface Assertion {
  role: Role;
  /** Undefined where it is withheld, or is not one identifier. */
  skill: string | undefined;
  by: string;
}

export function assertionsOf(view: View, call: TracedCall | undefined, profile: Profile): Assertion[] {
  const found: Assertion[] = [];
  const add = (role: Role, name: unknown, by: string): void => {
    const skill = typeof name === 'string' ? identifier(name.trim().replace(/^[/$]/, '')) : undefined;
    found.push({ role, skill: profile.notSkills.has(skill ?? '') ? undefined : skill, by: `${profile.name}:${by}` });
  };
  for (const { role, by, read } of profile.skills) {
    const value = read(view);
    if (value === undefined) continue;
    const names = unwrapped(value);
    for (const name of Array.isArray(names) ? list(names) : [value]) add(role, name, by);
  }
  if (call?.effect === 'skill') add('load', call.argument, `tool:${call.tool}`);
  return found;
}
