// What a receiver is given: it opens feeds, through the adapters and redactors of its pipelines, and records skills.
import { existsSync, statSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { isWithin } from '../../core/util/paths.js';
import type { InstalledSkill, SkillVersion } from '../../core/model/skill.js';
import type { StatedFile } from '../../core/model/stated-file.js';
import type { Adapter, Format } from '../../core/plugin/adapter.js';
import type { Agent } from '../../core/plugin/agent.js';
import type { LoadedFolder, Checkpoint, Continuity, Feed, Intake, LineFile } from '../../core/plugin/receiver.js';
import type { Redaction } from '../../core/privacy/redaction.js';
import { redactSkill } from '../../core/privacy/skills.js';
import type { Reader } from '../../core/store/db/connection.js';
import { recordCatalog, recordStatedFiles } from '../../core/store/write/skill-catalog.js';
import { projectsOf } from '../../core/store/read/events.js';
import { loadedFoldersOf } from '../../core/store/read/loaded-folders.js';
import type { Store } from '../../core/store/store.js';
import type { PipelineMetrics } from '../runtime/metrics.js';
import { type Route, routeOf } from '../runtime/wiring.js';
import type { BatchWriter } from './batch-writer.js';
import { SourceFeed } from './feed.js';
import { type ResumePoint, checkpointKey, resumePointOf, rulesOf, stateToResume } from './resume-point.js';
import type { ScannedSource } from './scan-report.js';
import { SourceWriter } from './source-writer.js';
import { type Delegated, WorkerPool } from './workers/pool.js';

export interface IntakeServices {
  store: Store;
  writer: BatchWriter;
  metrics: PipelineMetrics;
  clock: () => number;
  hashPrompt: (prompt: string) => string;
}

export interface IntakeOptions {
  /** Set on a team server: all that passes this intake is that sender's. */
  sender?: string;
  onOpen?: (source: ScannedSource) => void;
  /** Questions are answered from what is stored already. Waiting for a reading that goes on would cut its batches short. */
  allowStale?: boolean;
}

export type OpenIntake = (routes: readonly Route[], options?: IntakeOptions) => Intake;

export class RoutedIntake implements Intake {
  readonly adapters: readonly Adapter[];
  readonly #routes: readonly Route[];
  readonly #services: IntakeServices;
  readonly #options: IntakeOptions;

  constructor(services: IntakeServices, routes: readonly Route[], options: IntakeOptions = {}) {
    this.adapters = routes.map((route) => route.adapter);
    this.#routes = routes;
    this.#services = services;
    this.#options = options;
  }

  checkpoint(format: Format<unknown>, uri: string): Checkpoint | undefined {
    return this.#resumePoint(format, uri).checkpoint;
  }

  open(format: Format<unknown>, uri: string, continuity: Continuity): Feed {
    const saved = stateToResume(this.#resumePoint(format, uri), continuity);
    const writer = this.#writerOf(format, uri, continuity, saved !== undefined);
    const [redaction, { hashPrompt }] = [this.#redactionFor(format), this.#services];
    const feed = new SourceFeed({ format, uri: writer.uri, redaction, hashPrompt, saved }, writer);
    this.#options.onOpen?.(feed);
    return feed;
  }

  async readAside(
    files: readonly LineFile[] | AsyncIterable<readonly LineFile[]>,
    threads: number,
    signal: AbortSignal,
  ): Promise<LineFile[]> {
    const left: LineFile[] = [];
    // A worker keeps the redactors that it began with. Its checkpoints must name those, or a newer pattern would be
    // taken as applied.
    const routes = this.#routes.map((route) => ({ ...route }));
    const fixed = new RoutedIntake(this.#services, routes, this.#options);
    const configs = routes.flatMap(({ workerConfig }) => workerConfig ?? []);
    const pool = new WorkerPool(configs.length > 0 ? threads : 0, configs, signal);
    try {
      for await (const some of Symbol.asyncIterator in files ? files : [files]) pool.add(fixed.#delegate(some, left));
    } finally {
      for (const file of await pool.finish()) left.push(file);
    }
    return left;
  }

  /** Adds to `left` the files that no worker can read. */
  #delegate(files: readonly LineFile[], left: LineFile[]): Delegated[] {
    const delegated: Delegated[] = [];
    for (const source of files) {
      const { file, format } = source;
      const adapter = this.#routes.find((route) => route.adapter.formats.includes(format))?.workerConfig?.adapter.id;
      const open: Delegated['open'] = ({ continuity, resumed }) => {
        const writer = this.#writerOf(format, file, continuity, resumed);
        this.#options.onOpen?.(writer);
        return writer;
      };
      const task = adapter && { file, format: format.name, adapter, resumePoint: this.#resumePoint(format, file) };
      if (task) delegated.push({ source, task, open });
      else left.push(source);
    }
    return delegated;
  }

  async projects(agent: string): Promise<string[]> {
    const redaction = this.#redaction((adapter) => adapter.agent?.name === agent);
    return (await this.#read((db) => projectsOf(db, agent))).filter((project) => !redaction.excludes(project));
  }

  async loadedFolders(agent: Agent): Promise<LoadedFolder[]> {
    const redaction = this.#redaction((adapter) => adapter.agent === agent);
    const own = (await agent.sessionFolders()).map(({ path }) => path);
    const allowed: LoadedFolder[] = [];
    for (const loaded of await this.#read((db) => loadedFoldersOf(db, agent, own))) {
      const real = await realpath(loaded.dir).catch(() => undefined);
      if (real && ![loaded.dir, real].some((each) => redaction.excludes(each))) allowed.push(loaded);
    }
    return allowed;
  }

  async catalog(
    agent: string,
    found: readonly InstalledSkill[],
    foundVersions: readonly SkillVersion[],
  ): Promise<void> {
    const { store, clock } = this.#services;
    const redaction = this.#redaction((adapter) => adapter.agent?.name === agent);
    const isForgotten = await this.#forgottenSkills(agent);
    const allowed = found
      .filter((skill) => !isForgotten(skill))
      .filter(
        ({ path, real_path, project, per_project }) =>
          ![path, real_path, ...(per_project && project ? [project] : [])].some((each) => redaction.excludes(each)),
      );
    const digests = new Set(allowed.map((skill) => skill.digest));
    const leftOut = found.map(({ path }) => path).filter((path) => redaction.excludes(path));
    const skills = allowed.map((skill) => redactSkill(skill, redaction, leftOut));
    const versions = redaction.all(structuredClone(foundVersions.filter((version) => digests.has(version.digest))));
    const searched = this.adapters.find((each) => each.agent?.name === agent)?.agent?.skills?.profiles ?? [];
    const isElsewhere = ({ profile, path }: InstalledSkill): boolean =>
      profile !== undefined && !searched.includes(profile) && existsSync(path);
    await store.write((db) => recordCatalog(db, { agent, skills, versions, isElsewhere, now: clock() }));
  }

  async statedFiles(agent: string, files: readonly StatedFile[]): Promise<void> {
    const redaction = this.#redaction((adapter) => adapter.agent?.name === agent);
    const isForgotten = await this.#forgottenSkills(agent);
    const allowed = files.filter(
      ({ path, folder }) =>
        !redaction.excludes(path) &&
        !(folder !== null && redaction.excludes(folder)) &&
        !isForgotten({ project: folder, changed_at: statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0 }),
    );
    if (allowed.length > 0)
      await this.#services.store.write((db) => recordStatedFiles(db, agent, redaction.all(structuredClone(allowed))));
  }

  async #read<Result>(work: (db: Reader) => Promise<Result>): Promise<Result> {
    if (!this.#options.allowStale) await this.#services.writer.flush();
    return this.#services.store.read(work);
  }

  #resumePoint(format: Format<unknown>, uri: string): ResumePoint {
    const stored = this.#services.writer.checkpoint(checkpointKey(format, this.#own(uri)));
    return resumePointOf(stored, rulesOf(format, this.#redactionFor(format)));
  }

  #writerOf(format: Format<unknown>, uri: string, continuity: Continuity, resumed: boolean): SourceWriter {
    const origin = { format, redaction: this.#redactionFor(format), sender: this.#options.sender };
    const { writer, metrics } = this.#services;
    return new SourceWriter({ ...origin, uri: this.#own(uri), continuity, resumed }, writer, metrics);
  }

  /** Senders share no source, and so no checkpoint. */
  #own(uri: string): string {
    const { sender } = this.#options;
    return sender === undefined ? uri : `${uri} from ${sender}`;
  }

  /** A forgotten project's skills stay out until one of them changes, or a new session is started there. */
  async #forgottenSkills(agent: string): Promise<(skill: Pick<InstalledSkill, 'project' | 'changed_at'>) => boolean> {
    const { forgottenProjects } = this.#services.writer.filter;
    const inUse = forgottenProjects.isEmpty ? [] : await this.projects(agent);
    return ({ project, changed_at }) =>
      project !== null &&
      forgottenProjects.cover(project, changed_at) &&
      !inUse.some((each) => isWithin(each, project));
  }

  #redactionFor(format: Format<unknown>): Redaction {
    const own = this.#routes.find(({ adapter }) => adapter.formats.some(({ name }) => name === format.name));
    // What sri itself observes of an agent's run is redacted as that agent's records are.
    return own?.redaction ?? this.#redaction((adapter) => adapter === routeOf(format.agent, this.#routes)?.adapter);
  }

  #redaction(test: (adapter: Adapter) => boolean): Redaction {
    const route = this.#routes.find(({ adapter }) => test(adapter));
    if (!route) throw new Error("A receiver may only use its own pipelines' adapters.");
    return route.redaction;
  }
}
