// Reconstructs only the end of a long session, from a bookmark, and leaves the closed runs before it alone. If a new
// event could affect an earlier run, `resume` returns undefined and the caller reconstructs the whole session.
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import { groupBy, unique } from '../../util/lists.js';
import type { Session } from '../../model/run.js';
import type { Bookmark, EngineInput, Reconstruction, Resumption } from '../../plugin/engine.js';
import { isLoaded } from '../runs/activations.js';
import { firstEventOf } from '../runs/assemble.js';
import { type OrderedEvent, hasClock, ofType } from '../session/order.js';
import { opensTurn, segmentsOf, joinKeysOf } from './segments.js';
import { type DetailedReconstruction, reconstructInDetail, isPostRunEvent } from '../reconstruct.js';
import { spanOf } from '../session/spans.js';
import { type UsageTally, tallyUsage, usageIn } from '../session/token-usage.js';

/** Channels lag behind one another, so the segment before the last may still get events. */
const OPEN_SEGMENTS = 2;
/** A session with fewer events than this is reconstructed in full just as quickly. */
const LONG_SESSION = 2000;
/** After this many new events, a new bookmark is worth its cost. */
const MOST_ADDED = 1000;

interface State {
  /** The id of the first recent event, and the number of earlier events that are loaded with the recent ones. */
  opener: string;
  carried: number;
  /** The number of carried and recent events. */
  events: number;
  /** Checksums of the join keys of all earlier events. A chance match only costs a full reconstruction. */
  ties: string;
  /** The session-wide values that the earlier runs depend on. */
  premises: ReturnType<typeof sessionWideInputs>;
  /** The session's figures that the carried events cannot give. */
  usage: UsageTally;
  omitted_turns: number;
  skills_offered: string[] | null;
}

/** Events without a clock, spans, and post-run events that name no turn can only be ordered against the whole session. */
const isLocal = (event: OrderedEvent): boolean =>
  hasClock(event) && !spanOf(event) && !(isPostRunEvent(event) && event.turn_id === null);

const sessionWideInputs = (
  { ordered }: DetailedReconstruction,
  { project, agent_version, model }: Session,
): Pick<Session, 'project' | 'agent_version' | 'model'> & Record<string, unknown> => ({
  project,
  agent_version,
  model,
  worktrees: ofType(ordered, 'session.started').flatMap(({ fact }) => fact.worktree?.path ?? []),
  ended_by: ofType(ordered, 'session.ended').at(-1)?.id ?? null,
  named_turns: ofType(ordered, 'turn.started').some(({ turn_id }) => turn_id !== null),
  folders: unique(
    ofType(ordered, 'skills.offered').flatMap(({ fact }) =>
      fact.skills.flatMap(({ name, dir }) => (dir ? `${name}\0${dir}` : [])),
    ),
  ),
});

const packed = (joinKeys: readonly string[]): string =>
  Buffer.from(Uint32Array.from(new Set(joinKeys), (key) => crc32(key)).buffer).toString('base64');

function sharesJoinKey(joinKeys: string, recent: readonly string[]): boolean {
  const own = new Set(recent.map((key) => crc32(key)));
  return new Uint32Array(Uint8Array.from(Buffer.from(joinKeys, 'base64')).buffer).some((key) => own.has(key));
}

