// A forwarder's queue. It is the store itself: a cursor over the events, and one over the revisions of the runs.
import { forwardedContextOf } from '../../core/lifecycle/forwarded-context.js';
import { type Event, type SessionKey, sessionKey } from '../../core/model/event.js';
import { groupBy } from '../../core/util/lists.js';
import { type ForwardedContext, type ForwardedSession, forwardedContextSchema } from '../../core/model/forwarded.js';
import type { Forwarder } from '../../core/plugin/exporter.js';
import { admitForwardedContext } from '../../core/privacy/forwarded-context.js';
import { type StorePosition, currentPosition, eventsAfter } from '../../core/store/read/changes.js';
import { sessionVersionsOf } from '../../core/store/read/session-versions.js';
import type { Reader } from '../../core/store/db/connection.js';
import { type ExportState, runsOfSessions } from '../../core/store/write/export-state.js';
import { adaptersOfSessions, countEventsAfter, reconstructedSessions } from '../../core/store/team/forwarding.js';
import { loadSkillContexts } from '../reconstruct/pending-sessions.js';
import { type Route, routeOf } from '../runtime/wiring.js';
import { type ExportResult, type Round, mayBegin, nothingSent, sendWithRetry } from './deliver.js';
import { type ExportServices, type Failure, type StoredOutbox, failed, succeeded } from './outbox.js';

const PAGE_EVENTS = 2000;
const PAGE_SESSIONS = 200;

interface Page {
  forwarded: ForwardedSession[];
  to: StorePosition;
  last: boolean;
}

export class ForwardQueue {
  readonly #services: ExportServices;
  readonly #outbox: StoredOutbox;
  readonly #forwarder: Forwarder;

  constructor(services: ExportServices, outbox: StoredOutbox, forwarder: Forwarder) {
    this.#services = services;
    this.#outbox = outbox;
    this.#forwarder = forwarder;
  }

  async state(): Promise<ExportState & { server: string }> {
    return this.#placed(await this.#outbox.state());
  }

  async pending({ cursor }: ExportState): Promise<number> {
    const owed = await this.#services.store.read((db) => countEventsAfter(db, cursor));
    return owed.reduce((sum, { agent, events }) => sum + (this.#outbox.takes(agent) ? events : 0), 0);
  }

  async isBehind(state: ExportState): Promise<boolean> {
    const { revision } = await this.#services.store.read(currentPosition);
    return revision > (state.revision ?? 0) || (await this.pending(state)) > 0;
  }

  async deliver(name: string, round: Round): Promise<ExportResult> {
    const result = { ...nothingSent(name), events: 0 };
    const error = await mayBegin(await this.state(), round);
    if (error !== null) return { ...result, error };
    for (let more = true; more && !round.signal.aborted; ) {
      const { server, cursor, revision = 0 } = await this.state();
      // Otherwise a run's events could go without the skill version that it was checked against.
      await this.#services.scheduler.catchUp();
      const page = await this.#services.store.read((db) => this.#next(db, { record: cursor, revision }));
      if (!page) break;
      const { forwarded, to } = page;
      more = !page.last;
      const events = forwarded.reduce((sum, session) => sum + session.events.length, 0);
      const moved = (state: ExportState): ExportState => ({ ...state, cursor: to.record, revision: to.revision });
      if (forwarded.length === 0) {
        await this.#change(moved);
        continue;
      }
      const answer = await sendWithRetry(
        (timeoutMs) => this.#forwarder.forward(server, forwarded, round.signal, timeoutMs),
        (failure: Failure) => this.#change((state) => failed(state, failure, round.clock())),
        round,
      );
      if (!answer) break;
      if ('kind' in answer) return { ...result, error: answer.message };
      await this.#change((state) => succeeded(moved(state), events, answer.rejected, round.clock()));
      result.events += events;
      result.rejected += answer.rejected;
      result.warning = answer.message ?? result.warning;
    }
    return result;
  }

  /** The server is kept for as long as it is listed. Another one has nothing yet, and is sent everything. */
  #placed(state: ExportState): ExportState & { server: string } {
    const { servers } = this.#forwarder;
    const server = servers.find((each) => each === state.server);
    if (server !== undefined) return { ...state, server };
    const fresh = { cursor: 0, revision: 0, failures: 0, retry_at: 0, not_before: 0, last_success_at: null };
    return { ...state, ...fresh, sent: 0, rejected: 0, last_error: null, server: servers[0] as string };
  }

  #change(change: (state: ExportState) => ExportState): Promise<ExportState> {
    return this.#outbox.change((state) => change(this.#placed(state)));
  }

  async #next(db: Reader, from: StorePosition): Promise<Page | undefined> {
    const stored = await eventsAfter(db, from.record, PAGE_EVENTS);
    const reconstructed = await reconstructedSessions(db, from, PAGE_SESSIONS);
    const to = {
      record: stored.at(-1)?.record ?? from.record,
      revision:
        reconstructed[PAGE_SESSIONS - 1]?.revision ?? Math.max((await currentPosition(db)).revision, from.revision),
    };
    if (to.record === from.record && to.revision === from.revision) return undefined;

    const events = stored.map(({ event }) => event);
    const eventsOf = groupBy(events, sessionKey);
    const sessions = [...groupBy([...events, ...reconstructed], sessionKey).values()]
      .map(([first]) => first as SessionKey)
      .map(({ agent, session_id }) => ({ agent, session_id }))
      .filter(({ agent }) => this.#outbox.takes(agent));
    const contexts = await this.#contextsOf(db, sessions);
    const forwarded = sessions.map((session) =>
      this.#redacted(session, eventsOf.get(sessionKey(session)) ?? [], contexts.get(sessionKey(session))),
    );
    return { forwarded, to, last: stored.length < PAGE_EVENTS && reconstructed.length < PAGE_SESSIONS };
  }

  async #contextsOf(db: Reader, sessions: readonly SessionKey[]): Promise<Map<string, ForwardedContext | undefined>> {
    const runs = await runsOfSessions(db, sessions);
    if (runs.length === 0) return new Map();
    const skillContextOf = await loadSkillContexts(db, this.#services.wiring.routes, sessions);
    const adapters = groupBy(await adaptersOfSessions(db, sessions), sessionKey);
    const copies = await sessionVersionsOf(db, runs);
    return new Map(
      [...groupBy(runs, sessionKey)].map(([key, own]) => [
        key,
        forwardedContextSchema.safeParse(
          forwardedContextOf(own, adapters.get(key) ?? [], skillContextOf(own[0] as SessionKey), copies),
        ).data,
      ]),
    );
  }

  /** What is stored was redacted by the rules of its day, and may have waited through a change of them. */
  #redacted(session: SessionKey, events: readonly Event[], context: ForwardedContext | undefined): ForwardedSession {
    const { redaction } = routeOf(session.agent, this.#services.wiring.routes) as Route;
    return {
      session,
      events: events.map(({ source_id, ...event }: Event & { source_id?: string }) => ({
        ...event,
        fact: redaction.all(event.fact),
        project: event.project && redaction.text(event.project),
      })),
      grounds: context && admitForwardedContext(context, redaction),
    };
  }
}
