// What an agent states about its skills. `skillFinder` does the rest.
import type { Problem, SkillScope, SkillState } from '../model/skill.js';
import type { SkillFolder } from './finder-types.js';
import type { SettingsReader } from './settings-files.js';
import type { WalkRule } from './walk.js';

/** A folder that an agent searches. */
export interface SkillRoot {
  path: string;
  scope: SkillScope;
  project: string | null;
  walk: WalkRule;
  plugin?: { name: string; enabled: boolean };
}

/** How an agent takes a skill, before clashes are settled. */
export interface Offer {
  /** Without its plugin's name. */
  name: string;
  state: SkillState;
  /** Its entry in the model's listing, given its full name. Absent when it has none at the start of a session. */
  entry?(name: string): string;
  /** Beyond those of `lint`. */
  problems?: Problem[];
}

/** What a session sees that starts in one folder. */
export interface SkillView {
  /** Strongest first. */
  roots: SkillRoot[];
  offer(folder: SkillFolder, root: SkillRoot): Offer | Promise<Offer>;
}

export interface AgentRules {
  agent: string;
  title: string;
  /** What becomes of two skills with one name. */
  clash: 'first_wins' | 'either_wins' | 'both_offered';
  /** Whether it reads a SKILL.md that is a link. */
  linkedFiles: boolean;
  /** Keys beyond the specification that it reads. */
  keys: readonly string[];
  /** A skill is invalid when one of these problems has `agents`. */
  lint(this: void, folder: SkillFolder): Problem[];
  /** `cwd` is undefined for what every session sees. */
  view(cwd: string | undefined, settings: SettingsReader): SkillView;
}
