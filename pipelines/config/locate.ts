// Finds the config file in use, and the packaged config and presets.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { UserError } from '../../core/util/errors.js';
import { expandHome, type Host, stateFolder } from '../../core/plugin/host.js';
import { packageFile } from '../../core/util/package-files.js';

export const CONFIG_NAME = 'sri.config.yaml';

export const ownConfig = (host: Host): string => path.join(stateFolder(host), CONFIG_NAME);

export const presetNames = (): string[] =>
  fs.readdirSync(packageFile('pipelines')).flatMap((name) => /^(.+)\.yaml$/.exec(name)?.[1] ?? []);

export function presetFile(name: string): string {
  if (presetNames().includes(name)) return packageFile(`pipelines/${name}.yaml`);
  throw new UserError(`There is no preset "${name}".`, `Choose from: ${presetNames().join(', ')}.`);
}

/** The packaged config or a preset, to be copied. The copy lies elsewhere, so its pointer to the schema is made absolute. */
export const defaultConfig = (file = packageFile(CONFIG_NAME)): string =>
  fs.readFileSync(file, 'utf8').replace(/(?<=\$schema=)\S+/, (schema) => new URL(schema, pathToFileURL(file)).href);

/** Unlike `existsSync`, true for a broken link: falling back to the defaults would drop the user's redactors. */
function isPresent(file: string): boolean {
  try {
    return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return true;
  }
}

/** Never the current folder's file: a config can load code, and a cloned repository must not. */
export function locateConfig({ file, host }: { file?: string; host: Host }): string {
  const named = file || host.env.SRI_CONFIG;
  if (named) return path.resolve(expandHome(named, host));
  return isPresent(ownConfig(host)) ? ownConfig(host) : packageFile(CONFIG_NAME);
}

/** Config files that are not in use, although the user may think so. */
export function overlookedConfigs(used: string, host: Host, cwd: string): string[] {
  const candidates = [path.join(cwd, CONFIG_NAME), ownConfig(host).replace(/yaml$/, 'yml')];
  return candidates.filter((file) => file !== used && file !== packageFile(CONFIG_NAME) && fs.existsSync(file));
}
