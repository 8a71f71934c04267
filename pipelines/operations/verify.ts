// An outside verifier's word is evidence like any other, and takes the same path into the store.
import { randomUUID } from 'node:crypto';
import { UserError } from '../../core/util/errors.js';
import type { Draft } from '../../core/model/event.js';
import { SKILL_NAME } from '../../core/model/facts.js';
import type { Run } from '../../core/model/run.js';
import { draftFormat } from '../../core/plugin/adapter.js';
import { findRun } from '../../core/store/read/runs.js';
import { idAsSent } from '../../core/store/team/senders.js';
import type { Runtime } from '../runtime.js';
import { routeOf } from '../reconstruct/pending-sessions.js';

export interface Attestation {
  run: string;
  passed: boolean;
  by: string;
}

export async function attest(runtime: Runtime, { run: id, passed, by }: Attestation): Promise<Run> {
  if (!SKILL_NAME.test(by)) throw new UserError('--by takes a short name, such as "ci" or "release review".');
  const run = await runtime.store.read((db) => findRun(db, id));
  const route = routeOf(run.agent, runtime.wiring.routes);
  if (!route)
    throw new UserError(
      `No pipeline has an adapter for ${run.agent}.`,
      'Add it to the config, so that its runs can be judged again.',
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
  const feed = runtime
    .intakeOf(session_id === run.session_id ? undefined : run.sender, [route])
    .open(draftFormat({ name: 'verifier', agent: run.agent, channel: 'api' }), 'sri verify', 'resume');
  feed.push(draft, { position: 0, time: Date.now(), time_source: 'received' });
  await feed.advance();
  await feed.commit();
  await runtime.settle();
  return runtime.store.read((db) => findRun(db, run.id));
}
