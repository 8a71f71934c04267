// The contracts of importers, which read files for `sri import`.
import type { Intake, ScanObserver } from './receiver.js';

/** What an importer is given with each file. */
export interface ImportContext {
  intake: Intake;
  observer: ScanObserver;
  onBytes(this: void, bytes: number): void;
}

/** Reads one kind of file for `sri import`. A format of JSON Lines needs none: it gets one under its own name. */
export interface Importer {
  /** The name to give to `--profile`. */
  name: string;
  /** Whether the file is clearly of this kind, going by its start. */
  recognises(file: string): Promise<boolean>;
  /** Every record must be pushed to a feed, or counted by one. */
  read(file: string, context: ImportContext): Promise<void>;
}

/** The content of a file or of standard input, inflated if it was compressed. */
export interface ImportInput {
  uri: string;
  /** For records that have no time of their own. */
  time: number;
  /** The path, if the input is an uncompressed file. */
  plainFile: string | undefined;
  /** The first bytes of the input, up to the given count. */
  head(bytes: number): Promise<Buffer>;
  /** The whole input. Call this once, after any calls of `head`. */
  chunks(): AsyncIterable<Buffer>;
}

/** `readable`: the importer can read the input if asked to, but the input is empty or belongs to another importer. */
export type Fit = 'own' | 'readable' | 'none';

/** An importer that needs no file, and so can read standard input. */
export interface StreamImporter {
  name: string;
  version: number;
  /** Looks at about `sample` bytes. If no importer fits, all are asked again with more. */
  fit(input: ImportInput, sample: number): Promise<Fit>;
  take(input: ImportInput, context: ImportContext): Promise<void>;
  /** Why the imported records may show no skill run, one sentence each. */
  whyNoRun?(): string[];
}
