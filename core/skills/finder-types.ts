import type { Fields } from '../util/json.js';
import type { InstalledSkill, Problem, SkillVersion } from '../model/skill.js';

/** A skill's folder as read from disk, before any agent's rules are applied. */
export interface SkillFolder {
  path: string;
  real_path: string;
  /** `SKILL.md`, in the letter case that it has on disk. */
  file_name: string;
  changed_at: number;
  version: SkillVersion;
  frontmatter: {
    /** `broken`: not valid YAML. Its values are then what a lenient reading gives. */
    status: 'valid' | 'broken' | 'absent';
    /** In memory only. */
    values: Fields;
    lines: Readonly<Record<string, number>>;
  };
  /** Against the Agent Skills specification. */
  problems: Problem[];
}

export interface SkillSearch {
  /** The folders in which the agent's sessions were started. Some may be gone. */
  projects: readonly string[];
  /** Undefined when the folder holds no readable SKILL.md. */
  read(this: void, folder: string): Promise<SkillFolder | undefined>;
}

/** The list of skills that the model is shown in one project. */
export interface Listing {
  project: string;
  skills: string[];
  text: string;
  /** Where the text differs from what the model sees. */
  notes: string[];
}

/** One agent's rules for where skills live, what they are called, and which of two wins. */
export interface SkillFinder {
  /** The folders that it searches, whether or not they exist. */
  roots(projects: readonly string[]): string[];
  find(search: SkillSearch): Promise<InstalledSkill[]>;
  /** Only for an agent whose list can be told from the disk. */
  listings?(search: SkillSearch): Promise<Listing[]>;
  /** Problems under this agent's own rules, beyond the specification. */
  lint(folder: SkillFolder): Problem[];
}
