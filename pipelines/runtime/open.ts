// Opens the store and starts the pipelines, for a command or for the service.
import { type Host, type Logger, stateFolder } from '../../core/plugin/host.js';
import type { Plugin } from '../../core/plugin/plugin.js';
import { Store } from '../../core/store/store.js';
import { unusedComponents } from '../config/config.js';
import type { Runtime } from './runtime.js';

export interface OpenOptions {
  host: Host;
  log: Logger;
  /** The value of `--config`. */
  configFile?: string;
  builtIns?: readonly Plugin[];
  clock?: () => number;
}

/** Starts the pipelines on the store, or resolves to undefined while another process owns it. Close `runtime.store` after. */
export async function tryOpenRuntime({
  host,
  log,
  configFile,
  builtIns,
  clock,
}: OpenOptions): Promise<Runtime | undefined> {
  // DuckDB opens on its own threads, while this one loads the plugins.
  const opening = Store.tryOpen(stateFolder(host));
  const loading = Promise.all([import('../config/load.js'), import('./runtime.js')]);
  const store = await opening;
  if (!store) return undefined;
  try {
    const [{ loadConfig }, { startRuntime }] = await loading;
    const config = await loadConfig({ file: configFile, host, builtIns });
    for (const { id, plugin } of unusedComponents(config)) {
      if (plugin.kind === 'redactor')
        log.warn(`the redactor ${id} has no effect, as no pipeline in ${config.file} lists it`);
    }
    return await startRuntime({ config, store, host, log, clock });
  } catch (error) {
    await store.close();
    throw error;
  }
}
