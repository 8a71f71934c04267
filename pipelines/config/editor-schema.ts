// Builds the JSON Schema of the config file, for `sri config schema`.
import { type Fields, isFields, list } from '../../core/util/json.js';
import type { Plugin, PluginKind } from '../../core/plugin/plugin.js';
import { DEFAULT_ENGINE, DEFAULT_EXPLAINER } from './components.js';
import { KINDS } from './config.js';
import { optionSchema } from './option-schema.js';

const REFERENCE = { type: 'string', pattern: '\\$\\{env:' };
const SCALARS = new Set<unknown>(['string', 'number', 'integer', 'boolean']);

/** An editor sees the file before expansion, when any scalar may still be a reference. */
function allowingReferences(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(allowingReferences);
  if (!isFields(schema)) return schema;
  if (SCALARS.has(schema.type)) {
    const { description, default: fallback, ...rules } = schema;
    return { description, default: fallback, anyOf: [rules, REFERENCE] };
  }
  const entries = Object.entries(schema);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, isData(key, value) ? value : allowingReferences(value)]),
  );
}

/** A default is a value and no schema, but an option may be named "default" too. */
const isData = (key: string, value: unknown): boolean => key === 'default' && !(isFields(value) && 'type' in value);

function component(plugin: Plugin): Fields {
  const options = optionSchema(plugin);
  // With an id of its own, a schema's references still lead to its own parts.
  const id = JSON.stringify(options).includes('"$ref"') ? { $id: `urn:sri:${plugin.kind}:${plugin.type}` } : {};
  const bare = list(options.required).length === 0 ? [{ type: 'null' }] : [];
  return { description: plugin.description, anyOf: [{ ...id, ...(allowingReferences(options) as Fields) }, ...bare] };
}

const definitionName = ({ kind, type }: Plugin): string => `${kind}.${type}`;

function section(kind: PluginKind, plugins: readonly Plugin[]): Fields {
  const keyed = (key: (type: string) => string): Fields =>
    Object.fromEntries(
      plugins
        .filter((plugin) => plugin.kind === kind)
        .map((plugin) => [key(plugin.type), { $ref: `#/$defs/${definitionName(plugin)}` }]),
    );
  return {
    description: `The ${kind}s that pipelines may name, each as type or type/name.`,
    type: ['object', 'null'],
    properties: keyed((type) => type),
    patternProperties: keyed((type) => `^${type.replaceAll('.', '\\.')}/[^/]+$`),
    additionalProperties: false,
  };
}

const names = (description: string): Fields => ({
  description,
  type: ['array', 'null'],
  items: { type: 'string' },
  uniqueItems: true,
});

const PIPELINE = {
  type: 'object',
  properties: {
    receivers: names('Where records come from.'),
    adapters: names('What turns records into events. By default, all built-in adapters and all declared ones.'),
    redactors: names('What each event passes before it is stored, in order.'),
    engine: { description: 'What turns events into runs.', type: 'string', default: DEFAULT_ENGINE },
    exporters: names('Where runs are sent.'),
    explainers: { ...names('What `sri explain` asks about a run.'), default: [DEFAULT_EXPLAINER] },
  },
  required: ['receivers'],
  additionalProperties: false,
};

export const editorSchema = (plugins: readonly Plugin[]): Fields => ({
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  title: 'sri.config.yaml',
  type: 'object',
  properties: {
    version: { enum: [1, '1'] },
    retention_days: {
      description: 'A session is removed this many days after its last event. By default, everything is kept.',
      anyOf: [{ type: 'integer', minimum: 1 }, REFERENCE, { type: 'null' }],
    },
    plugins: names('Third-party plugins, each a path or a package name.'),
    ...Object.fromEntries(KINDS.map((kind) => [`${kind}s`, section(kind, plugins)])),
    pipelines: { type: 'object', minProperties: 1, additionalProperties: PIPELINE },
  },
  required: ['pipelines'],
  additionalProperties: false,
  $defs: Object.fromEntries(plugins.map((plugin) => [definitionName(plugin), component(plugin)])),
});
