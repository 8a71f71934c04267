// Gathers what the sessions since a skill's present version show about it.
import { type ListedDescription, shownPart } from '../../facts/listed-description.js';
import type { FactOf } from '../../model/facts.js';
import type { ActivationMode } from '../../model/vocabulary.js';
import { type Reader, jsonRows } from '../../store/db/connection.js';
import { list, text, typed } from '../../store/view-columns.js';
import { versionsOf } from '../../store/write/skill-catalog.js';
import { type Install, type RunCell, reaches } from '../skill-copies.js';
import type { SkillEntry, SkillIndex, SkillRow } from '../skills.js';

type Offer = FactOf<'skills.offered'>;
type Offered = Offer['skills'][number];

/** The list of skills in the latest session that shortened this skill's entry. */
export interface ShortenedListing {
  skills: number;
  /** Its size. Null where the channel does not show it. */
  characters: number | null;
  without_description: string[];
  cut: string[];
}

interface Attempt extends Pick<RunCell, 'skill' | 'skill_path' | 'project' | 'version' | 'loaded'> {
  session_id: string;
  at: number;
  mode: ActivationMode;
  failure: string | null;
}

export interface Evidence {
  skill: SkillRow | undefined;
  /** The keys of its frontmatter. */
  keys: string[];
  /** When the present version began, if that leaves out any session. */
  since: number | null;
  /** Sessions in the skill's reach, and those of them that show which skills were offered. */
  sessions: number;
  listing: number;
  /** Sessions that offered it, and those of them that gave no description or a cut one. */
  offered: number;
  bare: number;
  cut: number;
  /** Sessions that described it in full, and in which it was not asked for. */
  passedOver: number;
  shortened: ShortenedListing | null;
  /** Oldest first. */
  attempts: Attempt[];
  /** What came before `since`. */
  earlier: { offered: number; loads: number };
}

interface SessionRow {
  session_id: string;
  project: string | null;
  at: number;
  ended: number;
  lists: boolean;
  offered: boolean | null;
  bare: boolean | null;
  entries: Offered[] | null;
}

const ENTRIES = JSON.stringify([{ name: 'varchar', cut: 'boolean', description: 'json' }]);

const SESSIONS = `
  with listed as (
    select session_id, list(entry) as entries from (
      select session_id, unnest(list_filter(from_json(fact -> 'skills', '${ENTRIES}'), lambda listed: listed.name = $name)) as entry
      from normalized.events where type = 'skills.offered' and agent = $agent and contains(fact, to_json($name::varchar)))
    group by all)
  select to_json(row) from (
    select session_id, project, epoch_ms(${typed('started_at', 'timestamp')}) as "at",
      epoch_ms(${typed('ended_at', 'timestamp')}) as ended, ${text('skills_offered')} is not null as lists,
      list_contains(${list('skills_offered')}, $name) as offered,
      list_contains(${list('skills_undescribed')}, $name) as bare, entries
    from finding.sessions left join listed using (session_id) where agent = $agent) as row
  order by "at"`;

const ATTEMPTS = `
  select to_json(row) from (
    select session_id, skill, skill_path, project, version, loaded, epoch_ms(started_at) as "at",
      ${text('activation.mode')} as mode, finding_message as failure
    from finding.runs where agent = $1 and list_contains(from_json($2, '["varchar"]'), skill)) as row
  order by "at"`;

const placeOf = (run: Attempt | RunCell): string =>
  JSON.stringify([run.skill, run.skill_path, run.project, run.version]);

async function attemptsOf(db: Reader, agent: string, cells: readonly RunCell[]): Promise<Attempt[]> {
  const places = new Set(cells.map(placeOf));
  const names = JSON.stringify([...new Set(cells.map(({ skill }) => skill))]);
  return (await jsonRows<Attempt>(db, ATTEMPTS, [agent, names])).filter((each) => places.has(placeOf(each)));
}

/** When the folder took its present text and state, and whether a scan saw it otherwise before that. */
async function lastChange(db: Reader, install: Install): Promise<{ at: number; witnessed: boolean }> {
  const history = await jsonRows<{ at: number; digest: string | null; state: string }>(
    db,
    `select to_json({"at": epoch_ms(since), digest: ${text('digest')}, state: ${text('state')}})
     from evidence.skill_sightings where agent = $1 and path = $2 and ($3::varchar is null or ${text('project')} = $3)
     order by since`,
    [install.agent, install.path, install.per_project ? install.project : null],
  );
  const other = history.findLastIndex(({ digest, state }) => digest !== install.version || state !== install.state);
  return { at: history[other + 1]?.at ?? 0, witnessed: other >= 0 };
}

