// The configured adapters, for commands that need no store. One that cannot start is named, and left out.
import { messageOf } from '../../core/util/errors.js';
import type { Adapter } from '../../core/plugin/adapter.js';
import { loadConfig } from '../config/load.js';
import { createComponent } from './components.js';
import type { OpenOptions } from './open.js';
import { pathsOf, servicesWithoutStore } from './plugin-services.js';

export async function adaptersWithoutStore({
  host,
  log,
  configFile,
}: Omit<OpenOptions, 'builtIns'>): Promise<Adapter[]> {
  const config = await loadConfig({ file: configFile, host });
  const services = servicesWithoutStore(host, pathsOf(host, config), log);
  const adapters: Adapter[] = [];
  for (const component of config.components.adapter) {
    try {
      adapters.push((await createComponent(component, services)) as Adapter);
    } catch (error) {
      log.warn(messageOf(error));
    }
  }
  return adapters;
}
