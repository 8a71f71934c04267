// Reads the `pipelines` section, and resolves its ids to components.
import { isFields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { Plugin, PluginKind } from '../../core/plugin/plugin.js';
import { type Components, DEFAULT_ENGINE, DEFAULT_EXPLAINER } from './components.js';
import type { ComponentConfig, PipelineConfig } from './config.js';
import { expandText } from './environment.js';
import type { ConfigPath, ConfigSource } from './source.js';

interface Context {
  source: ConfigSource;
  components: Components;
  host: Host;
  builtIns: readonly Plugin[];
}

const KEYS = ['receivers', 'adapters', 'redactors', 'engine', 'exporters', 'explainers'];

/** The types that a pipeline may name although the config does not declare them. */
function implicitTypes(kind: PluginKind, { components, builtIns }: Context): string[] {
  if (kind === 'adapter') return builtIns.filter((plugin) => plugin.kind === kind).map(({ type }) => type);
  return kind === 'engine' || kind === 'explainer' ? components.types(kind) : [];
}

/** Every declared adapter, and each built-in type that has no declaration. Built-in types come first. */
function allAdapters(context: Context): string[] {
  const declared = [...context.components.of('adapter').keys()];
  const builtIn = implicitTypes('adapter', context).flatMap((type) => {
    const ids = declared.filter((id) => id.split('/')[0] === type);
    return ids.length > 0 ? ids : [type];
  });
  return [...new Set([...builtIn, ...declared])];
}

async function resolve(
  kind: PluginKind,
  entry: unknown,
  place: ConfigPath,
  context: Context,
): Promise<ComponentConfig | undefined> {
  const { source, components, host } = context;
  const declared = components.of(kind);
  const choices = [...new Set([...declared.keys(), ...implicitTypes(kind, context)])];
  if (typeof entry !== 'string') {
    source.report(place, `expected the id of one ${kind}; its options go under "${kind}s" at the top level`, choices);
    return undefined;
  }
  const { value: id, shown, broken } = expandText(entry, place, source, host.env);
  if (broken) return undefined;
  if (!choices.includes(id)) source.report(place, `the ${kind} "${shown}" is not declared under "${kind}s"`, choices);
  else if (!declared.has(id)) await components.declare(kind, id, {});
  return declared.get(id);
}

async function readPipeline(
  name: string,
  value: unknown,
  defaultAdapters: string[],
  context: Context,
): Promise<PipelineConfig | undefined> {
  const { source, components } = context;
  const place = ['pipelines', name];
  const pipeline = source.map(place, value, 'receivers: [sessions]');
  if (value != null && !isFields(value)) return undefined;
  source.allowKeys(place, pipeline, 'pipeline key', KEYS);

  const listed = async (kind: PluginKind, unlessGiven?: string[]): Promise<ComponentConfig[]> => {
    const key = `${kind}s`;
    const ids = [...components.of(kind).keys()];
    // An `adapters` with no value could mean all or none.
    if (kind === 'receiver' ? pipeline[key] == null : kind === 'adapter' && pipeline[key] === null) {
      source.reportKey([...place, key], `the pipeline ${name} needs a list of "${key}"`, ids);
    }
    const found: ComponentConfig[] = [];
    const entries = pipeline[key] === undefined ? unlessGiven : pipeline[key];
    for (const [at, entry] of source.list([...place, key], entries, ids.join(', ')).entries()) {
      const component = await resolve(kind, entry, [...place, key, at], context);
      if (!component) continue;
      if (found.includes(component))
        source.report([...place, key, at], `the ${kind} "${String(entry)}" is listed twice`);
      found.push(component);
    }
    return found;
  };
  const receivers = await listed('receiver');
  const adapters = await listed('adapter', defaultAdapters);
  const redactors = await listed('redactor');
  const engine = await resolve('engine', pipeline.engine ?? DEFAULT_ENGINE, [...place, 'engine'], context);
  const exporters = await listed('exporter');
  const byDefault = components.types('explainer').filter((type) => type === DEFAULT_EXPLAINER);
  const explainers = await listed('explainer', byDefault);
  return engine && { name, receivers, adapters, redactors, engine, exporters, explainers };
}

export async function readPipelines(section: unknown, context: Context): Promise<PipelineConfig[]> {
  const entries = Object.entries(context.source.map(['pipelines'], section, 'main: { receivers: [sessions] }'));
  if (entries.length === 0 && (section == null || isFields(section))) {
    const message =
      'no pipeline is declared under "pipelines"; a config replaces the packaged one, so it needs its own';
    context.source.reportKey(['pipelines'], message);
  }
  const defaultAdapters = allAdapters(context);
  const pipelines: PipelineConfig[] = [];
  for (const [name, value] of entries) {
    const pipeline = await readPipeline(name, value, defaultAdapters, context);
    if (pipeline) pipelines.push(pipeline);
  }
  return pipelines;
}
