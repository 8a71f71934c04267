// The actions that many readers of prose refer to.
import { type ActionPattern, anyIn } from '../../model/expectation.js';
import type { Mention } from '../merge-mentions.js';

export interface Asked extends ActionPattern, Pick<Mention, 'any_of' | 'only_if' | 'precedes' | 'at_least' | 'waits'> {
  /** The words are too loose, or there are too many ways to do it, for its absence to show anything. */
  loose?: boolean;
}

export const ANY_WRITE = anyIn('output', 'any');
export const SOURCE = anyIn('output', 'source');
export const TEST_FILE = anyIn('output', 'test');
export const QUESTION = anyIn('question', 'any');

export const command = (target: string): ActionPattern => ({ kind: 'command', target });
