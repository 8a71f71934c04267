// The contract of a receiver, and of the intake through which it stores records.
import type { Json } from '../util/json.js';
import type { Run } from '../model/run.js';
import type { InstalledSkill, SkillVersion } from '../model/skill.js';
import type { TimeSource } from '../model/vocabulary.js';
import type { StatedFile } from '../model/stated-file.js';
import type { Adapter, Format } from './adapter.js';
import type { Agent, FileReading } from './agent.js';
import type { HttpRoute } from './http.js';

export interface Arrival {
  /** The record's place in its source: a byte offset, a row number or a sequence number. */
  position: number;
  /** Used when the record has no time of its own. */
  time: number;
  time_source: TimeSource;
  /** The record is a part of another, and is not counted by itself. */
  part?: boolean;
}

export interface Tally {
  records: number;
  rejected: number;
  blank: number;
  /** By kind of record. */
  unknown: Record<string, number>;
}

/** Carries the records of one source through its adapter and the redactors. Raw records stay in memory. */
export interface Feed {
  readonly sourceId: string;
  readonly uri: string;
  /** False when the source must be read from its start. */
  readonly resumed: boolean;
  /** Of this reading alone. */
  readonly tally: Readonly<Tally>;
  /** Returns the reason if the record is rejected. */
  push(record: unknown, arrival: Arrival): string | undefined;
  /** Takes back what a feed put out earlier, such as a queue entry. It is checked and redacted again. */
  restore(adapted: unknown): string | undefined;
  /** Whether the adapter has no use for a line that starts like this. */
  skips(lineStart: string): boolean;
  /** Counts a record that the receiver dealt with itself. */
  count(outcome: 'skipped' | 'blank' | 'rejected'): void;
  /** Hands over what was pushed, to be stored with `cursor`, the place to resume from. Waits while the store is behind. */
  advance(cursor?: Json): Promise<void>;
  /** Resolves, to the number of new events, once all that was handed over is durable. Acknowledge only then. */
  commit(): Promise<number>;
}

export interface Checkpoint {
  cursor: Json;
  /** Made by another version of the adapter, or with other or failing redactors: the source is to be read again. */
  outdated: boolean;
}

/**
 * How a source relates to what was read under its name before. `resume`: it has only grown. `reread`: the same, but
 * read from the start. `new`: it was replaced, and the evidence from the old one stays. `append`: its records are pushed
 * once, and cannot be read again. An import's reading
 * stands alone: it has no checkpoint, and a source of its own that can be taken back.
 */
export type Continuity = 'resume' | 'reread' | 'new' | 'append' | { import_id: string };

/** Names a source that shares its file with others, such as one session in a database. */
export const partOf = (file: string, part: string): string => `${file}#part=${part}`;

export const fileOf = (uri: string): string => uri.replace(/#part=[^/]*$/, '');

/** A file of JSON Lines that is due to be read. */
export interface LineFile extends Omit<FileReading, 'signal'> {
  file: string;
  format: Format<unknown>;
  /** `error` says why the file could not be read to its end. */
  onEnd(this: void, error: string | undefined): Promise<void> | void;
}

/** A folder from which a session loaded a skill. */
export interface LoadedFolder {
  dir: string;
  skill: string | null;
  project: string | null;
}

/** The only way into the store. */
export interface Intake {
  readonly adapters: readonly Adapter[];
  checkpoint(format: Format<unknown>, uri: string): Checkpoint | undefined;
  open(format: Format<unknown>, uri: string, continuity: Continuity): Feed;
  /**
   * Reads on so many other threads the files that can be read there, and resolves to the rest. Files that are still
   * being chosen may be given a few at a time.
   */
  readAside?(
    files: readonly LineFile[] | AsyncIterable<readonly LineFile[]>,
    threads: number,
    signal: AbortSignal,
  ): Promise<LineFile[]>;
  /** The folders in which an agent's sessions were started, without the excluded ones. */
  projects(agent: string): Promise<string[]>;
  /** The folders that the agent's session files on this machine name as a skill's, without the excluded ones. */
  loadedFolders?(agent: Agent): Promise<LoadedFolder[]>;
  /**
   * Records all the skills that an agent has now. Those that it had before and lacks now are marked as removed, unless
   * they are still on disk and belong to a config folder that its finder does not search.
   */
  catalog(agent: string, skills: readonly InstalledSkill[], versions: readonly SkillVersion[]): Promise<void>;
  /** Records the compiled expectations files of an agent's skills. Those that are left out stay as they are. */
  statedFiles?(agent: string, files: readonly StatedFile[]): Promise<void>;
}

export interface ScanObserver {
  /** Where it looked, for an empty result to say. */
  searched(agent: string, folder: string, files: number): void;
  progress(doneBytes: number, totalBytes: number): void;
  /** Something was skipped, and the rest goes on. */
  skipped(file: string, reason: string): void;
  /** One record was refused. */
  rejected(file: string, line: number, reason: string): void;
  /** Set when someone waits for the runs. Await it once all that is left to read holds none. It never rejects. */
  runsRead?(this: void): Promise<void>;
  /** When set, only these files and folders have changed since the last scan. */
  changed?: ReadonlySet<string>;
  /** The folder that the user asked from, if a user did. */
  cwd?: string;
  /** Stop at the next safe point once this is aborted. */
  signal: AbortSignal;
}

export interface Receiver {
  /** The receiver builds on what others found, so it scans after them, and after an import. */
  follows?: boolean;
  /** Reads what is new, once. */
  scan?(intake: Intake, observer: ScanObserver): Promise<void>;
  /**
   * The service scans again whenever something changes below these folders, or directly in one that is given with a
   * last part of `*`. They need not exist yet. `cwd` is as in a scan.
   */
  watches?(intake: Intake, cwd?: string): Promise<string[]>;
  routes?: readonly HttpRoute[];
  /** Begins to listen. The service starts receivers last and stops them first. */
  start?(intake: Intake): Promise<void>;
  /** Must be safe to call twice. */
  stop?(): Promise<void>;
  /** Told by the service of runs that are new or have changed. */
  follow?(runs: readonly Run[], intake: Intake): Promise<void>;
}
