// Gives one session to its engine: whole, or from its bookmark.
import type { SkillContext } from '../../core/lifecycle/forwarded-context.js';
import { stableId } from '../../core/model/ids.js';
import type { Event } from '../../core/model/event.js';
import { withDefaults } from '../../core/model/run-defaults.js';
import type { Run } from '../../core/model/run.js';
import type { Engine, EngineResult } from '../../core/plugin/engine.js';
import { openBookmark } from '../../core/store/write/bookmarks.js';
import type { Findings, PendingSession } from '../../core/store/write/findings.js';
import type { Store } from '../../core/store/store.js';
import { repositoryOf } from '../../core/util/checkouts.js';
import { packageVersion } from '../../core/util/package-files.js';

export interface EngineContext {
  engine: Engine;
  knowledge: SkillContext;
  sender: string | undefined;
}

/** A bookmark holds only while the earlier turns would give the same runs. */
const digestOf = ({ knowledge: { skills, capabilities, traits, checkouts } }: EngineContext): string =>
  stableId(
    packageVersion(),
    JSON.stringify([skills.sightings, [...skills.versions], skills.stated, [...capabilities], traits, checkouts]),
  );

/** Gives the runs their defaults, and names the sender. */
function completed<Result extends EngineResult>(
  result: Result,
  { sender, knowledge }: EngineContext,
): Omit<Result, 'runs'> & { runs: Run[] } {
  for (const each of [result.session, ...result.runs])
    each.repository ??= repositoryOf(each.project, knowledge.checkouts);
  const runs = result.runs.map(withDefaults);
  if (sender !== undefined) for (const each of [result.session, ...runs]) each.sender = sender;
  return { ...result, runs };
}

export function reconstructFully(
  context: EngineContext,
  { agent, session_id, last_record }: PendingSession,
  events: Event[],
): Findings {
  const { bookmark: body, ...found } = completed(context.engine.reconstruct({ events, ...context.knowledge }), context);
  return { ...found, bookmark: body && { agent, session_id, last_record, knowledge: digestOf(context), body } };
}

/** Undefined when the whole session must be reconstructed. */
export async function reconstructFromBookmark(
  context: EngineContext,
  session: PendingSession,
  store: Store,
): Promise<Findings | undefined> {
  const opened = await store.read((db) => openBookmark(db, session, digestOf(context)));
  try {
    const found = opened && context.engine.resume?.({ events: opened.events, ...context.knowledge }, opened.state);
    return found && completed(found, context);
  } catch {
    // If the bookmark is not the cause, the error comes again on the whole session, and is reported there.
    return undefined;
  }
}
