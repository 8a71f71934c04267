// The rule for going on from a checkpoint. The intake and the workers both follow it.
import { stableId } from '../../core/model/ids.js';
import type { Format } from '../../core/plugin/adapter.js';
import type { Checkpoint, Continuity } from '../../core/plugin/receiver.js';
import type { Redaction } from '../../core/privacy/redaction.js';
import type { StoredCheckpoint } from '../../core/store/write/checkpoints.js';

export interface ResumePoint {
  /** What the receiver is told, from which it works out the source's `Continuity`. */
  checkpoint: Checkpoint | undefined;
  state: StoredCheckpoint['state'];
}

export const checkpointKey = (format: Format<unknown>, uri: string): string => stableId(format.name, uri);

/** Names the adapter's version and the redactors. */
export const rulesOf = (format: Format<unknown>, redaction: Redaction): string =>
  `${format.version}/${redaction.digest}`;

export function resumePointOf(stored: StoredCheckpoint | undefined, rules: string): ResumePoint {
  const isCurrent = stored?.rules === rules;
  return {
    checkpoint: stored && { cursor: stored.cursor, outdated: !isCurrent || stored.held_back === true },
    state: isCurrent ? stored.state : undefined,
  };
}

/** A source goes on from its checkpoint only if it has merely grown, under the same rules, and its state was kept. */
export const stateToResume = ({ state }: ResumePoint, continuity: Continuity): ResumePoint['state'] =>
  continuity === 'resume' ? state : undefined;
