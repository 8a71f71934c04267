// What all plugins share: the declaration, the kinds, and the services that `create` is given.
import type { z } from 'zod';
import type { Reader } from '../store/db/connection.js';
import type { Adapter } from './adapter.js';
import type { Engine } from './engine.js';
import type { Explainer } from './explainer.js';
import type { Exporter, Forwarder } from './exporter.js';
import type { Host, Logger, Paths } from './host.js';
import type { Receiver } from './receiver.js';
import type { Redactor } from './redactor.js';

export interface Components {
  receiver: Receiver;
  adapter: Adapter;
  redactor: Redactor;
  engine: Engine;
  exporter: Exporter | Forwarder;
  explainer: Explainer;
}

export type PluginKind = keyof Components;

export interface Services {
  host: Host;
  paths: Paths;
  clock: () => number;
  log: Logger;
  /**
   * For reading, one SELECT at a time. Evidence is written only through a receiver's intake, so that nothing can
   * bypass the redactors. Explainers have no access to the store.
   */
  store: { read<Result>(work: (db: Reader) => Promise<Result>): Promise<Result> };
}

export interface Plugin<Kind extends PluginKind = PluginKind, Schema extends z.ZodType = z.ZodType> {
  kind: Kind;
  /** The first part of a component's id in the config: `type` or `type/name`. */
  type: string;
  description: string;
  /** Use `z.strictObject`, `.describe()` each option, and mark credentials with `.meta({ secret: true })`. */
  config: Schema;
  /**
   * The environment variables that locate an agent's files. `sri start --at-login` copies them into the login unit, so
   * never list a secret. A `path` is made absolute first.
   */
  variables?: Readonly<Record<string, 'path' | 'verbatim'>>;
  create(config: z.output<Schema>, services: Services): Components[Kind] | Promise<Components[Kind]>;
}

/**
 * Declares a plugin, with its config typed from its schema.
 *
 * @example
 * export default definePlugin({
 *   kind: 'redactor',
 *   type: 'customers',
 *   description: 'Hides customer numbers.',
 *   config: z.strictObject({}),
 *   create: () => ({ redact: (text) => text.replace(/C\d{6}/g, '[customer]') }),
 * });
 */
export const definePlugin = <Kind extends PluginKind, Schema extends z.ZodType>(
  plugin: Plugin<Kind, Schema>,
): Plugin<Kind, Schema> => plugin;
