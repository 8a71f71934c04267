// A long session grows at its end. A bookmark lets the same rules judge that end, with little of what came before.
// Whatever could reach further back is refused, and the whole session is reconstructed instead.
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { unique } from '../util/lists.js';
import type { Session } from '../model/run.js';
import type { Bookmark, EngineInput, Reconstruction, Resumption } from '../plugin/engine.js';
import { carriedEvents, resumableAt } from './carried.js';
import { type Placed, hasClock, ofType } from './session/order.js';
import { opensTurn, passagesOf, tiesOf } from './incremental/segments.js';
import { type Examination, examine, isAfterword } from './reconstruct.js';
import { spanOf } from './session/spans.js';
import { type UsageTally, tallyUsage, usageIn } from './session/token-usage.js';

/** Channels lag behind one another, so the turn before the last may still get events. */
const OPEN_PASSAGES = 2;
/** A shorter session is reconstructed whole just as quickly. */
const LONG_SESSION = 2000;
/** By then a new bookmark pays for itself. */
const MOST_ADDED = 1000;

interface State {
  /** The first of the recent events, and the number of earlier ones that are carried. */
  opener: string;
  carried: number;
  /** With the recent ones. */
  events: number;
  /** Checksums of the ties of all earlier events. One that matches by chance only costs a whole reconstruction. */
  ties: string;
  /** The ids of the earlier runs that recent turns can change. */
  resumable: string[];
  /** What earlier runs were judged by. */
  premises: ReturnType<typeof premisesOf>;
  /** The session's figures that the carried events cannot give. */
  usage: UsageTally;
  omitted_turns: number;
  skills_offered: string[] | null;
}

/** Clockless logs, spans and verdicts that name no turn are placed by a look at all of the session. */
const isLocal = (event: Placed): boolean =>
  hasClock(event) && !spanOf(event) && !(isAfterword(event) && event.turn_id === null);

const premisesOf = (
  { placed }: Examination,
  { project, agent_version, model }: Session,
): Pick<Session, 'project' | 'agent_version' | 'model'> & Record<string, unknown> => ({
  project,
  agent_version,
  model,
  ended_by: ofType(placed, 'session.ended').at(-1)?.id ?? null,
  named_turns: ofType(placed, 'turn.started').some(({ turn_id }) => turn_id !== null),
  folders: unique(
    ofType(placed, 'skills.offered').flatMap(({ fact }) =>
      fact.skills.flatMap(({ name, dir }) => (dir ? `${name}\0${dir}` : [])),
    ),
  ),
});

const packed = (ties: readonly string[]): string =>
  Buffer.from(Uint32Array.from(new Set(ties), (tie) => crc32(tie)).buffer).toString('base64');

function sharesTie(ties: string, recent: readonly string[]): boolean {
  const own = new Set(recent.map((tie) => crc32(tie)));
  return new Uint32Array(Uint8Array.from(Buffer.from(ties, 'base64')).buffer).some((tie) => own.has(tie));
}

function sessionOf({ session, placed, responses }: Examination, state: Omit<State, 'premises'>): Session {
  const listed = placed.some(({ fact }) => fact.type === 'skills.offered');
  const offered = session.skills_offered && unique([...session.skills_offered, ...(state.skills_offered ?? [])]).sort();
  return {
    ...session,
    ...usageIn(
      tallyUsage(
        responses.filter(({ order }) => order >= state.carried),
        state.usage,
      ),
    ),
    turns: session.turns + state.omitted_turns,
    skills_offered: listed ? session.skills_offered : offered,
  };
}

/** The runs that recent events can change. */
function openPart(found: Reconstruction, since: string, resumable: readonly string[]): Omit<Resumption, 'session'> {
  const runs = found.runs.filter((run) => run.started_at >= since || resumable.includes(run.id));
  const ids = new Set(runs.map(({ id }) => id));
  return { since, runs, relationships: found.relationships.filter(({ run_id }) => ids.has(run_id)) };
}

function resumeWith(part: Examination, state: State): Resumption | undefined {
  const recent = part.placed.slice(state.carried);
  const [opener] = recent;
  if (opener?.id !== state.opener || !opensTurn(opener, part.turns) || !recent.every(isLocal)) return undefined;
  if (
    sharesTie(
      state.ties,
      recent.flatMap((event) => tiesOf(event, part.turns)),
    )
  )
    return undefined;
  const session = sessionOf(part, state);
  if (!isDeepStrictEqual(premisesOf(part, session), state.premises)) return undefined;
  return { session, ...openPart(part, new Date(opener.at).toISOString(), state.resumable) };
}

export function resume(input: EngineInput, saved: unknown): Resumption | undefined {
  const state = saved as State;
  if (input.events.length > state.events + MOST_ADDED) return undefined;
  return resumeWith(examine(input, state.premises.model), state);
}

/** What a later turn can see of the runs that it may take up. */
const standingAt = (cut: number, found: Examination): Map<string, unknown> =>
  new Map(
    [...resumableAt(cut, found)].map(([id, { actions }]) => [id, actions.map(({ call, step }) => [call.id, step])]),
  );

export function bookmarkOf(input: EngineInput, whole: Examination): Bookmark | undefined {
  const { placed, turns } = whole;
  if (!placed.every(isLocal)) return undefined;
  const passages = passagesOf(placed, turns);
  // Recent runs are told from earlier ones by their time.
  const cut = passages.findLastIndex(
    ([first], at) => at > 0 && at <= passages.length - OPEN_PASSAGES && first?.at !== passages[at - 1]?.at(-1)?.at,
  );
  const opener = passages[cut]?.[0];
  if (!opener) return undefined;
  const carried = carriedEvents(whole, passages.slice(0, cut));
  const needed = new Set([...carried, ...placed.slice(opener.order)].map(({ id }) => id));
  const part = examine({ ...input, events: input.events.filter(({ id }) => needed.has(id)) }, whole.session.model);
  const state: State = {
    opener: opener.id,
    carried: carried.length,
    events: needed.size,
    ties: packed(placed.slice(0, opener.order).flatMap((event) => tiesOf(event, turns))),
    resumable: [...resumableAt(opener.order, whole).keys()],
    premises: premisesOf(whole, whole.session),
    usage: tallyUsage(whole.responses.filter(({ order }) => order < opener.order)),
    omitted_turns: whole.session.turns - part.session.turns,
    skills_offered: whole.session.skills_offered,
  };

  // A bookmark is made only if the part is seen to stand for the whole.
  const resumed = resumeWith(part, state);
  const faithful =
    resumed !== undefined &&
    isDeepStrictEqual(resumed, { session: whole.session, ...openPart(whole, resumed.since, state.resumable) }) &&
    isDeepStrictEqual(standingAt(state.carried, part), standingAt(opener.order, whole));
  return faithful ? { needs: [...needed], state } : undefined;
}

export function reconstructAndMark(input: EngineInput): Reconstruction {
  const whole = examine(input);
  const { session, runs, relationships } = whole;
  const bookmark = whole.placed.length >= LONG_SESSION ? bookmarkOf(input, whole) : undefined;
  return { session, runs, relationships, ...(bookmark && { bookmark }) };
}
