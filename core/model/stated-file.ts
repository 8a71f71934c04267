// An expectations file as it is stored. It is no part of a skill's version, and is applied to each version that it fits.
import type { ActionPattern, Expectation } from './expectation.js';
import type { SkillProblem } from './skill.js';

/** The line of SKILL.md that an entry stands for, in a form that finds it again in another version. */
export interface LineAnchor {
  line: number;
  line_hash: string;
  /** The index in the file's `line_words` of the version whose lines `line` counts. Absent if that is not known. */
  base?: number;
}

interface FileItem {
  /** Of the item as written. An item that is unchanged keeps its anchor when its file is edited. */
  digest: string;
  anchor?: LineAnchor;
}

export interface StatedEntry extends FileItem {
  expectation: Expectation;
  /** The `target` as the author wrote it. A question and the skill tool compile to another. */
  target: string;
  /** The bundled files that it names. */
  files: string[];
}

/** Drops the expectations that have one of the targets, or else those that match the pattern and lie on the line. */
export interface IgnoredItem extends FileItem {
  line: number;
  targets?: string[];
  pattern?: ActionPattern;
}

export interface CompiledFile {
  extract: boolean;
  /** In a file with an error these are not used. They are its last valid ones, kept for their anchors. */
  entries: StatedEntry[];
  ignored: IgnoredItem[];
  line_words: string[];
  problems: Omit<SkillProblem, 'file'>[];
}

export const NO_ENTRIES: CompiledFile = { extract: true, entries: [], ignored: [], line_words: [], problems: [] };

/** In the order in which they are applied, so a project's file has the last word. */
export const STATED_SCOPES = ['skill', 'user', 'project'] as const;
export type StatedScope = (typeof STATED_SCOPES)[number];

export interface StatedFile extends CompiledFile {
  path: string;
  scope: StatedScope;
  /** The skill's full name. */
  skill: string;
  /** The skill's folder, or the project. Null for a file of the user's. */
  folder: string | null;
  /** Hashes of `path` and of `folder`, by which a scan knows them although a redactor has changed them. */
  file_id: string;
  folder_id: string;
  /** Of its text and the version that it was compiled against. */
  digest: string;
  /** When a scan saw it change, in milliseconds since 1970. */
  changed_at: number;
  /** A deleted file is kept without its entries, so that a team service can tell that its copy is out of date. */
  removed?: boolean;
  /** For the `expectations` view: all that holds for the skill's present version, up to and with this file. */
  applied?: { digest: string; expectations: Expectation[] };
}

/** An error in an expectations file, which is therefore not used. */
export type ExpectationError = Pick<SkillProblem, 'file' | 'line' | 'message'>;
