// Lists the turns in which a skill was offered, probably wanted, and not loaded.
import type { Grade } from '../../../model/vocabulary.js';
import type { AgentTraits } from '../../../plugin/agent.js';
import type { Reader } from '../../../store/db/connection.js';
import { versionsOf } from '../../../store/write/skill-catalog.js';
import { firstOf, plural, unique } from '../../../util/lists.js';
import { reaches } from '../../skill-copies.js';
import type { SkillEntry, SkillIndex } from '../../skills.js';
import { type Resemblance, THRESHOLD, resemblances } from './resemblance.js';
import { type OfferedSession, type UserTurn, loadOfferedSessions } from './sessions.js';
import { SkillSteps } from './steps.js';

const MAX_LISTED = 10;
const MAX_REQUESTS = 2000;
const MAX_FIRED = 20;
const MAX_NAMED = 5;
const EXCERPT_LENGTH = 200;
/** After a longer pause, the user has probably begun another task. */
const RIGHT_AFTER_MS = 10 * 60_000;

export interface MissEvidence {
  basis: 'did_steps' | 'typed_next' | 'similar_request';
  grade: Grade;
  message: string;
}

/** `basis` and `grade` are those of the first evidence, and `message` tells all of it. */
export interface MissedTrigger extends MissEvidence {
  session_id: string;
  turn_id: string | null;
  /** Which of the user's requests in the session it was, from 1. */
  turn: number;
  started_at: string;
  project: string | null;
  evidence: MissEvidence[];
  /** `assumed`: the session shows no list of skills, and the skill is known to have been there. */
  offered: 'listed' | 'assumed';
  /** The turn is older than the skill's present version. */
  earlier_version: boolean;
  /** The skills that the turn loaded instead. */
  other_skills: string[];
  /** The start of the request, redacted. Only when it was asked for and could be read. */
  request?: string;
}

export interface MissedTriggers {
  /** The likeliest first, and one for each session. */
  turns: MissedTrigger[];
  /** The sessions that have such a turn, listed or not. */
  total: number;
  searched: { sessions: number; turns: number; requests_read: number };
  /** What was searched and what could not be, in words. */
  note: string;
}

export interface Prompts {
  /** Redacted texts, by their hashes. */
  texts: ReadonlyMap<string, string>;
  /** Why the others could not be read, a sentence for each cause. */
  problems: string[];
}

export interface MissSearch {
  index: SkillIndex;
  entry: SkillEntry;
  traits: AgentTraits;
  /** When the present version began. */
  since: number | null;
  showRequests: boolean;
  isExcluded(this: void, project: string): boolean;
  readPrompts(this: void, hashes: readonly string[]): Promise<Prompts>;
}

const hashesOf = (turns: readonly UserTurn[]): string[] =>
  unique(turns.flatMap(({ prompt_hash }) => prompt_hash ?? []));

const namesIn = (names: readonly string[]): string =>
  names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : '');

/** A name of one word may be any word of a request, so it counts only as `/name`, `$name` or beside "skill". */
function namesSkill(request: string, skill: string): boolean {
  const name = (skill.split(':').at(-1) ?? skill).toLowerCase();
  const words: string[] = request.toLowerCase().match(/[/$]?[\p{L}\p{N}_/-]+/gu) ?? [];
  return words.some(
    (word, at) =>
      word.replace(/^[/$]/, '') === name &&
      (word !== name || name.includes('-') || words[at - 1] === 'skill' || words[at + 1] === 'skill'),
  );
}

function typedNext(turn: UserTurn, { firstUse }: OfferedSession, skill: string, { texts }: Prompts): MissEvidence[] {
  if (firstUse?.number !== turn.number + 1 || firstUse.at - turn.ended > RIGHT_AFTER_MS) return [];
  // After another skill's work, the user is going on to the next stage.
  if (turn.continuesRun && !turn.interrupted) return [];
  if (firstUse.mode !== 'user' && !namesSkill(texts.get(firstUse.prompt_hash ?? '') ?? '', skill)) return [];
  const message = turn.interrupted
    ? "The user interrupted the turn and then typed the skill's name."
    : "The user typed the skill's name in the next turn.";
  return [{ basis: 'typed_next', grade: 'derived', message }];
}

function didSteps(steps: readonly string[] | undefined): MissEvidence[] {
  if (!steps) return [];
  const message = `The agent did the skill's steps without loading it: ${namesIn(steps)}.`;
  return [{ basis: 'did_steps', grade: 'derived', message }];
}

function similarRequest(resemblance: Resemblance | undefined): MissEvidence[] {
  if (!resemblance || resemblance.score < THRESHOLD) return [];
  const message = `The request resembles the skill's description, and shares its words: ${namesIn(resemblance.words)}.`;
  return [{ basis: 'similar_request', grade: 'inferred', message }];
}

/** By the requests' hashes. */
function scoreRequests(
  { index, entry: { row } }: MissSearch,
  sessions: readonly OfferedSession[],
  hashes: Record<'fired' | 'requests', readonly string[]>,
  { texts }: Prompts,
): Map<string | undefined, Resemblance | undefined> {
  const projects = unique(sessions.map(({ project }) => project));
  const others = index.entries
    .map((each) => each.row)
    .filter(({ agent, state }) => agent === row.agent && state === 'active')
    .filter(({ name, description }) => name !== row.name && description !== row.description)
    .filter((other) => projects.some((project) => reaches(other, project, index.inMain)));
  const read = hashes.requests.filter((hash) => texts.has(hash));
  const textsOf = (own: readonly string[]): string[] => own.flatMap((hash) => texts.get(hash) ?? []);
  const scores = resemblances({ skill: row, others, fired: textsOf(hashes.fired), requests: textsOf(read) });
  return new Map(read.map((hash, at) => [hash, scores[at]]));
}

