// The receiver that looks for a run's outputs on disk.
import { z } from 'zod';
import type { Draft } from '../../../core/model/event.js';
import type { FactOf } from '../../../core/model/facts.js';
import type { Run } from '../../../core/model/run.js';
import { type Format, draftFormat } from '../../../core/plugin/adapter.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake } from '../../../core/plugin/receiver.js';
import { submit } from '../../../core/plugin/submit.js';
import { type Sighted, lookFor } from './look.js';

/** A look at an older run would see what has happened since. */
const FRESH_MS = 120_000;
/** File times come from a coarser clock than events do. */
const SLACK_BEFORE_MS = 20;
const SLACK_AFTER_MS = 2000;
const MAX_FILES = 20;

type Look = Omit<FactOf<'artifact.inspected'>, 'type' | 'skill'>;

async function looksAt(run: Run, project: string, target: string): Promise<Look[]> {
  const [from, to] = [Date.parse(run.started_at) - SLACK_BEFORE_MS, Date.parse(run.ended_at) + SLACK_AFTER_MS];
  const during = ({ modified }: Sighted): boolean => modified >= from && modified <= to;
  const found = await lookFor(project, target, during);
  if (!found) return [];
  const changed = found.filter(during).slice(0, MAX_FILES);
  if (changed.length > 0) return changed.map(({ path, size }) => ({ path, size, exists: true, changed: true }));
  // A file that was written again afterwards hides whether the run wrote it.
  if (found.some(({ modified }) => modified > to)) return [];
  return [{ path: found[0]?.path ?? target, size: found[0]?.size, exists: found.length > 0, changed: false }];
}

async function inspect(run: Run, project: string, intake: Intake, now: number): Promise<void> {
  const format: Format<null> = draftFormat({ name: 'workspace', agent: run.agent, channel: 'workspace' });
  const drafts: Draft[] = [];
  for (const { target } of run.checks.filter((check) => check.kind === 'output' && check.strength !== 'prohibited')) {
    for (const look of await looksAt(run, project, target)) {
      drafts.push({
        key: `${run.id}/${look.path}/${look.exists}/${look.changed}`,
        fact: { type: 'artifact.inspected', skill: run.skill, ...look },
        session_id: run.session_id,
        thread_id: run.thread_id ?? undefined,
        turn_id: run.turn_id ?? undefined,
        project,
      });
    }
  }
  const arrival = { position: 0, time: now, time_source: 'received' } as const;
  await submit(intake, 'workspace', [{ format, push: (feed) => drafts.forEach((draft) => feed.push(draft, arrival)) }]);
}

/** Only an agent on this machine can have written here, and only a run with a clock can be held against file times. */
const hasJustEnded = (run: Run, intake: Intake, now: number): boolean =>
  run.loaded &&
  run.outcome.reported !== 'open' &&
  run.outcome.reported !== 'unknown' &&
  run.duration_ms !== null &&
  now - Date.parse(run.ended_at) < FRESH_MS &&
  intake.adapters.some(({ agent }) => agent?.name === run.agent);

export const workspaceReceiver = definePlugin({
  kind: 'receiver',
  type: 'workspace',
  description: "When a live turn ends, looks whether the skill's declared outputs exist and have changed.",
  config: z.strictObject({}),
  create: (_, { clock }) => ({
    async follow(runs, intake) {
      for (const run of runs)
        if (run.project !== null && hasJustEnded(run, intake, clock()))
          await inspect(run, run.project, intake, clock());
    },
  }),
});
