// Loads the sessions in which a skill was on offer, each as the user's turns before the skill was first asked for.
import { type Call, mergeCalls } from '../../../lifecycle/session/calls.js';
import { type OrderedEvent, ofType, orderEvents } from '../../../lifecycle/session/order.js';
import { type Turn, arrangeTurns, commandOf, rootOf } from '../../../lifecycle/session/turns.js';
import type { Event } from '../../../model/event.js';
import type { ActivationMode } from '../../../model/vocabulary.js';
import { type Reader, jsonRows } from '../../../store/db/connection.js';
import { fetchEvents } from '../../../store/read/events.js';
import { list, text, typed } from '../../../store/view-columns.js';
import { firstOf, groupBy } from '../../../util/lists.js';
import { reaches } from '../../skill-copies.js';
import type { SkillEntry, SkillIndex } from '../../skills.js';

export const MAX_SESSIONS = 500;

interface SessionRow {
  session_id: string;
  project: string | null;
  forked_from: string | null;
  at: number;
  /** Null where no channel shows the list of skills. */
  listed: boolean | null;
}

interface RunRow {
  session_id: string;
  skill: string;
  turn_id: string | null;
  loaded: boolean;
  mode: ActivationMode;
  at: number;
  ended: number;
}

/** One request of the user, with what the agent and its subagents did about it. */
export interface UserTurn {
  id: string | null;
  /** Its place among the session's requests, from 1. */
  number: number;
  at: number;
  ended: number;
  prompt_hash: string | undefined;
  isCommand: boolean;
  interrupted: boolean;
  /** Only the calls that hold one of the `callWords`. */
  calls: Call[];
  otherSkills: string[];
  /** A run of another skill that began in an earlier turn was still going on. */
  continuesRun: boolean;
}

export interface OfferedSession extends SessionRow {
  /** The turns in which the skill was on offer and not yet asked for. Once loaded, its text stays with the model. */
  turns: UserTurn[];
  /** The turn that first asked for the skill. */
  firstUse: (UserTurn & Pick<RunRow, 'mode'>) | undefined;
}

const SESSIONS = `
  select to_json(row) from (
    select session_id, project, ${text('forked_from')} as forked_from, epoch_ms(${typed('started_at', 'timestamp')}) as "at",
      list_contains(${list('skills_offered')}, $name) as listed
    from finding.sessions where agent = $agent) as row
  where listed is distinct from false order by "at" desc, session_id`;

const among = (column: string, param: string): string =>
  `${column} in (select unnest(from_json(${param}, '["varchar"]')))`;

const RUNS = `
  select to_json(row) from (
    select session_id, skill, ${text('turn_id')} as turn_id, loaded, ${text('activation.mode')} as mode,
      epoch_ms(started_at) as "at", epoch_ms(${typed('ended_at', 'timestamp')}) as ended
    from finding.runs where agent = $agent and ${among('session_id', '$sessions')}) as row
  order by "at"`;

// A run that the user typed proves no offer: it may be of a command that the model is never shown.
const FIRST_KNOWN = `
  select to_json(epoch_ms(min(since))) from (
    select since from evidence.skill_sightings where agent = $agent and path = $path and ${text('state')} = 'active'
    union all select started_at from finding.runs
    where agent = $agent and loaded and skill = $name and ${text('activation.mode')} not in ('user', 'preload'))`;

const USERS = `select distinct session_id from finding.runs where agent = $agent and ${among('skill', '$names')}`;

// Calls are most of a session's events, and few can be the skill's steps.
const EVENTS = `
  where agent = $agent and ${among('session_id', '$sessions')} and case
    when starts_with(type, 'tool.') then regexp_matches(fact::varchar, $calls, 'i')
    when type = 'skills.offered' then contains(fact, to_json($name::varchar))
    else type in ('turn.started', 'turn.ended', 'thread.started') end`;

const anyOf = (words: readonly string[]): string => words.map((word) => word.replace(/[^\p{L}\p{N}]/gu, '.')).join('|');

