// Loads the config. Every command that needs plugins or pipelines starts here.
import { type Fields, isFields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { Plugin } from '../../core/plugin/plugin.js';
import { BUILT_INS } from '../../plugins/builtins.js';
import { Components } from './components.js';
import { type Config, KINDS } from './config.js';
import { expandText, typed, variablesOf } from './environment.js';
import { locateConfig } from './locate.js';
import { readPipelines } from './pipelines.js';
import { ConfigSource } from './source.js';
import { loadPlugins } from './third-party.js';

export interface LoadOptions {
  /** The value of `--config`. */
  file?: string;
  host: Host;
  builtIns?: readonly Plugin[];
  /** Leaves out, before they are checked, the parts that the caller does not run. */
  narrow?: (sections: Fields) => Fields;
}

const SECTIONS = ['version', 'plugins', ...KINDS.map((kind) => `${kind}s`), 'pipelines', 'retention_days'];

function readSections(source: ConfigSource): Fields {
  const sections = source.map([], source.value, 'version: 1');
  if (source.value != null && !isFields(source.value)) source.throwIfInvalid();
  source.allowKeys([], sections, 'section', SECTIONS);
  if (sections.version !== undefined && sections.version !== 1 && sections.version !== '1') {
    source.report(['version'], 'this release of sri does not know that config version', ['1']);
  }
  return sections;
}

function readRetention(written: unknown, source: ConfigSource, host: Host): number | undefined {
  const place = ['retention_days'];
  const text = typeof written === 'string' ? expandText(written, place, source, host.env) : undefined;
  const days = text ? typed(text.value) : written;
  if (days == null || days === '' || text?.broken) return undefined;
  if (Number.isSafeInteger(days) && Number(days) >= 1) return Number(days);
  source.report(place, 'retention_days must be a whole number from 1 up; leave it out to keep everything');
  return undefined;
}

/** Finds, reads and checks the config. Throws a `ConfigError` with every problem that it has. */
export async function loadConfig({ file, host, builtIns = BUILT_INS, narrow }: LoadOptions): Promise<Config> {
  const source = new ConfigSource(locateConfig({ file, host }));
  const written = readSections(source);
  const sections = narrow?.(written) ?? written;
  const { plugins, modules } = await loadPlugins(sections.plugins, builtIns, source, host);
  const components = new Components(plugins, source, host);
  for (const kind of KINDS) await components.declareAll(kind, sections[`${kind}s`]);
  const pipelines = await readPipelines(sections.pipelines, { source, components, host, builtIns });
  const retention_days = readRetention(sections.retention_days, source, host);
  source.throwIfInvalid();
  const byKind = Object.fromEntries(KINDS.map((kind) => [kind, components.valid(kind)])) as Config['components'];
  return { file: source.file, plugins, modules, retention_days, components: byKind, pipelines };
}

/** The plugins alone, even if components or pipelines are wrong: the user needs their options to fix those. */
export async function availablePlugins({ file, host, builtIns = BUILT_INS }: LoadOptions): Promise<Plugin[]> {
  const source = new ConfigSource(locateConfig({ file, host }));
  const { plugins } = await loadPlugins(isFields(source.value) ? source.value.plugins : [], builtIns, source, host);
  source.throwIfInvalid();
  return plugins;
}

/** The names of the environment variables that the config depends on. No plugin is loaded. */
export const configVariables = ({ file, host }: LoadOptions): string[] =>
  variablesOf(new ConfigSource(locateConfig({ file, host })).value, host.env);