function sessionOf({ session, ordered, responses }: DetailedReconstruction, state: Omit<State, 'premises'>): Session {
  const listed = ordered.some(({ fact }) => fact.type === 'skills.offered');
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

function recentPart(found: Reconstruction, since: string): Omit<Resumption, 'session'> {
  const runs = found.runs.filter((run) => run.started_at >= since);
  const ids = new Set(runs.map(({ id }) => id));
  return { since, runs, relationships: found.relationships.filter(({ run_id }) => ids.has(run_id)) };
}

/** For each run, the range of event orders that must not be cut: the run was active there, or could have continued. */
const openRanges = ({ drafts }: DetailedReconstruction): [from: number, to: number][] =>
  drafts.map(({ activation, continuations, lastOpenIn }) => [
    firstEventOf(activation).order,
    Math.max(continuations.at(-1)?.begins ?? 0, lastOpenIn?.begins ?? 0),
  ]);

const cutsRun = (ranges: readonly [number, number][], cut: number): boolean =>
  ranges.some(([from, to]) => from < cut && cut <= to);

function resumeWith(part: DetailedReconstruction, state: State): Resumption | undefined {
  const recent = part.ordered.slice(state.carried);
  const [opener] = recent;
  if (opener?.id !== state.opener || !opensTurn(opener, part.turns) || !recent.every(isLocal)) return undefined;
  // An earlier run has continued into the recent events.
  if (cutsRun(openRanges(part), opener.order)) return undefined;
  if (
    sharesJoinKey(
      state.ties,
      recent.flatMap((event) => joinKeysOf(event, part.turns)),
    )
  )
    return undefined;
  const session = sessionOf(part, state);
  if (!isDeepStrictEqual(sessionWideInputs(part, session), state.premises)) return undefined;
  return { session, ...recentPart(part, new Date(opener.at).toISOString()) };
}

export function resume(input: EngineInput, saved: unknown): Resumption | undefined {
  const state = saved as State;
  if (input.events.length > state.events + MOST_ADDED) return undefined;
  return resumeWith(reconstructInDetail(input, { model: state.premises.model, opener: state.opener }), state);
}

/** The earlier events that a rule looks for in all of the session: the first or the last of their kind. */
function anchorEvents(past: readonly OrderedEvent[], { drafts }: DetailedReconstruction): (OrderedEvent | undefined)[] {
  const listed = ofType(past, 'skills.offered').flatMap((offer) =>
    offer.fact.skills.map((skill) => ({ ...skill, offer })),
  );
  const listings = groupBy(listed, ({ name, dir, undescribed }) => `${name}\0${dir}\0${undescribed}`);
  const earlier = drafts.filter(
    ({ activation }) => isLoaded(activation) && firstEventOf(activation).order < past.length,
  );
  // A skill's last load shows whether its files are used again. Its first keeps a later tag from counting as a load.
  const loads = groupBy(earlier, ({ activation }) => activation.skill);
  return [
    ...[...groupBy(past, ({ channel, project }) => `${channel} ${project === null}`).values()].map(([first]) => first),
    ...[...listings.values()].flatMap((alike) => [alike[0]?.offer, alike.at(-1)?.offer]),
    ...[...loads.values()].flatMap((alike) =>
      [alike[0], alike.at(-1)].map((draft) => draft && firstEventOf(draft.activation)),
    ),
    past.findLast(({ agent_version }) => agent_version !== null),
    ofType(past, 'session.started').find(({ fact }) => fact.forked_from !== undefined),
    ...ofType(past, 'session.started').filter(({ fact }) => fact.worktree),
    ofType(past, 'session.ended').at(-1),
    ofType(past, 'turn.started').find(({ turn_id }) => turn_id !== null),
  ];
}

/** The earlier segments that must be loaded with the recent ones for the result to equal a full reconstruction. */
function carriedEvents(whole: DetailedReconstruction, segments: readonly OrderedEvent[][]): OrderedEvent[] {
  const anchors = new Set(anchorEvents(segments.flat(), whole));
  return segments.filter((segment) => segment.some((event) => anchors.has(event))).flat();
}

export function bookmarkOf(input: EngineInput, whole: DetailedReconstruction): Bookmark | undefined {
  const { ordered, turns } = whole;
  if (!ordered.every(isLocal)) return undefined;
  const segments = segmentsOf(ordered, turns);
  const ranges = openRanges(whole);
  const cut = segments.findLastIndex(
    ([first], at) =>
      at > 0 &&
      at <= segments.length - OPEN_SEGMENTS &&
      // Recent runs are told from earlier ones by their time.
      first?.at !== segments[at - 1]?.at(-1)?.at &&
      !cutsRun(ranges, first?.order ?? 0),
  );
  const opener = segments[cut]?.[0];
  if (!opener) return undefined;
  const carried = carriedEvents(whole, segments.slice(0, cut));
  const needed = new Set([...carried, ...ordered.slice(opener.order)].map(({ id }) => id));
  const part = reconstructInDetail(
    { ...input, events: input.events.filter(({ id }) => needed.has(id)) },
    { model: whole.session.model, opener: opener.id },
  );
  const state: State = {
    opener: opener.id,
    carried: carried.length,
    events: needed.size,
    ties: packed(ordered.slice(0, opener.order).flatMap((event) => joinKeysOf(event, turns))),
    premises: sessionWideInputs(whole, whole.session),
    usage: tallyUsage(whole.responses.filter(({ order }) => order < opener.order)),
    omitted_turns: whole.session.turns - part.session.turns,
    skills_offered: whole.session.skills_offered,
  };

  // A bookmark is kept only if resuming from it gives the same result as the full reconstruction.
  const resumed = resumeWith(part, state);
  const matchesFull =
    resumed && isDeepStrictEqual(resumed, { session: whole.session, ...recentPart(whole, resumed.since) });
  return matchesFull ? { needs: [...needed], state } : undefined;
}

export function reconstructWithBookmark(input: EngineInput): Reconstruction {
  const whole = reconstructInDetail(input);
  const { session, runs, relationships } = whole;
  const bookmark = whole.ordered.length >= LONG_SESSION ? bookmarkOf(input, whole) : undefined;
  return { session, runs, relationships, ...(bookmark && { bookmark }) };
}
