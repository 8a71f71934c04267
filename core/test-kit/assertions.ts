// The assertions and the scratch environment that all contract tests share.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../util/errors.js';
import type { Components, Plugin, PluginKind, Services } from '../plugin/plugin.js';

const TIMEOUT_MS = 10_000;

export interface TrialOptions {
  /** The plugin's options, as they would stand in the config. */
  config?: unknown;
}

export function must(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

/** A copy of the value as it would come back from the store. */
export const stored = <Value>(value: Value): Value => (JSON.parse(JSON.stringify({ value })) as { value: Value }).value;

export const same = (a: unknown, b: unknown): boolean => isDeepStrictEqual(stored(a), stored(b));

export const rejects = async (work: () => Promise<unknown>): Promise<boolean> => {
  try {
    await work();
    return false;
  } catch {
    return true;
  }
};

export function inTime<Result>(work: Promise<Result> | Result, what: string): Promise<Result> {
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} did not end within ${TIMEOUT_MS / 1000} s`)), TIMEOUT_MS);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** One plugin under test, in a scratch home with an empty environment. */
export class Trial<Kind extends PluginKind> {
  readonly home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sri-')));
  readonly services: Services = {
    host: { home: this.home, env: {} },
    paths: { state: path.join(this.home, '.skill-runtime'), config: this.home },
    clock: Date.now,
    log: { info: () => undefined, warn: () => undefined },
    store: { read: (work) => work({ all: () => Promise.resolve([]) }) },
  };
  readonly #plugin: Plugin<Kind>;
  readonly #config: unknown;
  readonly #broken: string[] = [];

  private constructor(plugin: Plugin<Kind>, config: unknown) {
    this.#plugin = plugin;
    this.#config = config ?? {};
  }

  static async run<Kind extends PluginKind>(
    plugin: Plugin<Kind>,
    { config }: TrialOptions,
    check: (trial: Trial<Kind>) => Promise<void>,
  ): Promise<void> {
    const trial = new Trial(plugin, config);
    await trial.that('starts', () => check(trial));
    fs.rmSync(trial.home, { recursive: true, force: true });
    if (trial.#broken.length > 0)
      throw new Error([`The ${plugin.kind} ${plugin.type} breaks its contract:`, ...trial.#broken].join('\n'));
  }

  /** A new instance, as after a restart. */
  async create(): Promise<Components[Kind]> {
    return this.#plugin.create(await this.#plugin.config.parseAsync(this.#config), this.services);
  }

  /** Tests one obligation. If it is broken, the others are still tested. */
  async that(obligation: string, test: () => unknown): Promise<void> {
    try {
      await test();
    } catch (error) {
      this.#broken.push(`- ${obligation}: ${messageOf(error)}`);
    }
  }
}
