// An outside verifier's word is evidence like any other, and takes the same path into the store.
import { randomUUID } from 'node:crypto';
import { UserError } from '../../core/util/errors.js';
import type { Draft } from '../../core/model/event.js';
import { SKILL_NAME } from '../../core/model/facts.js';
import type { Run } from '../../core/model/run.js';
import { draftFormat } from '../../core/plugin/adapter.js';
import { submit } from '../../core/plugin/submit.js';
import { findRun } from '../../core/store/read/runs.js';
import { idAsSent } from '../../core/store/team/senders.js';
import type { Runtime } from '../runtime/runtime.js';
import { routeOf } from '../runtime/wiring.js';

export interface Attestation {
  run: string;
  passed: boolean;
  by: string;
}

export async function attest(
  runtime: Pick<Runtime, 'store' | 'wiring' | 'scheduler' | 'openIntake'>,
  { run: id, passed, by }: Attestation,
): Promise<Run> {
  if (!SKILL_NAME.test(by)) throw new UserError('--by takes a short name, such as "ci" or "release review".');
  const run = await runtime.store.read((db) => findRun(db, id));
  const route = routeOf(run.agent, runtime.wiring.routes);
  if (!route)
    throw new UserError(
      `No pipeline has an adapter for ${run.agent}.`,
      'Add it to the config, so that its runs can be checked again.',
    );
  // A session that was set apart can be reached only by its sender's name for it.
  const session_id = idAsSent(run);
  const draft: Draft = {
    key: randomUUID(),
    fact: { type: 'outcome.verified', skill: run.skill, passed, by },
    session_id,
    thread_id: run.thread_id ?? undefined,
    turn_id: run.turn_id ?? undefined,
  };
  const intake = runtime.openIntake([route], { sender: session_id === run.session_id ? undefined : run.sender });
  const format = draftFormat({ name: 'verifier', agent: run.agent, channel: 'api' });
  const arrival = { position: 0, time: Date.now(), time_source: 'received' } as const;
  await submit(intake, 'sri verify', [{ format, push: (feed) => feed.push(draft, arrival) }]);
  await runtime.scheduler.reconstructPending();
  return runtime.store.read((db) => findRun(db, run.id));
}
