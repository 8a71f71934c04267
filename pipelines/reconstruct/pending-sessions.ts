// Brings relationships and findings up to date with the evidence.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type SkillContext, withForwardedContext } from '../../core/lifecycle/forwarded-context.js';
import { messageOf } from '../../core/util/errors.js';
import { type Event, type SessionKey, sessionKey } from '../../core/model/event.js';
import { groupBy, unique } from '../../core/util/lists.js';
import type { SkillHistory } from '../../core/model/skill.js';
import type { Logger } from '../../core/plugin/host.js';
import { skillHistory } from '../../core/store/write/skill-catalog.js';
import type { Reader } from '../../core/store/db/connection.js';
import { fetchSessions } from '../../core/store/read/events.js';
import {
  type Findings,
  type PendingSession,
  markAllPending,
  pendingSessions,
  replaceFindings,
} from '../../core/store/write/findings.js';
import { fetchForwardedContexts } from '../../core/store/team/forwarded-context.js';
import { fetchSenders } from '../../core/store/team/senders.js';
import { readSetting, writeSetting } from '../../core/store/db/settings.js';
import type { Store } from '../../core/store/store.js';
import { type StoredCheckout, loadCheckouts } from '../../core/store/write/checkouts.js';
import type { HeldEvents, RecentEvents } from '../ingest/recent-events.js';
import { noteCheckouts } from './note-checkouts.js';
import { type EngineContext, reconstructFromBookmark, reconstructFully } from './run-engine.js';
import { type Route, routeOf } from '../runtime/wiring.js';

const CHUNK_EVENTS = 12_000;
/** A backlog of so many events fills DuckDB's cache, which leaves less memory for each chunk. */
const LARGE_BACKLOG = { events: 250_000, chunkEvents: 4000 };
const NO_SKILLS: SkillHistory = { sightings: [], versions: new Map() };

export interface ReconstructOptions {
  store: Store;
  recent: RecentEvents;
  routes: readonly Route[];
  log: Logger;
  signal?: AbortSignal;
  /** A scan is still reading, so the sessions that it may be in the middle of are left pending. */
  whileReading?: boolean;
  /** Called when the work turns out to be more than one chunk. */
  onBacklog?(this: void): void;
  /** Whether anything has been stored since the work began. */
  storedSince?(this: void): boolean;
  /** Called when live sessions have been brought up to date ahead of the rest. */
  onLive?(this: void): void;
}

/** Keeps a rejection from counting as unhandled before its turn to be awaited has come. */
function awaitedLater<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}

const eventsIn = (sessions: readonly PendingSession[]): number => sessions.reduce((sum, { events }) => sum + events, 0);

const newestRecord = (sessions: readonly PendingSession[]): number =>
  sessions.reduce((most, { last_record }) => Math.max(most, last_record), 0);

/** The chunks are of one size, since a small last one would take nearly as long to write as a full one. */
function chunked(sessions: readonly PendingSession[]): PendingSession[][] {
  const chunks: PendingSession[][] = [];
  const total = eventsIn(sessions);
  const usual = total > LARGE_BACKLOG.events ? LARGE_BACKLOG.chunkEvents : CHUNK_EVENTS;
  const limit = Math.max(1, total / Math.max(1, Math.round(total / usual)));
  let size = Infinity;
  for (const session of sessions) {
    if (size >= limit) {
      chunks.push([]);
      size = 0;
    }
    chunks.at(-1)?.push(session);
    size += session.events;
  }
  return chunks;
}

/** Leaves out the session that was stored last, and any long one, which may be growing on another thread. */
function likelyComplete(sessions: readonly PendingSession[]): PendingSession[] {
  const newest = newestRecord(sessions);
  return sessions.filter(({ last_record, events }) => last_record < newest && events < CHUNK_EVENTS);
}

/** An engine that has changed would conclude otherwise, so all its sessions are due again. */
export async function noteEngineChange(store: Store, routes: readonly Route[]): Promise<void> {
  const engines = unique(routes.map((route) => `${route.engineId}@${route.engine.version}`))
    .sort()
    .join(' ');
  if ((await store.read((db) => readSetting(db, 'engines'))) === engines) return;
  await store.write(async (db) => {
    await markAllPending(db);
    await writeSetting(db, 'engines', engines);
  });
}

/** All that the engine is given of these sessions, beside their events, and who sent them. */
export async function loadSkillContexts(
  db: Reader,
  routes: readonly Route[],
  sessions: readonly SessionKey[],
  knownCheckouts?: readonly StoredCheckout[],
): Promise<(session: SessionKey) => SkillContext & { sender: string | undefined }> {
  const capabilities = new Map(
    routes.flatMap(({ adapter }) => adapter.formats).map((format) => [format.name, format.capabilities]),
  );
  const histories = new Map<string, SkillHistory>();
  for (const agent of unique(sessions.map((session) => session.agent))) {
    // An agent known only from traces has no skill folders, so it is checked against any agent's skill of that name.
    const owner = routeOf(agent, routes)?.adapter.agent ? agent : null;
    histories.set(agent, await skillHistory(db, owner));
  }
  const forwardedFor = await fetchForwardedContexts(db, sessions);
  const senders = await fetchSenders(db, sessions);
  const checkoutsOf = groupBy(knownCheckouts ?? (await loadCheckouts(db)), ({ agent }) => agent);
  return (session) => {
    const [sender, forwarded] = [senders.get(sessionKey(session)), forwardedFor(session)];
    // A sender that names the skills that it used is checked against those alone, even where that is no skill at all.
    const skills = sender && forwarded.length > 0 ? NO_SKILLS : (histories.get(session.agent) as SkillHistory);
    const traits = routeOf(session.agent, routes)?.adapter.agent?.traits ?? {};
    const checkouts = sender ? undefined : checkoutsOf.get(session.agent);
    return { ...withForwardedContext({ skills, capabilities, traits, checkouts }, session.agent, forwarded), sender };
  };
}

