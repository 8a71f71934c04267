// A dry run: checks a skill's stored runs against an expectations file, in memory. It writes nothing.
import { chosenVersion } from '../../../core/analysis/authoring/skill-lines.js';
import { type SkillRequest, skillReport } from '../../../core/analysis/skill-report.js';
import { type Trial, changedRuns, entryTrials } from '../../../core/analysis/authoring/trial.js';
import { applyStated } from '../../../core/expectations/stated/fit.js';
import { type StatedText, compileText } from '../../../core/expectations/stated/read-file.js';
import { type Event, type SessionKey, sessionKey } from '../../../core/model/event.js';
import { stableId } from '../../../core/model/ids.js';
import { withDefaults } from '../../../core/model/run-defaults.js';
import type { Run } from '../../../core/model/run.js';
import type { SkillVersion } from '../../../core/model/skill.js';
import type { StatedFile } from '../../../core/model/stated-file.js';
import type { Reader } from '../../../core/store/db/connection.js';
import { fetchSessions } from '../../../core/store/read/events.js';
import { type RunFilter, listRuns } from '../../../core/store/read/runs.js';
import { versionsOf } from '../../../core/store/write/skill-catalog.js';
import { loadStatedFiles } from '../../../core/store/write/stated-files.js';
import { groupBy, unique } from '../../../core/util/lists.js';
import { loadSkillContexts } from '../../reconstruct/pending-sessions.js';
import type { Runtime } from '../../runtime/runtime.js';
import { type Route, routeOf } from '../../runtime/wiring.js';
import { knownAgents } from '../known-agents.js';

const SESSIONS_AT_ONCE = 20;

export interface TrialRequest extends Partial<Pick<StatedText, 'errors'>> {
  filter: RunFilter & { skill: string };
  /** The file's path, or what to call it. */
  file: string;
  text: string;
}

/** The version that a file for this skill is written for, without any expectations file. */
export async function mainVersionOf(
  db: Reader,
  request: SkillRequest,
  runtime: Runtime,
): Promise<{ version: SkillVersion; skill: string; path: string | null }> {
  const report = await skillReport(db, request, await knownAgents(runtime));
  const { digest, path } = chosenVersion(report);
  const [latest] = await listRuns(db, { skill: request.name, limit: 1 });
  return {
    version: (await versionsOf(db, [digest])).get(digest) as SkillVersion,
    skill: report.installs[0]?.name ?? latest?.skill ?? request.name,
    path: report.versions.find((each) => each.digest === digest)?.current ? path : null,
  };
}

/** The file takes the place of all that the skill has now. Other skills keep theirs. */
async function rejudged(db: Reader, routes: readonly Route[], runs: readonly Run[], file: StatedFile): Promise<Run[]> {
  const sessions = [...groupBy(runs, sessionKey).values()]
    .map(([first]): SessionKey => ({ agent: (first as Run).agent, session_id: (first as Run).session_id }))
    .filter(({ agent }) => routeOf(agent, routes));
  const contextOf = await loadSkillContexts(db, routes, sessions);
  const names = unique(runs.map(({ skill }) => skill));
  const others = (await loadStatedFiles(db, null)).filter(({ skill }) => !names.includes(skill));
  const stated = [...others, ...names.map((skill) => ({ ...file, skill }))];
  const found = new Map<string, Run>();
  for (let at = 0; at < sessions.length; at += SESSIONS_AT_ONCE) {
    for (const load of await fetchSessions(db, sessions.slice(at, at + SESSIONS_AT_ONCE))) {
      const events = load();
      const session = events[0] as Event;
      const { sender: _, ...known } = contextOf(session);
      const { engine } = routeOf(session.agent, routes) as Route;
      for (const run of engine.reconstruct({ ...known, events, skills: { ...known.skills, stated } }).runs)
        found.set(run.id, withDefaults(run));
    }
  }
  return runs.flatMap(({ id }) => found.get(id) ?? []);
}

export async function tryExpectations(db: Reader, request: TrialRequest, runtime: Runtime): Promise<Trial> {
  const { filter, file: path, text, errors = [] } = request;
  const { version, skill } = await mainVersionOf(db, { name: filter.skill, agent: filter.agent }, runtime);
  // A file that is in use keeps its entries tied to the lines that they were written for.
  const previous = (await loadStatedFiles(db, null)).find(({ file_id }) => file_id === stableId(path));
  const compiled = await compileText({ text, errors }, version, previous);
  const ids = { file_id: '', folder_id: '', digest: '' };
  const file: StatedFile = { ...compiled, ...ids, path, scope: 'user', skill, folder: null, changed_at: 0 };
  const { problems } = applyStated(version, [file]);
  const stored = (await listRuns(db, filter)).filter(({ loaded }) => loaded);
  const trial = { skill, version: version.digest, runs: stored.length, problems };
  if (problems.some(({ severity }) => severity === 'error')) return { ...trial, entries: [], changed: [] };
  const tried = await rejudged(db, runtime.wiring.routes, stored, file);
  return { ...trial, entries: entryTrials(file.entries, path, tried), changed: changedRuns(stored, tried) };
}