function turnsOf(
  events: readonly Event[],
  runs: readonly RunRow[],
  names: readonly string[],
): Omit<OfferedSession, keyof SessionRow> {
  const ordered = orderEvents(events);
  const { all } = arrangeTurns(ordered, mergeCalls(ordered));
  const below = groupBy(all, rootOf);
  const startsOf = (turn: Turn): ReturnType<typeof ofType<'turn.started'>> => ofType(turn.events, 'turn.started');
  const requests = all.filter(
    (turn) => turn.thread === null && startsOf(turn).length > 0 && !startsOf(turn).some(({ fact }) => fact.automatic),
  );
  const timeOf = (turn: Turn): number => (turn.events[0] as OrderedEvent).at;
  const placeOf = (run: RunRow): number => {
    const named = requests.findIndex(({ id }) => id === run.turn_id);
    return named >= 0 ? named : requests.findLastIndex((turn) => timeOf(turn) <= run.at);
  };
  const otherRuns = runs.filter(({ skill, loaded }) => loaded && !names.includes(skill));
  const otherRunsIn = groupBy(otherRuns, placeOf);
  const turns = requests.map(
    (turn, place): UserTurn => ({
      id: turn.id || null,
      number: place + 1,
      at: timeOf(turn),
      ended: (turn.events.at(-1) as OrderedEvent).at,
      prompt_hash: firstOf(startsOf(turn), ({ fact }) => fact.prompt_hash),
      isCommand: commandOf(turn) !== undefined,
      interrupted: ofType(turn.events, 'turn.ended').some(({ fact }) => fact.status === 'interrupted'),
      calls: (below.get(turn) ?? []).flatMap(({ calls }) => calls),
      otherSkills: (otherRunsIn.get(place) ?? []).map(({ skill }) => skill),
      continuesRun: otherRuns.some(({ at, ended }) => at < timeOf(turn) && ended > timeOf(turn)),
    }),
  );
  // A list may name the skill only from some turn on, as when it is installed during the session.
  const offer = ofType(ordered, 'skills.offered')[0]?.order ?? -1;
  const first = Math.max(
    0,
    requests.findLastIndex(({ begins }) => begins <= offer),
  );
  const run = runs.find(({ skill }) => names.includes(skill));
  const last = run ? Math.max(0, placeOf(run)) : turns.length;
  const firstUse = turns[last];
  return { turns: turns.slice(first, last), firstUse: run && firstUse && { ...firstUse, mode: run.mode } };
}

export interface SessionSearch {
  index: SkillIndex;
  entry: SkillEntry;
  /** A call is loaded only if it holds one of these. */
  callWords: readonly string[];
  isExcluded(this: void, project: string): boolean;
}

/** The latest first. `total` also counts those that are too old to be loaded. */
export async function loadOfferedSessions(
  db: Reader,
  { index, entry: { row, installs, cells }, callWords, isExcluded }: SessionSearch,
): Promise<{ sessions: OfferedSession[]; total: number }> {
  const { agent, name } = row;
  const names = [name, ...cells.map(({ skill }) => skill)];
  const [known] = await jsonRows<number | null>(db, FIRST_KNOWN, { agent, name, path: row.path });
  const ranIn = await db.all<{ session_id: string }>(USERS, { agent, names: JSON.stringify(names) });
  const users = new Set(ranIn.map(({ session_id }) => session_id));
  // Only its runs show that a skill which no scan found was there.
  const until = installs.length > 0 ? Infinity : Date.parse(row.last_run_at ?? '');
  const offered = (await jsonRows<SessionRow>(db, SESSIONS, { agent, name })).filter(
    ({ session_id, project, forked_from, at, listed }) =>
      (listed === true || (known != null && (users.has(session_id) || (at >= known && at <= until)))) &&
      reaches(installs[0] ?? row, project, index.inMain) &&
      !users.has(forked_from ?? '') &&
      (project === null || !isExcluded(project)),
  );
  const latest = offered.slice(0, MAX_SESSIONS);
  const scope = { agent, sessions: JSON.stringify(latest.map(({ session_id }) => session_id)) };
  const runs = groupBy(await jsonRows<RunRow>(db, RUNS, scope), ({ session_id }) => session_id);
  const loaders = await fetchEvents(db, EVENTS, { ...scope, name, calls: anyOf(callWords) });
  const events = new Map(loaders.map((load) => load()).map((own) => [own[0]?.session_id, own]));
  const sessions = latest.map((session) => ({
    ...session,
    ...turnsOf(events.get(session.session_id) ?? [], runs.get(session.session_id) ?? [], names),
  }));
  return { sessions, total: offered.length };
}
