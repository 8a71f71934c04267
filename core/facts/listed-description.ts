// Reduces a description in an agent's list of skills to a length and a hash, which tell whether it is the one on disk.
import { shortHash } from '../model/ids.js';

export interface ListedDescription {
  length: number;
  hash: string;
}

const HASH_DIGITS = 8;

const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The `description` of an entry of `skills.offered`. Undefined for an empty text. */
export function listedDescription(text: string): ListedDescription | undefined {
  const shown = collapsed(text);
  return shown === '' ? undefined : { length: shown.length, hash: shortHash(shown, HASH_DIGITS) };
}

/** Whether the model was shown all of a description, the start of it, or some other text. */
export function shownPart(listed: ListedDescription, description: string): 'whole' | 'start' | 'other' {
  const whole = collapsed(description);
  if (shortHash(whole.slice(0, listed.length), HASH_DIGITS) !== listed.hash) return 'other';
  return listed.length < whole.length ? 'start' : 'whole';
}
