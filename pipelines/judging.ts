// Gives one session to its engine: whole, or from its bookmark.
import type { Knowledge } from '../core/lifecycle/forwarded-context.js';
import { stableId } from '../core/model/ids.js';
import type { Event } from '../core/model/event.js';
import type { Engine, Reconstruction } from '../core/plugin/engine.js';
import { openBookmark } from '../core/store/write/bookmarks.js';
import type { Findings, PendingSession } from '../core/store/write/findings.js';
import type { Store } from '../core/store/store.js';
import { packageVersion } from '../core/util/package-files.js';

export interface Judge {
  engine: Engine;
  knowledge: Knowledge;
  sender: string | undefined;
}

/** A bookmark holds only while the earlier turns would be judged as they were. */
const digestOf = ({ knowledge: { skills, capabilities, traits } }: Judge): string =>
  stableId(packageVersion(), JSON.stringify([skills.sightings, [...skills.versions], [...capabilities], traits]));

function signed<Result extends Reconstruction>(result: Result, { sender }: Judge): Result {
  if (sender !== undefined) for (const each of [result.session, ...result.runs]) each.sender = sender;
  return result;
}

export function judgeWhole(
  judge: Judge,
  { agent, session_id, last_record }: PendingSession,
  events: Event[],
): Findings {
  const { bookmark: body, ...found } = signed(judge.engine.reconstruct({ events, ...judge.knowledge }), judge);
  return { ...found, bookmark: body && { agent, session_id, last_record, knowledge: digestOf(judge), body } };
}

/** Undefined when the whole session must be judged. */
export async function judgeRecent(judge: Judge, session: PendingSession, store: Store): Promise<Findings | undefined> {
  const opened = await store.read((db) => openBookmark(db, session, digestOf(judge)));
  try {
    const found = opened && judge.engine.resume?.({ events: opened.events, ...judge.knowledge }, opened.state);
    return found && signed(found, judge);
  } catch {
    // If the fault is not the bookmark's, it shows again on the whole session, and is told there.
    return undefined;
  }
}
