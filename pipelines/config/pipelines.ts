import { isFields } from '../../core/util/json.js';
import type { Host } from '../../core/plugin/host.js';
import type { PluginKind } from '../../core/plugin/plugin.js';
import { type Components, DEFAULT_ENGINE, DEFAULT_EXPLAINER } from './components.js';
import type { ComponentConfig, PipelineConfig } from './config.js';
import { expandText } from './environment.js';
import type { Place, Source } from './source.js';

interface Context {
  source: Source;
  components: Components;
  host: Host;
}

const KEYS = ['receivers', 'adapters', 'redactors', 'engine', 'exporters', 'explainers'];
const REQUIRED = ['receivers', 'adapters'];

async function resolve(
  kind: PluginKind,
  entry: unknown,
  place: Place,
  { source, components, host }: Context,
): Promise<ComponentConfig | undefined> {
  const declared = components.of(kind);
  const implicit = kind === 'engine' || kind === 'explainer' ? components.types(kind) : [];
  const choices = [...new Set([...declared.keys(), ...implicit])];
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

async function readPipeline(name: string, value: unknown, context: Context): Promise<PipelineConfig | undefined> {
  const { source, components } = context;
  const place = ['pipelines', name];
  const pipeline = source.map(place, value, 'receivers: [sessions]');
  if (value != null && !isFields(value)) return undefined;
  source.allowKeys(place, pipeline, 'pipeline key', KEYS);

  const listed = async (kind: PluginKind, unlessGiven?: string[]): Promise<ComponentConfig[]> => {
    const key = `${kind}s`;
    const ids = [...components.of(kind).keys()];
    if (REQUIRED.includes(key) && pipeline[key] == null) {
      source.reportKey([...place, key], `the pipeline ${name} needs a list of "${key}"`, ids);
    }
    const found: ComponentConfig[] = [];
    for (const [at, entry] of source
      .list([...place, key], key in pipeline ? pipeline[key] : unlessGiven, ids.join(', '))
      .entries()) {
      const component = await resolve(kind, entry, [...place, key, at], context);
      if (!component) continue;
      if (found.includes(component))
        source.report([...place, key, at], `the ${kind} "${String(entry)}" is listed twice`);
      found.push(component);
    }
    return found;
  };
  const receivers = await listed('receiver');
  const adapters = await listed('adapter');
  const redactors = await listed('redactor');
  const engine = await resolve('engine', pipeline.engine ?? DEFAULT_ENGINE, [...place, 'engine'], context);
  const exporters = await listed('exporter');
  const byDefault = components.types('explainer').filter((type) => type === DEFAULT_EXPLAINER);
  const explainers = await listed('explainer', byDefault);
  return engine && { name, receivers, adapters, redactors, engine, exporters, explainers };
}

export async function readPipelines(section: unknown, context: Context): Promise<PipelineConfig[]> {
  const entries = Object.entries(context.source.map(['pipelines'], section, 'main: { receivers: [], adapters: [] }'));
  if (entries.length === 0 && (section == null || isFields(section))) {
    const message =
      'no pipeline is declared under "pipelines"; a config replaces the packaged one, so it needs its own';
    context.source.reportKey(['pipelines'], message);
  }
  const pipelines: PipelineConfig[] = [];
  for (const [name, value] of entries) {
    const pipeline = await readPipeline(name, value, context);
    if (pipeline) pipelines.push(pipeline);
  }
  return pipelines;
}
