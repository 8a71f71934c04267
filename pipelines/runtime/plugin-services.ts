// Builds the services that plugins are given.
import path from 'node:path';
import { type Host, type Logger, type Paths, stateFolder } from '../../core/plugin/host.js';
import type { Services } from '../../core/plugin/plugin.js';
import type { Config } from '../config/config.js';

const SILENT: Logger = { info: () => undefined, warn: () => undefined };

export const pathsOf = (host: Host, { file }: Config): Paths => ({
  state: stateFolder(host),
  config: path.dirname(file),
});

/** For plugins that are made in a process or thread that does not own the store. */
export const servicesWithoutStore = (host: Host, paths: Paths, log = SILENT): Services => ({
  host,
  paths,
  clock: Date.now,
  log,
  store: { read: () => Promise.reject(new Error('The store is not open here.')) },
});
