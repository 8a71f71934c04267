// Names what the inspector can show, as in `?inspect=stage:resources`. A key outlasts any change to the rest of the run.
import type { TimelineEntry } from '../../../../core/model/run-detail.js';
import type { Check, Finding, Run } from '../../../../core/model/run.js';

export const entryKey = (entry: TimelineEntry): string => `step:${entry.id}`;

export const checkKey = (check: Check): string => `check:${check.name}`;

/** Where several checks have one target, only the message tells their findings apart. */
export function findingKey({ checks }: Pick<Run, 'checks'>, { code, target, message }: Finding): string {
  const isShared = checks.filter((check) => check.target === target).length > 1;
  return ['finding', code, target, isShared && message].filter(Boolean).join(':');
}
