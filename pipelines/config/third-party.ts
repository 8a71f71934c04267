// Imports and validates the modules that the config's `plugins` section names.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { messageOf } from '../../core/util/errors.js';
import { fields, isFields } from '../../core/util/json.js';
import { expandHome, type Host } from '../../core/plugin/host.js';
import type { Plugin, PluginKind } from '../../core/plugin/plugin.js';
import { KINDS } from './config.js';
import { expandText, isFromEnvironment } from './environment.js';
import { optionSchema } from './option-schema.js';
import type { ConfigSource } from './source.js';

const VARIABLES = z.record(z.string().regex(/^\w+$/), z.enum(['path', 'verbatim'])).optional();

/** An error that is safe to show, since its message quotes nothing of the plugin's name. */
class PluginLoadError extends Error {}

/** A package is looked for beside the config, then beside sri, and never in the current folder. */
async function packageUrl(name: string, configFile: string): Promise<string> {
  const { resolve } = await import('import-meta-resolve');
  for (const parent of [pathToFileURL(configFile).href, import.meta.url]) {
    try {
      const url = resolve(name, parent);
      if (url.startsWith('file:')) return url;
    } catch {
      // The next place may have it.
    }
  }
  throw new PluginLoadError(`no such package; install it in ${path.dirname(configFile)}, or start a path with "./"`);
}

async function moduleUrl(name: string, configFile: string, host: Host): Promise<string> {
  if (!/^[.~]/.test(name) && !path.isAbsolute(name)) return packageUrl(name, configFile);
  const file = path.resolve(path.dirname(configFile), expandHome(name, host));
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  if (!stat) throw new PluginLoadError("no such file; a relative path starts at the config's folder");
  if (stat.isDirectory()) throw new PluginLoadError('it is a folder; name the JavaScript file in it');
  return pathToFileURL(file).href;
}

function asPlugin(value: unknown): Plugin {
  if (!isFields(value))
    throw new PluginLoadError('its default export must be a plugin, a list of them, or a function that gives either');
  const lacking = [
    !KINDS.includes(value.kind as PluginKind) && `"kind" (${KINDS.join(', ')})`,
    !(typeof value.type === 'string' && /^\w[\w.-]*$/.test(value.type)) && '"type" (letters, digits, ".", "_", "-")',
    typeof value.description !== 'string' && '"description" (text)',
    !('_zod' in fields(value.config)) && '"config" (a zod 4 schema)',
    !VARIABLES.safeParse(value.variables).success && '"variables" (a map of names to "path" or "verbatim")',
    typeof value.create !== 'function' && '"create" (a function)',
  ].filter(Boolean);
  if (lacking.length > 0) throw new PluginLoadError(`it lacks a valid ${lacking.join(', ')}`);
  const plugin = value as unknown as Plugin;
  // A schema that cannot be described fails here, where the plugin's line is known.
  optionSchema(plugin);
  return plugin;
}

/** A lone file has no node_modules to import the API from, so it may export a function that takes both entry points. */
const exportOf = async (exported: unknown): Promise<unknown> =>
  typeof exported === 'function'
    ? exported(await import('../../core/index.js'), await import('../../core/agents.js'))
    : exported;

/** The built-in plugins, followed by those that the `plugins` section names. */
export async function loadPlugins(
  section: unknown,
  builtIns: readonly Plugin[],
  source: ConfigSource,
  host: Host,
): Promise<{ plugins: Plugin[]; modules: string[] }> {
  const plugins = [...builtIns];
  const modules: string[] = [];
  for (const [at, entry] of source.list(['plugins'], section, './my-plugin.js').entries()) {
    const place = ['plugins', at];
    if (typeof entry !== 'string') {
      source.report(place, 'a plugin is named by a path or a package name');
      continue;
    }
    const name = expandText(entry, place, source, host.env);
    if (name.broken) continue;
    modules.push(name.shown);
    try {
      const module = (await import(await moduleUrl(name.value, source.file, host))) as { default?: unknown };
      for (const plugin of [await exportOf(module.default)].flat().map(asPlugin)) {
        if (plugins.some(({ kind, type }) => kind === plugin.kind && type === plugin.type)) {
          throw new PluginLoadError(`the ${plugin.kind} type "${plugin.type}" is taken`);
        }
        plugins.push(plugin);
      }
    } catch (error) {
      const withheld = isFromEnvironment(name) && !(error instanceof PluginLoadError);
      const cause = withheld ? 'it threw; write its path out to see why' : messageOf(error).split('\n')[0];
      source.report(place, `cannot load the plugin "${name.shown}": ${cause}`);
    }
  }
  return { plugins, modules };
}