/** What was known when the pending sessions were listed. */
interface Known {
  checkouts: readonly StoredCheckout[];
  held: HeldEvents;
}

async function listPending(
  { store, recent, routes }: ReconstructOptions,
  liveAfter: number | undefined,
): Promise<[PendingSession[], Known]> {
  const list = (): Promise<[PendingSession[], Known]> => {
    const held = recent.snapshot();
    return store.read(async (db) => [
      await pendingSessions(db, liveAfter),
      { held, checkouts: await loadCheckouts(db) },
    ]);
  };
  const [sessions, known] = await list();
  // A new checkout may make more sessions due.
  return (await noteCheckouts(store, routes, sessions, known.checkouts)) ? list() : [sessions, known];
}

/** `between` is called before each chunk is written. */
async function reconstructSessions(
  pending: readonly PendingSession[],
  { checkouts, held }: Known,
  { store, recent, routes, log, signal, onBacklog, whileReading }: ReconstructOptions,
  between?: () => Promise<unknown>,
): Promise<void> {
  if (pending.length === 0) return;
  recent.release(pending);
  const skillContextOf = await store.read((db) => loadSkillContexts(db, routes, pending, checkouts));

  const contextOf = (session: SessionKey): EngineContext => {
    const { sender, ...knowledge } = skillContextOf(session);
    return { engine: (routeOf(session.agent, routes) as Route).engine, knowledge, sender };
  };

  const whole: PendingSession[] = [];
  for (const session of pending) {
    const found =
      session.resumable && !signal?.aborted && (await reconstructFromBookmark(contextOf(session), session, store));
    if (found) await store.write((db) => replaceFindings(db, [session], [found]));
    else whole.push(session);
  }
  if (whole.length === 0) return;
  if (eventsIn(whole) > CHUNK_EVENTS) onBacklog?.();

  const bySession = new Map(whole.map((session) => [sessionKey(session), session]));
  const reconstruct = (events: Event[], failed: Set<PendingSession>): Findings[] => {
    const session = bySession.get(sessionKey(events[0] as Event)) as PendingSession;
    try {
      return [reconstructFully(contextOf(session), session, events)];
    } catch (error) {
      failed.add(session);
      // It is tried again when the reading has ended, and reported then.
      if (whileReading) return [];
      const { engineId } = routeOf(session.agent, routes) as Route;
      log.warn(
        `The engine ${engineId} failed on the ${session.agent} session ${session.session_id}: ${messageOf(error)}`,
      );
      return [];
    }
  };

  // The store fetches the next chunk and writes the last one while this thread works on the present one.
  const chunks = chunked(whole);
  const newest = newestRecord(whole);
  const fetch = async (chunk: PendingSession[] = []): Promise<(() => Event[])[]> => {
    const others = chunk.filter((session) => !held(session));
    const fetched = others.length > 0 ? await store.read((db) => fetchSessions(db, others, newest)) : [];
    return [...chunk.flatMap((session) => held(session) ?? []), ...fetched];
  };
  let fetching = fetch(chunks[0]);
  let writing = Promise.resolve();
  for (const [at, chunk] of chunks.entries()) {
    const loaders = await fetching;
    if (signal?.aborted) break;
    if (at + 1 < chunks.length) fetching = awaitedLater(fetch(chunks[at + 1]));
    const results: Findings[] = [];
    const failed = new Set<PendingSession>();
    for (const load of loaders) {
      results.push(...reconstruct(load(), failed));
      await nextTurn();
    }
    await writing;
    await between?.();
    const done = chunk.filter((each) => !failed.has(each));
    writing = awaitedLater(store.write((db) => replaceFindings(db, done, results)));
  }
  await writing;
}

/** Resolves to the number of sessions reconstructed. Live ones go first, and between the chunks of a backlog. */
export async function reconstructPending(options: ReconstructOptions): Promise<number> {
  const { routes, storedSince, onLive } = options;
  let mark = 0;
  const find = async (liveAfter?: number): Promise<[PendingSession[], Known]> => {
    const [found, known] = await listPending(options, liveAfter);
    mark = found.reduce((last, session) => Math.max(last, session.mark), mark);
    // Without its adapter, a session's findings stay as they are.
    return [found.filter(({ agent }) => routeOf(agent, routes)), known];
  };
  const reconstructLive = async (sessions: PendingSession[], known: Known): Promise<void> => {
    await reconstructSessions(sessions, known, options);
    if (sessions.length > 0) onLive?.();
  };
  const [found, known] = await find();
  const pending = options.whileReading ? likelyComplete(found) : found;
  const [live, rest] = [pending.filter((each) => each.live), pending.filter((each) => !each.live)];
  if (rest.length === 0) await reconstructSessions(pending, known, options);
  else {
    await reconstructLive(live, known);
    const between = async (): Promise<unknown> => storedSince?.() && reconstructLive(...(await find(mark)));
    await reconstructSessions(rest, known, options, between);
  }
  return pending.length;
}
