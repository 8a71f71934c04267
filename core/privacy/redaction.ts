// Applies a pipeline's redactors and exclusions to text and to whole values.
import { memoized } from '../util/memoized.js';
import { stableId } from '../model/ids.js';
import { isAbsolute, isWindowsPath } from '../util/paths.js';
import type { Redactor } from '../plugin/redactor.js';

const CACHE_SIZE = 4096;
const EXCLUDED = '[excluded]';
const MASK = '[redacted]';
/** Shorter words are too common to hide, and tell too little. */
const WORD = /[\p{L}\p{N}]{3,}/gu;

/** Fields that hold our own vocabulary or digests. A user's pattern must not garble them. */
const FIXED_FIELDS = new Set(
  'type provider label role focus todo purpose mode status reason exit fingerprint line_hash line_hashes line_words prompt_hash unreadable digest kind category waits strength action severity code scope state agent agents'.split(
    ' ',
  ),
);
const isIdField = (name: string): boolean => name.endsWith('_id') || name === 'forked_from';

/** A chain of redactors. Paths and names repeat a great deal, so its answers are remembered. */
export class Redaction {
  /** Changes whenever the redactors' settings do. */
  readonly digest: string;
  readonly #redactors: readonly Redactor[];
  readonly #excluders: readonly Redactor[];
  readonly #cleaned = memoized((text) => this.once(text), CACHE_SIZE);

  constructor(redactors: readonly Redactor[], digest: string) {
    this.digest = digest;
    this.#redactors = redactors;
    this.#excluders = redactors.filter((redactor) => redactor.excludes !== undefined);
  }

  excludes(path: string): boolean {
    return this.#excluders.length > 0 && this.text(path) === EXCLUDED;
  }

  /** Whether a value names an excluded path. */
  excludesAny(value: unknown): boolean {
    return this.#excluders.length > 0 && Redaction.some(value, (text) => isAbsolute(text) && this.excludes(text));
  }

  text(text: string): string {
    return this.#cleaned(text);
  }

  /** Redacts prose, which must not be cached. */
  once(text: string): string {
    const excluded = isAbsolute(text) && this.#excluders.some((redactor) => redactor.excludes?.(text));
    return excluded ? EXCLUDED : this.#redactSpellings(text);
  }

  /** A Windows path is stored with slashes, and a pattern may be written for its backslashes. */
  #redactSpellings(text: string): string {
    const clean = this.#redact(text);
    if (!isWindowsPath(text) || text.includes('\\')) return clean;
    return this.#redact(clean.replaceAll('/', '\\')).replaceAll('\\', '/');
  }

  /**
   * The words that the redactors take out of texts as they were written. Parsing a command or cleaning a path can part
   * such a word from what marks it as secret. A word that also stands outside any match is not one of them.
   */
  wordsHiddenIn(texts: readonly string[]): Set<string> | undefined {
    const cleaned = texts.map((text) => this.#redact(text));
    const changed = texts.filter((text, at) => text !== cleaned[at]);
    if (changed.length === 0) return undefined;
    const left = new Set(cleaned.join(' ').match(WORD));
    const hidden = new Set(
      changed
        .join(' ')
        .match(WORD)
        ?.filter((word) => !left.has(word)),
    );
    return hidden;
  }

  /** An id that needs redacting is hashed instead, so that it still joins what it joined. */
  id(id: string): string {
    return this.#redact(id) === id ? id : stableId(id);
  }

  #redact(text: string): string {
    let clean = text;
    for (const redactor of this.#redactors) clean = redactor.redact?.(clean) ?? clean;
    return clean;
  }

  /** Redacts the id of a session, thread or turn, which many events share. */
  sharedId(id: string): string {
    return this.text(id) === id ? id : stableId(id);
  }

  #textWithout(text: string, hidden: ReadonlySet<string> | undefined): string {
    const clean = this.text(text);
    return hidden ? clean.replace(WORD, (word) => (hidden.has(word) ? MASK : word)) : clean;
  }

  /** Redacts every string in a value that the caller owns, in place, and masks the `hidden` words that are left. */
  all<Value extends object>(value: Value, hidden?: ReadonlySet<string>): Value {
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) {
        const item: unknown = value[at];
        if (typeof item === 'string') value[at] = this.#textWithout(item, hidden);
        else if (typeof item === 'object' && item !== null) this.all(item, hidden);
      }
      return value;
    }
    const holder = value as Record<string, unknown>;
    for (const name in holder) {
      const field = holder[name];
      // A subagent's `type` is a name that its author chose, unlike a fact's.
      if (FIXED_FIELDS.has(name) && !(name === 'type' && 'role' in holder)) continue;
      if (typeof field === 'string') holder[name] = isIdField(name) ? this.id(field) : this.#textWithout(field, hidden);
      else if (typeof field === 'object' && field !== null) this.all(field, hidden);
    }
    return value;
  }

  /** Whether any string in a value, keys included, passes a test. */
  static some(value: unknown, test: (text: string) => boolean): boolean {
    if (typeof value === 'string') return test(value);
    if (typeof value !== 'object' || value === null) return false;
    return Object.entries(value).some(([name, field]) => test(name) || Redaction.some(field, test));
  }
}