const partOf = (listed: ListedDescription | undefined, description: string | null | undefined): string | undefined =>
  listed && description ? shownPart(listed, description) : undefined;

const isCut = (entry: Offered, description: string | null | undefined): boolean =>
  entry.cut === true || partOf(entry.description, description) === 'start';

/**
 * A checkout or a copy renews a file's time without changing it. So where no scan saw the change, older sessions count
 * back to the last that shows another description or ran another text.
 */
function unwitnessedStart(row: SkillRow, written: number, sessions: SessionRow[], attempts: Attempt[]): number {
  const differs = (entry: Offered): boolean => (partOf(entry.description, row.description) ?? 'whole') !== 'whole';
  const others = [
    ...sessions.filter(({ entries }) => entries?.some(differs)),
    ...attempts.filter(({ loaded, version }) => loaded && version !== null && version !== row.version),
  ];
  return others.reduce((start, { at }) => (at < written ? Math.max(start, at + 1) : start), 0);
}

async function shortenedListing(
  db: Reader,
  index: SkillIndex,
  agent: string,
  { session_id, project }: SessionRow,
): Promise<ShortenedListing | null> {
  // A session may add short lists later, of the skills that it finds on the way.
  const [offer] = await jsonRows<Offer>(
    db,
    `select fact from normalized.events where type = 'skills.offered' and agent = $1 and session_id = $2
     order by json_array_length(fact, '$.skills') desc, occurred_at desc limit 1`,
    [agent, session_id],
  );
  if (!offer) return null;
  const near = index.installs.filter(
    (each) => each.agent === agent && each.state === 'active' && reaches(each, project, index.inMain),
  );
  const descriptions = new Map(near.map(({ name, description }) => [name, description]));
  const names = (keep: (entry: Offered) => unknown): string[] => offer.skills.filter(keep).map(({ name }) => name);
  return {
    skills: offer.skills.length,
    characters: offer.characters ?? null,
    without_description: names((entry) => entry.undescribed),
    cut: names((entry) => isCut(entry, descriptions.get(entry.name))),
  };
}

/** `entry` is undefined when the agent has no skill of that name. */
export async function gatherEvidence(
  db: Reader,
  index: SkillIndex,
  { agent, name }: { agent: string; name: string },
  entry: SkillEntry | undefined,
): Promise<Evidence> {
  const [skill, install] = [entry?.row, entry?.installs[0]];
  const inReach = (await jsonRows<SessionRow>(db, SESSIONS, { agent, name })).filter(
    ({ project }) => !install || reaches(install, project, index.inMain),
  );
  const cells = entry?.cells ?? index.cells.filter((cell) => cell.agent === agent && cell.skill === name);
  const everAsked = await attemptsOf(db, agent, cells);
  const change = install ? await lastChange(db, install) : { at: 0, witnessed: true };
  const since = skill && !change.witnessed ? unwitnessedStart(skill, change.at, inReach, everAsked) : change.at;

  const attempts = everAsked.filter(({ at }) => at >= since);
  const asked = new Set(attempts.map(({ session_id }) => session_id));
  const offered = inReach.filter((each) => each.offered && each.at >= since);
  const bare = offered.filter((each) => each.bare);
  const cut = offered.filter((each) => !each.bare && each.entries?.some((one) => isCut(one, skill?.description)));
  const short = new Set([...bare, ...cut]);
  const latestShort = offered.findLast((each) => short.has(each));
  const earlier = {
    offered: inReach.filter((each) => each.offered).length - offered.length,
    loads: everAsked.filter(({ at, loaded }) => loaded && at < since).length,
  };
  const digest = install?.version;
  return {
    skill,
    keys: (digest && (await versionsOf(db, [digest])).get(digest)?.keys) || [],
    since: earlier.offered + everAsked.length - attempts.length > 0 ? since : null,
    // A session that does not list the skill says nothing of it, unless the files were already there.
    sessions: inReach.filter(({ at, ended, lists }) => (lists ? at : ended) >= change.at).length,
    listing: inReach.filter(({ at, lists }) => lists && at >= change.at).length,
    offered: offered.length,
    bare: bare.length,
    cut: cut.length,
    passedOver: offered.filter((each) => !short.has(each) && !asked.has(each.session_id)).length,
    shortened: latestShort ? await shortenedListing(db, index, agent, latestShort) : null,
    attempts,
    earlier,
  };
}
