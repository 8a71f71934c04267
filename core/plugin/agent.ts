import type { SkillFinder } from '../skills/finder-types.js';
import type { Format } from './adapter.js';
import type { Installer } from './installer.js';
import type { Intake } from './receiver.js';

/** Of an agent that offers a skill only once the user has enabled it. Its finder gives each skill's `consent`. */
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
  /** Tool names as skills write them, in lower case, to the agent's own. An empty list means that it has none. */
  tools?: Readonly<Record<string, readonly string[]>>;
  consent?: ConsentTrait;
}

export interface FileReading {
  /** Stop at the next safe point once this is aborted. */
  signal?: AbortSignal;
  onBytes?(this: void, bytes: number): void;
  onRejected?(this: void, line: number, reason: string): void;
}

/** A folder in which an agent keeps its sessions. */
export interface SessionFolder {
  path: string;
  format: Format<unknown>;
  includes(file: string): boolean;
  /** The folders inside it hold no sessions, and are neither searched nor watched. */
  flat?: boolean;
  /** For files that are not JSON Lines. It must leave the file untouched. */
  read?(file: string, intake: Intake, reading: FileReading): Promise<void>;
}

export interface Agent {
  name: string;
  /** As its makers write it. */
  title: string;
  traits: AgentTraits;
  /** Folders that do not exist are listed too, so that an empty result can say where it looked. */
  sessionFolders(): SessionFolder[] | Promise<SessionFolder[]>;
  skills?: SkillFinder;
  installer?: Installer;
}
