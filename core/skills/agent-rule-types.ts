// What an agent states about its skills. `skillFinder` does the rest.
import type { SkillProblem, SkillScope, SkillState } from '../model/skill.js';
import type { FolderLayout, SkillFolder } from './finder-types.js';
import type { SettingsReader } from './settings-files.js';
import type { WalkRule } from './walk.js';

/** A folder that an agent searches. */
export interface SkillRoot {
  path: string;
  scope: SkillScope;
  project: string | null;
  walk: WalkRule;
  plugin?: { name: string; enabled: boolean };
  /** The config folder, of the agent's `profiles`, that it belongs to. */
  profile?: string;
  /** A session is offered its skills only once it works on a file in this folder, given from the session's own. */
  below?: string;
  /** The folders in it that a plugin loads, and that are therefore not misplaced. */
  plugins?: readonly string[];
  /** The agent also loads Markdown files that are not called SKILL.md, so they are not misplaced. */
  anyFileName?: boolean;
  /** Why the agent loads nothing from here, with `file` given from this folder.
   * Each skill that no other root gives is `invalid`, with this problem. */
  problem?: SkillProblem;
}

/** The name and state that an agent gives a skill, before name clashes are resolved. */
export interface Offer {
  /** The skill's name, without its plugin's name. */
  name: string;
  state: SkillState;
  /** The skill's entry in the model's listing, given its full name. Absent if a session starts without one. */
  entry?(name: string): string;
  /** The agent loads it without its frontmatter. It keeps its name and its entry, and is reported as `invalid`. */
  broken?: boolean;
  /** Problems beyond those that `lint` finds. */
  problems?: SkillProblem[];
}

/** What a session sees that starts in one folder. */
export interface SkillView {
  /** Highest priority first. */
  roots: SkillRoot[];
  /** Folders of command files, highest priority first. A skill takes the name of a command. */
  commands?: SkillRoot[];
  offer(folder: SkillFolder, root: SkillRoot): Offer | Promise<Offer>;
}

export interface AgentRules {
  agent: string;
  title: string;
  /** What becomes of two skills with one name. */
  clash: 'first_wins' | 'either_wins' | 'both_offered';
  linkedFiles: boolean;
  /** The frontmatter keys beyond the specification that the agent reads. */
  keys: readonly string[];
  /** A skill is invalid when one of these problems has `agents`. */
  lint(this: void, folder: SkillFolder): SkillProblem[];
  layout?(folder: string): FolderLayout;
  /** The config folders that are searched, where the environment or the config can name others. */
  profiles?: readonly string[];
  /** `cwd` is undefined for what every session sees. With several config folders, there is a view for each. */
  view(cwd: string | undefined, settings: SettingsReader): SkillView | SkillView[];
}
