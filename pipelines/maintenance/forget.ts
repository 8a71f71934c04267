// Runs `sri forget`: removes a project or a session, and keeps it from coming back.
import fs from 'node:fs';
import { checkoutsOnDisk } from '../../core/files/git.js';
import { NotFound, UserError, causeOf } from '../../core/util/errors.js';
import { unique } from '../../core/util/lists.js';
import { baseName, isAbsolute, isWithin, resolvePath } from '../../core/util/paths.js';
import type { Erasure } from '../../core/plugin/exporter.js';
import { configuredPath } from '../../core/plugin/host.js';
import type { Services } from '../../core/plugin/plugin.js';
import { ForgottenProjects, forgottenProjectKey } from '../../core/privacy/forgotten.js';
import type { Reader } from '../../core/store/db/connection.js';
import {
  type Counts,
  type Selection,
  countOf,
  forgetSelection,
  loadForgottenProjects,
  markProjects,
  selectInProjects,
  sessionsNaming,
  storedProjects,
  storedSessions,
} from '../../core/store/maintenance/forget.js';
import { knownCheckouts } from '../../core/store/write/checkouts.js';
import { type ParquetOptions, parquetExporter } from '../../plugins/exporters/parquet/index.js';
import { knownLakes } from '../../plugins/exporters/parquet/known-lakes.js';
import type { Destination } from '../export/destination.js';
import type { Runtime } from '../runtime/runtime.js';
import { rewriteIfDue } from './compact.js';

type Parts = Services & Pick<Runtime, 'config' | 'store' | 'wiring' | 'scheduler' | 'scanner' | 'destinations'>;

/** A shorter start of an id is too easily a slip of the hand. */
const SHORTEST_PREFIX = 8;

export interface ForgetRequest {
  /** An absolute path, which includes the folders below it, or a project folder's name. */
  project?: string;
  /** A session's id, or the start of it. */
  session?: string;
  dry_run?: boolean;
}

export interface ForgetReport extends Counts {
  /** What the request turned out to name. */
  project: string | null;
  session: string | null;
  skills: number;
  /** Sessions of other projects that name files in this one. They stay. */
  named_by: string[];
  /** The runs removed from the files of exporters that can erase, such as `parquet`. */
  exported_runs: number;
  dry_run: boolean;
}

interface Target extends Selection {
  session: string | null;
  folders: string[];
}

function theOnly(matches: readonly string[], given: string, kind: string): string | undefined {
  if (matches.length <= 1) return matches[0];
  throw new UserError(`"${given}" names several ${kind}s: ${matches.slice(0, 5).join(', ')}.`, 'Give one in full.');
}

async function sessionTarget(db: Reader, given: string): Promise<Target> {
  const all = await storedSessions(db);
  const ids = unique(all.map(({ session_id }) => session_id));
  const starting = given.length < SHORTEST_PREFIX ? [] : ids.filter((id) => id.startsWith(given));
  const session = ids.includes(given) ? given : theOnly(starting, given, 'session');
  if (session === undefined)
    throw new NotFound(`No session "${given}" is stored.`, "`sri show RUN` gives a run's session.");
  return { session, folders: [], sessions: all.filter(({ session_id }) => session_id === session), skills: [] };
}

async function projectTarget(db: Reader, given: string, { wiring }: Parts): Promise<Target> {
  const named = async (): Promise<string[]> => (await storedProjects(db)).filter((each) => baseName(each) === given);
  const folder = isAbsolute(given) ? resolvePath(given) : (theOnly(await named(), given, 'project') ?? given);
  const real = isAbsolute(folder) && fs.existsSync(folder) ? resolvePath(fs.realpathSync(folder)) : folder;
  // The store has a path as the redactors left it.
  const redacted = wiring.routes.flatMap(({ redaction }) => [redaction.text(folder), redaction.text(real)]);
  const spellings = [folder, real, ...redacted.filter(isAbsolute)];
  const isInside = (path: string): boolean => spellings.some((each) => isWithin(path, each));
  // A repository's worktrees go with it, wherever they are.
  const worktrees = [...(await knownCheckouts(db)), ...checkoutsOnDisk(real)].filter(
    ({ path, repository }) => isInside(repository) && !isInside(path),
  );
  const folders = unique([...spellings, ...worktrees.map(({ path }) => path)]);
  // All that is stored goes, whatever time it claims.
  const always = folders.map((each) => ({ key: forgottenProjectKey(each), forgotten_at: Infinity }));
  const selection = await selectInProjects(db, new ForgottenProjects(always));
  if (selection.sessions.length + selection.skills.length === 0)
    throw new NotFound(
      `Nothing of the project "${given}" is stored.`,
      '`sri sql "select distinct project from sessions"` lists them.',
    );
  return { session: null, folders, ...selection };
}

