// Checks the components that a config declares, and holds them for the pipelines to look up.
import { isFields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { Plugin, PluginKind } from '../../core/plugin/plugin.js';
import type { ComponentConfig } from './config.js';
import { readOptions } from './options.js';
import type { ConfigSource } from './source.js';

export const DEFAULT_ENGINE = 'lifecycle';
export const DEFAULT_EXPLAINER = 'rules';

/** The components of one config, by id. An invalid one has no value, so that naming it is not a second error. */
export class Components {
  readonly #declared = new Map<PluginKind, Map<string, ComponentConfig | undefined>>();
  readonly #plugins: readonly Plugin[];
  readonly #source: ConfigSource;
  readonly #host: Host;

  constructor(plugins: readonly Plugin[], source: ConfigSource, host: Host) {
    this.#plugins = plugins;
    this.#source = source;
    this.#host = host;
  }

  of(kind: PluginKind): Map<string, ComponentConfig | undefined> {
    const declared = this.#declared.get(kind) ?? new Map<string, ComponentConfig | undefined>();
    this.#declared.set(kind, declared);
    return declared;
  }

  valid(kind: PluginKind): ComponentConfig[] {
    return [...this.of(kind).values()].filter((component) => component !== undefined);
  }

  types(kind: PluginKind): string[] {
    return this.#plugins.filter((plugin) => plugin.kind === kind).map((plugin) => plugin.type);
  }

  async declareAll(kind: PluginKind, section: unknown): Promise<void> {
    const entries = this.#source.map([`${kind}s`], section, `${this.types(kind)[0] ?? 'type'}: {}`);
    for (const [id, value] of Object.entries(entries)) await this.declare(kind, id, value);
  }

  async declare(kind: PluginKind, id: string, value: unknown): Promise<void> {
    const place = [`${kind}s`, id];
    const [type] = id.split('/');
    const plugin = this.#plugins.find((candidate) => candidate.kind === kind && candidate.type === type);
    this.of(kind).set(id, undefined);
    if (!plugin) {
      this.#source.reportKey(place, `unknown ${kind} type "${type}"`, this.types(kind));
    } else if (!/^[^/]+(\/[\p{L}\p{M}\p{N}_.-]+)?$/u.test(id)) {
      this.#source.reportKey(place, `"${id}" must be type or type/name, with letters, digits, ".", "_" or "-"`);
    } else if (value != null && !isFields(value)) {
      this.#source.report(place, `the options of the ${kind} ${id} must be a map; "${id}: {}" takes the defaults`);
    } else {
      const declared = { id, plugin, place, value: value ?? {} };
      this.of(kind).set(id, await readOptions(declared, this.#source, this.#host.env));
    }
  }
}
