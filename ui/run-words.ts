// What the terminal and the page say alike of a run. The page imports it, so it may need nothing of Node.
import { CHANNEL_LABELS } from '../core/model/run-detail.js';
import type { Run } from '../core/model/run.js';
import type { Channel, Stage } from '../core/model/vocabulary.js';

export const channelWords = (channels: readonly Channel[]): string =>
  channels.map((channel) => CHANNEL_LABELS[channel]).join(' + ');

export const VERSION_BASES = {
  recognised: 'recognised from the session',
  time: 'on disk when it ran',
  assumed: 'assumed: the version that ran is not known',
};

/** A stage that was not observed is in doubt only where the skill expects something of it. */
export const isInDoubt = ({ stages, findings }: Run, stage: Stage): boolean =>
  stages[stage] === 'not_observed' && findings.some((each) => each.stage === stage && each.verdict === 'needs_review');