async function find(db: Reader, runtime: Parts, request: ForgetRequest): Promise<[Target, ForgetReport]> {
  const { project, session = '', dry_run = false } = request;
  const target = await (project ? projectTarget(db, project, runtime) : sessionTarget(db, session));
  const { folders, sessions, skills } = target;
  const report = {
    project: folders[0] ?? null,
    session: target.session,
    ...(await countOf(db, sessions)),
    skills: unique(skills.map(({ path }) => path)).length,
    named_by: folders.length > 0 ? await sessionsNaming(db, folders, sessions) : [],
    exported_runs: 0,
    dry_run,
  };
  return [target, report];
}

async function forgetStored(runtime: Parts, request: ForgetRequest): Promise<[Target, ForgetReport]> {
  const { store, wiring } = runtime;
  // The queue on disk is evidence too, and storing it is what empties it.
  for (const { id } of wiring.receivers) if (id.split('/')[0] === 'hooks') await runtime.scanner.scanOne(id, {});
  await runtime.scheduler.catchUp();
  await runtime.scanner.runExclusive(() => rewriteIfDue(store));
  if (request.dry_run) return store.read((db) => find(db, runtime, request));
  return runtime.scanner.runExclusive(async (refresh) => {
    const [target, report] = await store.write(async (db) => {
      const found = await find(db, runtime, request);
      const [{ folders, ...selection }] = found;
      const forgotten_at = runtime.clock();
      await markProjects(
        db,
        folders.map((folder) => ({ key: forgottenProjectKey(folder), forgotten_at })),
      );
      await forgetSelection(db, selection, folders);
      return found;
    });
    // A live session goes on sending. What slipped in before the writer learnt of the marks is removed too.
    await refresh();
    await store.write(async (db) => {
      const late = await selectInProjects(db, new ForgottenProjects(await loadForgottenProjects(db)));
      await forgetSelection(db, { sessions: [...target.sessions, ...late.sessions], skills: [] }, target.folders);
    });
    await rewriteIfDue(store);
    return [target, report];
  });
}

/** The lakes that an earlier config, or another one, has written to. */
function formerLakes(runtime: Parts): Pick<Destination, 'name' | 'erase'>[] {
  const configured = runtime.config.pipelines
    .flatMap(({ exporters }) => exporters.filter(({ plugin }) => plugin.type === parquetExporter.type))
    .map(({ options }) => configuredPath((options as ParquetOptions).path, runtime));
  return knownLakes(runtime.paths)
    .filter((lake) => !configured.includes(lake))
    .map((lake) => ({
      name: `that wrote ${lake}`,
      async erase(erasure) {
        const { LakeWriter } = await import('../../plugins/exporters/parquet/writer.js');
        return new LakeWriter(lake, undefined, runtime).erase(erasure);
      },
    }));
}

async function eraseExported(runtime: Parts, erasure: Erasure): Promise<number> {
  let runs = 0;
  for (const destination of [...runtime.destinations, ...formerLakes(runtime)]) {
    runs += await destination.erase(erasure).catch((error: unknown) => {
      const problem = `The exporter ${destination.name} could not erase its runs: ${causeOf(error)}.`;
      const again = erasure.folders[0] ? `--project ${erasure.folders[0]}` : `--session ${erasure.session_ids[0]}`;
      if (!erasure.dry_run)
        throw new UserError(problem, `The store has forgotten them. To finish, run \`sri forget ${again}\`.`);
      // A count that fails must not keep the store from forgetting.
      return 0;
    });
  }
  return runs;
}

/** An exporter may keep what the store has pruned. There a session goes by its whole id, and a project by its path. */
async function forgetOnlyExported(runtime: Parts, request: ForgetRequest, notStored: NotFound): Promise<ForgetReport> {
  const { session = null, dry_run = false } = request;
  const project = request.project && isAbsolute(request.project) ? resolvePath(request.project) : null;
  const erasure = { session_ids: session ? [session] : [], folders: project ? [project] : [], dry_run };
  const exported_runs = await eraseExported(runtime, erasure);
  if (exported_runs === 0) throw notStored;
  return { project, session, sessions: 0, runs: 0, events: 0, skills: 0, named_by: [], exported_runs, dry_run };
}

export async function forget(runtime: Parts, request: ForgetRequest): Promise<ForgetReport> {
  if (Boolean(request.project) === Boolean(request.session))
    throw new UserError('Say what to forget: either --project or --session.');
  const stored = await forgetStored(runtime, request).catch((error: unknown) =>
    error instanceof NotFound ? error : Promise.reject(error),
  );
  if (stored instanceof NotFound) return forgetOnlyExported(runtime, request, stored);
  const [{ sessions, folders }, report] = stored;
  const erasure = { session_ids: sessions.map(({ session_id }) => session_id), folders, dry_run: report.dry_run };
  return { ...report, exported_runs: await eraseExported(runtime, erasure) };
}
