// Notices edits to the running service's config. Redactors and exclusions apply at once; the rest needs a restart.
import fs from 'node:fs';
import type { Services } from '../../core/plugin/plugin.js';
import { messageOf } from '../../core/util/errors.js';
import { packageFile } from '../../core/util/package-files.js';
import { SerialQueue } from '../../core/util/serial-queue.js';
import { type Config, KINDS, componentsOf } from '../config/config.js';
import { loadConfig } from '../config/load.js';
import { CONFIG_NAME, locateConfig } from '../config/locate.js';
import { Container } from '../runtime/container.js';
import type { Runtime } from '../runtime/runtime.js';
import { settingsText, wire } from '../runtime/wiring.js';

type Parts = Pick<Runtime, 'config' | 'wiring' | keyof Services>;

/** All that a config says, but for its redactors. */
const otherSettings = ({ pipelines, retention_days }: Config): string =>
  settingsText([
    retention_days,
    pipelines.map((pipeline) =>
      KINDS.filter((kind) => kind !== 'redactor').map((kind) =>
        componentsOf(pipeline, kind).map(({ id, options }) => [id, options]),
      ),
    ),
  ]);

export class ConfigWatch {
  /** Why the service does not run as its config says. */
  restartDue: string | null = null;
  readonly #parts: Parts;
  readonly #onRedactors: () => void;
  readonly #queue = new SerialQueue();
  #stamp: string;

  /** `onRedactors` is called when the routes have been given other redactors. */
  constructor(parts: Parts, onRedactors: () => void) {
    this.#parts = parts;
    this.#onRedactors = onRedactors;
    this.#stamp = this.#stampNow();
  }

  check(): Promise<void> {
    return this.#queue.run(async () => {
      const stamp = this.#stampNow();
      if (stamp === this.#stamp) return;
      this.#stamp = stamp;
      this.restartDue = await this.#reload().catch(
        (error: unknown) => `Its config has changed, and none of it is applied: ${messageOf(error)}`,
      );
      if (this.restartDue) this.#parts.log.warn(this.restartDue);
    });
  }

  /** A service that began with the packaged config takes up the user's own once there is one. */
  #file(): string {
    const { config, host } = this.#parts;
    return config.file === packageFile(CONFIG_NAME) ? locateConfig({ host }) : config.file;
  }

  #stampNow(): string {
    const file = this.#file();
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return [file, stats?.ino, stats?.size, stats?.mtimeMs].join();
  }

  async #reload(): Promise<string | null> {
    const { config, wiring, host, paths, clock, log, store } = this.#parts;
    const edited = await loadConfig({ file: this.#file(), host });
    const pipelines = edited.pipelines.map((pipeline) => ({ ...pipeline, receivers: [] }));
    const fresh = await wire(
      { ...edited, pipelines },
      new Container<Services>().add({ host, paths, clock, log, store }),
    );
    const pairs = wiring.routes.map((route) => [route, fresh.routes.find(({ id }) => id === route.id)] as const);
    const changed = pairs.filter(([route, next]) => next && next.redaction.digest !== route.redaction.digest);
    for (const [route, next = route] of changed) {
      const adapter = route.workerConfig?.adapter;
      route.redaction = next.redaction;
      route.workerConfig = adapter && next.workerConfig && { ...next.workerConfig, adapter };
    }
    if (changed.length > 0) this.#onRedactors();
    const isApplied = otherSettings(edited) === otherSettings(config) && pairs.every(([, next]) => next);
    return isApplied ? null : 'Its config has changed, and only redactors and exclusions are applied at once.';
  }
}
