// Shows the config with its defaults filled in and its secrets masked, for `sri config show`.
import { type Fields, isFields } from '../../core/util/json.js';
import { type ComponentConfig, type Config, KINDS } from './config.js';
import { outlineOf } from './graph.js';
import { type Shape, shapeOf } from './option-schema.js';

const MASK = '***';

/** Services take keys in the query as often as before the host, under any name. */
const maskUrl = (text: string): string =>
  text.includes('://') ? text.replace(/(?<=:\/\/).*(?=@)/s, MASK).replace(/(?<=[?&][^=&?]+=)[^&]+/g, MASK) : text;

function masked(value: unknown, shape: Shape, hidden: boolean): unknown {
  const secret = hidden || shape.secret;
  if (Array.isArray(value)) return value.map((item, at) => masked(item, shape.at(at), secret));
  if (isFields(value)) {
    const defaults = Object.fromEntries(shape.keys.map((key) => [key, shape.at(key).all('default')[0]]));
    const entries = Object.entries({ ...defaults, ...value }).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, masked(item, shape.at(key), secret)]));
  }
  if (typeof value === 'string' && /^<env:\w+>$/.test(value)) return value;
  if (secret) return MASK;
  return typeof value === 'string' ? maskUrl(value) : value;
}

/** Starts from what was written, since a plugin's schema may have moved or rewritten a secret in the validated options. */
export function effectiveConfig(config: Config): Fields {
  const section = (components: ComponentConfig[]): Fields =>
    Object.fromEntries(
      components.map(({ id, plugin, written }) => [id, masked(written ?? {}, shapeOf(plugin), false)]),
    );
  const pipelines = config.pipelines.map(outlineOf).map(({ name, ...components }) => [name, components]);
  return {
    version: 1,
    ...(config.retention_days === undefined ? {} : { retention_days: config.retention_days }),
    plugins: config.modules ?? [],
    ...Object.fromEntries(KINDS.map((kind) => [`${kind}s`, section(config.components[kind])])),
    pipelines: Object.fromEntries(pipelines),
  };
}
