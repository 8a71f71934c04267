// What an adapter tells sri about its agent: session folders, skill rules, tool names and installer.
import type { SkillFinder } from '../skills/finder-types.js';
import type { Format } from './adapter.js';
import type { Headless } from './headless.js';
import type { Installer } from './installer.js';
import type { Intake } from './receiver.js';

/** For an agent that offers a skill only once the user has enabled it. Its finder gives each skill's `consent`. */
export interface ConsentTrait {
  /** What the user types to enable a skill. */
  enableCommand(name: string): string;
}

/** What the engine must know of an agent. These are pure: they never look at the disk. */
export interface AgentTraits {
  /**
   * Only for an agent with no skill tool, where reading a SKILL.md is the activation:
   * the name of the skill in `folder`, if that lies in one of the agent's skill folders.
   */
  skillInFolder?(folder: string): string | undefined;
  /** The plugin that a skill's folder belongs to, where its path shows one. */
  pluginInFolder?(folder: string): string | undefined;
  /** Tool names as skills write them, in lower case, to the agent's own. An empty list means that it has none. */
  tools?: Readonly<Record<string, readonly string[]>>;
  consent?: ConsentTrait;
  /** A sentence on the limits of the agent's list of skills, for a user whose descriptions do not fit. */
  listingAdvice?: string;
}

export interface FileReading {
  /** Stop at the next safe point once this is aborted. */
  signal?: AbortSignal;
  onBytes?(this: void, bytes: number): void;
  onRejected?(this: void, line: number, reason: string): void;
}

/** How to tell, without parsing it, that a file of JSON Lines holds no use of a skill. Bytes are read as Latin-1. */
export interface SkillSigns {
  /** Every file that gives a run matches one of these, within 256 bytes of one line. More matches only cost time. */
  marks: readonly RegExp[];
  /** Matches the first 256 bytes of a line whose marks do not count, such as the list of skills on offer. */
  ignoredLines?: RegExp;
  /** The ids of the file's session and of its parent, from its path and first 8 KB. Files that share one go together. */
  sessionsOf(file: string, head: string): string[];
}

/** A folder in which an agent keeps its sessions. */
export interface SessionFolder {
  path: string;
  format: Format<unknown>;
  includes(file: string): boolean;
  /** Subfolders hold no sessions, and are neither searched nor watched. */
  flat?: boolean;
  /** Lets a long scan show the runs before it reads the other files. Without it, all of this folder is read first. */
  skillSigns?: SkillSigns;
  /** Reads a file that is not JSON Lines, and must not change it. */
  read?(file: string, intake: Intake, reading: FileReading): Promise<void>;
}

export interface Agent {
  name: string;
  /** The agent's name as its vendor writes it. */
  title: string;
  traits: AgentTraits;
  /** Folders that do not exist are listed too, so that an empty result can say where it looked. */
  sessionFolders(): SessionFolder[] | Promise<SessionFolder[]>;
  skills?: SkillFinder;
  installer?: Installer;
  headless?: Headless;
}
