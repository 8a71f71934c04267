// Joins traces to sessions. Each trace is a source of its own, read once, by whichever of the two files is seen last.
import fs from 'node:fs';
import path from 'node:path';
import {
  type Host,
  type SessionFolder,
  causeOf,
  codeOf,
  isUpToDate,
  parseLine,
  stampOf,
  UnreadableFile,
  wholeFile,
} from '../../../core/agents.js';
import { type Fields, type Intake, fields, integer, list, text } from '../../../core/index.js';
import { SKILL_TOOL } from './tools.js';
import { heddleTrace as format } from './trace.js';
import { type Workspace, registryFile, workspacesIn } from './workspaces.js';

/** A session names its trace within moments. One that is unnamed for this long has no session, or has lost it. */
const ORPHAN_MS = 10 * 60_000;
const TRACE = /^trace-(\d+).*\.json$/;
/** Early versions wrote no revision. */
const REVISION = /^(.+?)(?:\.(\d+))?\.json$/;

/** Undefined for a file that is gone. */
function readJson(file: string): unknown {
  let bytes: Buffer;
  try {
    bytes = wholeFile(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw new UnreadableFile(causeOf(error));
  }
  const value = parseLine(bytes);
  if (value === undefined) throw new UnreadableFile('it is not valid JSON: damaged, or still being written');
  return value;
}

/** Ignores errors, for a file whose errors are reported when that file itself is read. */
function quietly<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const statOf = (file: string): fs.Stats | undefined => quietly(() => fs.statSync(file));

/** The recorded path is absolute, and goes stale when a workspace is moved. */
const traceOf = (turn: unknown): string => path.win32.basename(text(fields(turn).traceFile) ?? '');

/** Reads one workspace during one scan. */
class WorkspaceReader {
  readonly sessions: string;
  readonly traces: string;
  readonly #workspace: Workspace;
  readonly #clock: () => number;
  readonly #owners = new Map<string, string>();
  readonly #parsed = new Set<string>();
  #listing: { file: string; id: string; revision: number }[] | undefined;
  #newest: Set<string> | undefined;
  #catalog: Fields[] | undefined;

  constructor(workspace: Workspace, clock: () => number) {
    this.sessions = path.join(workspace.state, 'chat-sessions');
    this.traces = path.join(workspace.state, 'traces');
    this.#workspace = workspace;
    this.#clock = clock;
  }

  /** The highest revision first. */
  get #revisions(): { file: string; id: string; revision: number }[] {
    this.#listing ??= (quietly(() => fs.readdirSync(this.sessions)) ?? [])
      .flatMap((name) => {
        const [, id, revision = 0] = REVISION.exec(name) ?? [];
        return id ? [{ file: path.join(this.sessions, name), id, revision: Number(revision) }] : [];
      })
      .sort((a, b) => b.revision - a.revision);
    return this.#listing;
  }

  isNewest(file: string): boolean {
    this.#newest ??= new Set(new Map(this.#revisions.toReversed().map((each) => [each.id, each.file])).values());
    return this.#newest.has(file);
  }

  async readSession(file: string, intake: Intake): Promise<void> {
    const stat = statOf(file);
    if (!stat || isUpToDate(intake.checkpoint(format, file), stat)) return;
    const session = this.#parse(file);
    const turns = list(session.turns);
    for (const trace of turns.map(traceOf).filter((name) => TRACE.test(name))) {
      await this.readTrace(path.join(this.traces, trace), intake).catch((error: unknown) => {
        if (!(error instanceof UnreadableFile)) throw error;
      });
    }
    const catalog = `${this.sessions}.catalog.json`;
    this.#catalog ??= list(fields(quietly(() => readJson(catalog))).sessions).map(fields);
    const entry = this.#catalog.find(({ id }) => id === session.id) ?? {};
    // The catalog, which has the tokens, is written after the session.
    if ((integer(entry.revision) ?? Infinity) < Number(REVISION.exec(file)?.[2] ?? 0)) return;
    const { usage, goal } = fields(fields(entry.context).request);
    const feed = intake.open(format, file, 'reread');
    const trace = traceOf(turns.at(-1));
    if (usage && trace && !session.lease && goal === fields(turns.at(-1)).prompt) {
      const record = { session_id: session.id, project: this.#workspace.root, trace: path.parse(trace).name };
      const arrival = { position: 0, time: stat.mtimeMs, time_source: 'file' } as const;
      feed.push({ ...record, usage, model: entry.model, created_at: entry.createdAt }, arrival);
    }
    await feed.advance({ stamp: stampOf(stat) });
  }

  async readTrace(file: string, intake: Intake): Promise<void> {
    const stat = statOf(file);
    if (!stat || isUpToDate(intake.checkpoint(format, file), stat)) return;
    const events = readJson(file);
    if (events === undefined) return;
    if (!Array.isArray(events)) throw new UnreadableFile('it is not a list of events');
    const { name: trace, base } = path.parse(file);
    const owner = this.#ownerOf(base, stat);
    if (owner === undefined && this.#clock() - stat.mtimeMs < ORPHAN_MS) return;
    const feed = intake.open(format, file, 'reread');
    if (owner !== undefined || events.some((event) => fields(fields(event).call).tool === SKILL_TOOL)) {
      const turn = { session_id: owner ?? trace, trace, project: this.#workspace.root };
      for (const [position, event] of events.entries())
        feed.push({ ...turn, event }, { position, time: stat.mtimeMs, time_source: 'file' });
    }
    await feed.advance({ stamp: stampOf(stat) });
  }

  #parse(file: string): Fields {
    this.#parsed.add(file);
    const session = fields(readJson(file));
    const id = text(session.id);
    for (const trace of list(session.turns).map(traceOf))
      if (id && !this.#owners.has(trace)) this.#owners.set(trace, id);
    return session;
  }

  /** A turn may be named by an old revision alone. None from well before the trace can name it. */
  #ownerOf(trace: string, stat: fs.Stats): string | undefined {
    const earliest = Math.min(Number(TRACE.exec(trace)?.[1]), stat.mtimeMs) - ORPHAN_MS;
    for (const { file } of this.#revisions) {
      if (this.#owners.has(trace)) break;
      if (!this.#parsed.has(file) && (statOf(file)?.mtimeMs ?? 0) >= earliest) quietly(() => this.#parse(file));
    }
    return this.#owners.get(trace);
  }
}

export function heddleSessionFolders(host: Host, clock: () => number): SessionFolder[] {
  const registry = registryFile(host);
  const content = quietly(() => fields(readJson(registry)));
  const common = { format, flat: true };
  const home: SessionFolder = {
    ...common,
    path: path.dirname(registry),
    // The registry holds no session. The file is read only to report damage.
    includes: (file) => content === undefined && file === registry,
    read: async (file) => void readJson(file),
  };
  const inWorkspace = (reader: WorkspaceReader): SessionFolder[] => [
    {
      ...common,
      path: reader.sessions,
      includes: (file) => reader.isNewest(file),
      read: (file, intake) => reader.readSession(file, intake),
    },
    {
      ...common,
      path: reader.traces,
      includes: (file) => TRACE.test(path.basename(file)),
      read: (file, intake) => reader.readTrace(file, intake),
    },
  ];
  return [home, ...workspacesIn(content ?? {}).flatMap((each) => inWorkspace(new WorkspaceReader(each, clock)))];
}
