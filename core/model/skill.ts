// The types of skills: their versions, installations, problems and history.
import type { Expectation } from './expectation.js';
import type { SkillCopy } from './facts.js';
import type { ExpectationError, StatedFile } from './stated-file.js';

/** An error or a warning about a skill. */
export interface SkillProblem {
  severity: 'error' | 'warning';
  /** A stable name for the rule, such as `name_mismatch`. */
  code: string;
  /** Names the cause and the fix. Never quotes the skill's body. */
  message: string;
  /** Inside the skill's folder. For a file that has no folder, and is itself the skill's path, its name. */
  file: string;
  line: number | null;
  /** The agents that skip the skill, or ignore its frontmatter, because of it. */
  agents?: string[];
}

/** What is kept of one version of a skill: its expectations, never its text. */
export interface SkillVersion {
  /** A hash of SKILL.md and the bundled files, without expectations.yaml. For a version known only from a session, of its text. */
  digest: string;
  extractor_version: number;
  /** From the frontmatter. An agent may know the skill by another name. */
  name: string | null;
  description: string | null;
  license: string | null;
  compatibility: string | null;
  allowed_tools: string[];
  /** Every key of the frontmatter. The values of `metadata` and of agents' own keys are free text and are not kept. */
  keys: string[];
  /** Bundled files, relative to the skill's folder, without SKILL.md. */
  files: string[];
  expectations: Expectation[];
  /** See `fingerprintOf`. */
  fingerprint: string;
  /** The body has placeholders that agents fill in, so a session's copy may hold lines that the file does not. */
  templated: boolean;
  /** The most lines that filling in the placeholders can add to a copy's fingerprint. Absent when there is no limit. */
  filled_lines?: number;
  /** See `lineHashesOf`. */
  line_hashes?: string;
  /** See `lineWordsOf`. */
  line_words?: string;
  /** Set once expectations files have been applied: when the last of them changed, and their errors. */
  stated?: { changed_at: number; errors: ExpectationError[] };
}

/** The fields of a version whose frontmatter is not known. */
export const NO_FRONTMATTER = {
  name: null,
  description: null,
  license: null,
  compatibility: null,
  allowed_tools: [],
  keys: [],
} satisfies Partial<SkillVersion>;

export const versionOfCopy = ({ dir: _, ...copy }: SkillCopy, fingerprint = ''): SkillVersion => ({
  ...NO_FRONTMATTER,
  ...copy,
  fingerprint,
  templated: false,
});

export const SKILL_SCOPES = ['project', 'user', 'plugin', 'builtin', 'admin'] as const;
/** Where a skill is installed, such as `user` or `project`. */
export type SkillScope = (typeof SKILL_SCOPES)[number];

/**
 * `active`: offered to the model. `user_only`: barred from model use. `shadowed`: another skill has its name.
 * `invalid`: the agent skips it, or ignores its frontmatter.
 * `available`, `disabled` and `missing` are for agents that ask for consent first.
 * `removed`: no longer on disk.
 */
export const SKILL_STATES = [
  'active',
  'user_only',
  'shadowed',
  'invalid',
  'available',
  'disabled',
  'missing',
  'removed',
] as const;
export type SkillState = (typeof SKILL_STATES)[number];

/** Why an agent that asks for consent first did not load a skill. */
export type LoadCause = 'unknown' | 'never_enabled' | 'disabled' | 'missing' | 'shadowed' | 'invalid';

/** The agent's own record that the user enabled a skill. Times are in milliseconds since 1970. */
export interface Consent {
  enabled: boolean;
  /** When a skill of this name was first enabled. */
  first_at: number;
  /** When it was last enabled or disabled. */
  changed_at: number;
}

/** A skill as one agent finds it in one place. */
export interface InstalledSkill {
  agent: string;
  /** The name that the agent reports it by. */
  name: string;
  scope: SkillScope;
  /** The project whose sessions are offered it, or null for all. */
  project: string | null;
  /** The state holds in `project` alone. The folder may have another state, and history, in another project. */
  per_project?: boolean;
  consent?: Consent;
  /** A hash of the config folder that it belongs to. A scan of another config folder leaves it as it is. */
  profile?: string;
  /** Kept only for its runs, and in no list: a command file, or as `removed`, a folder that only a session names. */
  unlisted?: boolean;
  /** The skill's folder, as the agent spells it. */
  path: string;
  real_path: string;
  state: SkillState;
  /** The folder of the skill that takes its name. */
  shadowed_by: string | null;
  /** Null when there is no readable SKILL.md. */
  digest: string | null;
  /** When its files last changed, in milliseconds since 1970. */
  changed_at: number;
  /** An estimate of what its entry in the agent's listing costs in every session. */
  listing_tokens: number;
  problems: SkillProblem[];
}

/** One period in an installed skill's history. A new one begins when its version, name or state changes. */
export interface SkillSnapshot extends InstalledSkill {
  since: number;
  /** The time of the scan that recorded this snapshot. */
  seen_at?: number;
}

export interface SkillHistory {
  /** Oldest first. */
  sightings: readonly SkillSnapshot[];
  versions: ReadonlyMap<string, SkillVersion>;
  /** The expectations files, which no version includes. */
  stated?: readonly StatedFile[];
}
