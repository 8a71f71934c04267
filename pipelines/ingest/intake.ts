import { isWithin } from '../../core/util/paths.js';
import type { InstalledSkill, SkillVersion } from '../../core/model/skill.js';
import type { Adapter, Format } from '../../core/plugin/adapter.js';
import type { Checkpoint, Continuity, Feed, Intake, LineFile } from '../../core/plugin/receiver.js';
import type { Redaction } from '../../core/privacy/redaction.js';
import { redactSkill } from '../../core/privacy/skills.js';
import { recordCatalog } from '../../core/store/write/skill-catalog.js';
import { projectsOf } from '../../core/store/read/events.js';
import type { Store } from '../../core/store/store.js';
import { SourceFeed, checkpointKey, rulesOf } from '../feed.js';
import { routeOf } from '../reconstruct/pending-sessions.js';
import { type Delegated, readOnThreads } from './workers/pool.js';
import type { Route } from '../runtime/wiring.js';
import type { Writer } from '../writer.js';

export interface IntakeServices {
  store: Store;
  writer: Writer;
  clock: () => number;
  hashPrompt: (prompt: string) => string;
  /** Set on a team server: all that passes this intake is that sender's. */
  sender?: string;
}

/** A receiver's way into the store, through the adapters and redactors of its pipelines. */
export class RoutedIntake implements Intake {
  readonly adapters: readonly Adapter[];
  readonly #routes: readonly Route[];
  readonly #services: IntakeServices;
  readonly #onOpen: ((feed: Feed) => void) | undefined;

  constructor(routes: readonly Route[], services: IntakeServices, onOpen?: (feed: Feed) => void) {
    this.#onOpen = onOpen;
    this.adapters = routes.map((route) => route.adapter);
    this.#routes = routes;
    this.#services = services;
  }

  checkpoint(format: Format<unknown>, uri: string): Checkpoint | undefined {
    const stored = this.#services.writer.checkpoints.get(checkpointKey(format, this.#own(uri)));
    if (!stored) return undefined;
    const outdated = stored.held_back === true || stored.rules !== rulesOf(format, this.#redactionFor(format));
    return { cursor: stored.cursor, outdated };
  }

  open(format: Format<unknown>, uri: string, continuity: Continuity): SourceFeed {
    const feed = new SourceFeed({
      ...this.#services,
      format,
      uri: this.#own(uri),
      continuity,
      redaction: this.#redactionFor(format),
    });
    this.#onOpen?.(feed);
    return feed;
  }

  async readAside(files: readonly LineFile[], threads: number, signal: AbortSignal): Promise<LineFile[]> {
    const left: LineFile[] = [];
    const delegated: Delegated[] = [];
    for (const source of files) {
      const { file, format } = source;
      const { recipe, redaction } = this.#routes.find(({ adapter }) => adapter.formats.includes(format)) ?? {};
      if (!recipe || !redaction) {
        left.push(source);
        continue;
      }
      const stored = this.#services.writer.checkpoints.get(checkpointKey(format, this.#own(file)));
      const saved = stored?.rules === rulesOf(format, redaction) ? stored.state : undefined;
      const task = { file, format: format.name, recipe, checkpoint: this.checkpoint(format, file), saved };
      delegated.push({ source, task, open: (continuity) => this.open(format, file, continuity) });
    }
    return [...left, ...(await readOnThreads(delegated, threads, signal))];
  }

  async projects(agent: string): Promise<string[]> {
    const { store, writer } = this.#services;
    await writer.flush();
    const redaction = this.#redaction((adapter) => adapter.agent?.name === agent);
    return (await store.read((db) => projectsOf(db, agent))).filter((project) => !redaction.excludes(project));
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
    await store.write((db) => recordCatalog(db, { agent, skills, versions, now: clock() }));
  }

  /** Senders share no source, and so no checkpoint. */
  #own(uri: string): string {
    const { sender } = this.#services;
    return sender === undefined ? uri : `${uri} from ${sender}`;
  }

  /** A forgotten project's skills stay out until one of them changes, or a new session is started there. */
  async #forgottenSkills(agent: string): Promise<(skill: InstalledSkill) => boolean> {
    const { forgottenProjects } = this.#services.writer;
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
