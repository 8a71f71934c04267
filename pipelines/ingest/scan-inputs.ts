// Lists what a scan depends on, so that a command can tell without the store or the plugins that it would find nothing new.
import { unique } from '../../core/util/lists.js';
import { configVariables } from '../config/load.js';
import { ownConfig } from '../config/locate.js';
import type { Runtime } from '../runtime/runtime.js';

export interface ScanInputs {
  /** Files, and folders as receivers watch them. */
  paths: string[];
  /** The names of environment variables. */
  variables: string[];
}

type Parts = Pick<Runtime, 'config' | 'host' | 'wiring' | 'writer' | 'openIntake' | 'destinations'>;

/** Undefined where they cannot all be listed, or where a path may not be written down. */
export async function scanInputs(runtime: Parts, cwd: string): Promise<ScanInputs | undefined> {
  const { config, host, wiring, writer, openIntake, destinations } = runtime;
  // An exporter may have a retry due, a third party's plugin may read anything, and a variable may hold a secret.
  if (destinations.length > 0 || config.modules?.length || configVariables({ file: config.file, host }).length > 0)
    return undefined;
  const paths = [config.file, ownConfig(host)];
  for (const { receiver, routes } of wiring.receivers)
    paths.push(...((await receiver.watches?.(openIntake(routes), cwd)) ?? []));
  const isPrivate = (path: string): boolean =>
    writer.filter.forgottenProjects.cover(path, 0) ||
    wiring.routes.some(({ redaction }) => redaction.text(path) !== path);
  if (paths.some(isPrivate)) return undefined;
  const variables = config.plugins.flatMap((plugin) => Object.keys(plugin.variables ?? {}));
  return { paths: unique(paths), variables: unique(['SRI_CONFIG', ...variables]) };
}
