// The contract of a skill finder, which each agent gives to the skills receiver and to `sri skills`.
import type { Fields } from '../util/json.js';
import type { InstalledSkill, SkillProblem, SkillVersion } from '../model/skill.js';
import type { WalkRule } from './walk.js';

/** A skill's folder as read from disk, before any agent's rules are applied. */
export interface SkillFolder {
  path: string;
  real_path: string;
  /** `SKILL.md`, in the letter case that it has on disk. */
  file_name: string;
  changed_at: number;
  version: SkillVersion;
  /** It has an expectations.yaml, which is no part of its version. */
  stated?: boolean;
  frontmatter: {
    /** `broken`: not valid YAML. Its values are then what a lenient reading gives. */
    status: 'valid' | 'broken' | 'absent';
    /** In memory only. */
    values: Fields;
    lines: Readonly<Record<string, number>>;
  };
  /** Violations of the Agent Skills specification. */
  problems: SkillProblem[];
}

export interface LintedSkill {
  name: string;
  path: string;
  problems: SkillProblem[];
}

export interface SkillSearch {
  /** The folders in which the agent's sessions were started. Some may be gone. */
  projects: readonly string[];
  /** Undefined when the folder holds no readable SKILL.md. */
  read(this: void, folder: string): Promise<SkillFolder | undefined>;
  /** Without it, command files are left out. */
  readCommand?(this: void, file: string): Promise<SkillFolder | undefined>;
}

/** The list of skills that the model is shown in one project. */
export interface Listing {
  project: string;
  skills: string[];
  text: string;
  /** Where the text differs from what the model sees. */
  notes: string[];
}

/** What `sri skills lint` checks in a folder, beyond the skill in it. */
export interface FolderLayout {
  /** The problems of its manifests. */
  problems: SkillProblem[];
  /** Set if the agent searches it for skills. */
  root?: { path: string; walk: WalkRule; plugins?: readonly string[] };
}

/** One agent's rules for where skills live, what they are called, and which of two wins. */
export interface SkillFinder {
  /** The folders that the agent searches, whether or not they exist. */
  roots(projects: readonly string[]): string[];
  find(search: SkillSearch): Promise<InstalledSkill[]>;
  /** Only for an agent whose list can be told from the disk. */
  listings?(search: SkillSearch): Promise<Listing[]>;
  /** Problems under this agent's own rules, beyond the specification. */
  lint(folder: SkillFolder): SkillProblem[];
  /** The problems of a folder's manifests, and of what is misplaced in it. */
  lintLayout?(folder: string): Promise<LintedSkill[]>;
  /** The `profile` of each config folder that it searches. */
  profiles?: readonly string[];
}