interface Candidate {
  session: OfferedSession;
  turn: UserTurn;
  evidence: MissEvidence[];
  score: number;
}

const derivedCount = ({ evidence }: Candidate): number => evidence.filter(({ grade }) => grade === 'derived').length;

const likeliestFirst = (a: Candidate, b: Candidate): number =>
  b.evidence.length - a.evidence.length ||
  derivedCount(b) - derivedCount(a) ||
  Number(b.turn.interrupted) - Number(a.turn.interrupted) ||
  b.score - a.score;

function describeMiss({ session, turn, evidence }: Candidate, search: MissSearch, { texts }: Prompts): MissedTrigger {
  const other_skills = unique(turn.otherSkills);
  const earlier_version = turn.at < (search.since ?? 0);
  const request = search.showRequests
    ? texts
        .get(turn.prompt_hash ?? '')
        ?.replace(/\s+/g, ' ')
        .trim()
    : undefined;
  const sentences = [
    ...evidence.map(({ message }) => message),
    ...(other_skills.length > 0 ? [`The turn loaded ${namesIn(other_skills)} instead.`] : []),
    ...(earlier_version ? ['The skill has changed since.'] : []),
  ];
  return {
    session_id: session.session_id,
    turn_id: turn.id,
    turn: turn.number,
    started_at: new Date(turn.at).toISOString(),
    project: session.project,
    ...(evidence[0] as MissEvidence),
    message: sentences.join(' '),
    evidence,
    offered: session.listed ? 'listed' : 'assumed',
    earlier_version,
    other_skills,
    ...(request && { request: request.length > EXCERPT_LENGTH ? `${request.slice(0, EXCERPT_LENGTH)}…` : request }),
  };
}

function noteOn(
  sessions: readonly OfferedSession[],
  total: number,
  turns: number,
  problems: readonly string[],
): string {
  const unlisted = sessions.filter(({ listed }) => !listed).length;
  const scope = `${sessions.length < total ? `the latest ${sessions.length} of ` : ''}${plural(total, 'session')}`;
  return [
    `Searched ${plural(turns, 'turn')} without the skill, in ${scope}.`,
    ...(unlisted > 0 ? [`No list of skills is on record for ${unlisted} of them, so the offer is assumed.`] : []),
    ...problems,
  ].join(' ');
}

/** Null when no session can have offered the skill. */
export async function findMissedTriggers(db: Reader, search: MissSearch): Promise<MissedTriggers | null> {
  const { row, cells } = search.entry;
  if (row.state !== 'active' && row.state !== 'runs_only') return null;
  const digest = row.version ?? firstOf(cells, ({ version }) => version) ?? '';
  const steps = new SkillSteps(search.entry, (await versionsOf(db, [digest])).get(digest), search.traits);
  const { sessions, total } = await loadOfferedSessions(db, { ...search, callWords: steps.callWords });
  if (total === 0) return null;

  // With a typed command, the user has chosen what is to run.
  const turnsOf = (session: OfferedSession): UserTurn[] =>
    session.turns.filter((turn) => !turn.isCommand && !steps.editsSkill(turn));
  const turns = sessions.flatMap(turnsOf);
  const chosen = sessions.flatMap(({ firstUse: use }) =>
    use && !use.isCommand && use.mode !== 'user' && use.mode !== 'preload' ? use : [],
  );
  const all = hashesOf(turns);
  const hashes = { fired: hashesOf(chosen).slice(0, MAX_FIRED), requests: all.slice(0, MAX_REQUESTS) };
  const followUps = hashesOf(chosen.filter(({ number }) => number > 1));
  const prompts = await search.readPrompts(
    turns.length > 0 ? unique([...hashes.fired, ...hashes.requests, ...followUps]) : [],
  );
  const [done, scores] = [steps.doneIn(turns), scoreRequests(search, sessions, hashes, prompts)];

  const candidates = sessions.flatMap((session) =>
    turnsOf(session)
      .map((turn): Candidate => {
        const resemblance = scores.get(turn.prompt_hash);
        const evidence = [
          ...didSteps(done.get(turn)),
          ...typedNext(turn, session, row.name, prompts),
          ...similarRequest(resemblance),
        ];
        return { session, turn, evidence, score: resemblance?.score ?? 0 };
      })
      .filter(({ evidence }) => evidence.length > 0)
      .sort(likeliestFirst)
      .slice(0, 1),
  );
  const isPresent = ({ turn }: Candidate): number => Number(turn.at >= (search.since ?? 0));
  const listed = candidates.sort((a, b) => isPresent(b) - isPresent(a) || likeliestFirst(a, b)).slice(0, MAX_LISTED);
  const problems = [
    ...(all.length > MAX_REQUESTS ? [`Only the latest ${plural(MAX_REQUESTS, 'request')} were compared.`] : []),
    ...prompts.problems,
  ];
  const requests_read = turns.filter(({ prompt_hash }) => scores.has(prompt_hash)).length;
  return {
    turns: listed.map((each) => describeMiss(each, search, prompts)),
    total: candidates.length,
    searched: { sessions: sessions.length, turns: turns.length, requests_read },
    note: noteOn(sessions, total, turns.length, problems),
  };
}
