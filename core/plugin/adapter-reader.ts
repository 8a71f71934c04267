// Gives the records of one source to its adapter. Called by the feed, and by the test kit.
import type { Draft } from '../model/event.js';
import { isRejection } from '../util/errors.js';
import { isFields } from '../util/json.js';
import { collectRawInputs } from '../util/raw-inputs.js';
import type { Format, ReadContext } from './adapter.js';

/** What an adapter made of one record. Nothing in it is redacted yet. */
export interface AdapterOutput {
  drafts: Draft[];
  /** Sessions that another sri forwarded. */
  forwarded: unknown[];
  /** The kinds of record that the adapter does not know. */
  unknown: unknown[];
  /** The paths and command lines that the drafts were made from, as they were written. */
  raw: string[];
  /** Why the record was rejected. The reason never quotes the record. */
  rejected?: string;
}

const emptyOutput = (): AdapterOutput => ({ drafts: [], forwarded: [], unknown: [], raw: [] });

export class AdapterReader {
  readonly #format: Format<unknown>;
  readonly #context: ReadContext<unknown>;
  #output = emptyOutput();

  constructor(format: Format<unknown>, state: unknown, hashPrompt: (prompt: string) => string) {
    this.#format = format;
    this.#context = {
      state,
      position: 0,
      hashPrompt,
      emit: (draft) => void this.#output.drafts.push(draft),
      relay: (session) => void this.#output.forwarded.push(session),
      unknown: (kind) => void this.#output.unknown.push(kind),
    };
  }

  get state(): unknown {
    return this.#context.state;
  }

  read(record: unknown, position: number): AdapterOutput {
    const output = (this.#output = emptyOutput());
    if (!isFields(record)) return { ...output, rejected: 'not a JSON object' };
    this.#context.position = position;
    try {
      collectRawInputs(output.raw, () => this.#format.read(record, this.#context));
    } catch (error) {
      output.rejected = isRejection(error) ? error.message : `the ${this.#format.name} adapter could not read it`;
    }
    return output;
  }

  skips(lineStart: string): boolean {
    return this.#format.skips?.(lineStart, this.state as object) ?? false;
  }
}
