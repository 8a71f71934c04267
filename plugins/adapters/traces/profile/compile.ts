// Merges a profile with those that it extends. The extending profile's rules are tried first.
import { firstOf, unique } from '../../../../core/util/lists.js';
import {
  type Mapping,
  type Read,
  type View,
  conditionTest,
  firstReader,
  pathReader,
  sourceReader,
} from './expressions.js';
import { PROCESS_DEFAULTS } from './process-defaults.js';
import { FIELDS, type Layer, type Role, TOOL_CLASSES, type ToolClass } from './schema.js';

export interface Shape extends Mapping {
  name: string;
  /**
   * `span`: a node of a tree. `event`: a log record. `step`: one of a sequence, as in a transcript.
   * `header`: it describes the records that follow it.
   */
  is: 'span' | 'event' | 'step' | 'header';
  counted: boolean;
  fits(view: View): boolean;
}

export interface SkillRule {
  role: Role;
  by: string;
  read: Read;
}

export interface Profile {
  name: string;
  version: number;
  description: string;
  basis: string | null;
  fullExport: string | undefined;
  file: string;
  /** The profile itself, then each that it extends. */
  layers: readonly Layer[];
  otlp: boolean;
  jsonCells: boolean;
  zone: string;
  containers: ReadonlySet<string>;
  shapes: readonly Shape[];
  skills: readonly SkillRule[];
  notSkills: ReadonlySet<string>;
  /** By the tool's name in lower case. */
  tools: ReadonlyMap<string, { effect: ToolClass; arguments: readonly (readonly string[])[] }>;
  /** The keys read from a record, which distinguish a table's header from its other rows. */
  keys: readonly string[];
}

function shapeOf(name: string, layers: readonly Layer[]): Shape {
  const own = layers.flatMap((layer) => layer.records?.[name] ?? []);
  const when = firstOf(own, (shape) => shape.when);
  const fields = FIELDS.map((field) =>
    firstReader(
      layers.flatMap((layer) => [...(layer.records?.[name]?.fields?.[field] ?? []), ...(layer.fields?.[field] ?? [])]),
    ),
  );
  return {
    name,
    is: firstOf(own, (shape) => shape.is) ?? 'span',
    counted: firstOf(own, (shape) => shape.counted) ?? true,
    fits: when ? conditionTest(when) : () => false,
    attributes: own.flatMap((shape) => shape.attributes ?? []).map(pathReader),
    fields,
  };
}

const skillRulesOf = (layers: readonly Layer[]): SkillRule[] =>
  layers
    .flatMap((layer) => layer.skills ?? [])
    .flatMap(({ role, name, when, by }) => {
      return name.map((source): SkillRule => {
        const [value, applies] = [sourceReader(source), when && conditionTest(when)];
        // An attribute is the cheaper to look at, and is nearly always absent. A field may have to be parsed.
        const read: Read = source.from?.startsWith('attr.')
          ? (view) => (value(view) !== undefined && applies?.(view) !== false ? value(view) : undefined)
          : (view) => (applies?.(view) === false ? undefined : value(view));
        return {
          role,
          by: by ?? source.from?.replace(/^(attr|field|up|top)\./, '') ?? role,
          read,
        };
      });
    });

function toolsOf(layers: readonly Layer[]): Profile['tools'] {
  const entries = layers.toReversed().flatMap((layer) =>
    TOOL_CLASSES.flatMap((effect) => {
      const paths = layers.flatMap((each) => each.tools?.[effect]?.argument ?? []).map((path) => path.split('.'));
      return (layer.tools?.[effect]?.names ?? []).map(
        (name) => [name.toLowerCase(), { effect, arguments: paths }] as const,
      );
    }),
  );
  return new Map(entries);
}

function keysOf(layers: readonly Layer[]): string[] {
  const shapes = layers.flatMap((layer) => Object.values(layer.records ?? {}));
  const sources = [
    ...[...layers, ...shapes].flatMap(({ fields }) => Object.values(fields ?? {}).flat()),
    ...layers.flatMap((layer) => layer.skills ?? []).flatMap((rule) => rule.name),
  ];
  const paths = [
    ...sources.flatMap((source) => source.from ?? []),
    ...[...shapes, ...sources].flatMap(({ when }) => (when ?? []).flatMap((all) => Object.keys(all))),
    ...shapes.flatMap((shape) => shape.attributes ?? []),
  ];
  return unique(paths.filter((path) => !/^(attr|field|up|top)\./.test(path)).flatMap((path) => path.split('.')));
}

export function compile(layers: readonly [Layer, ...Layer[]], file: string): Profile {
  const [{ name, version, description, basis }] = layers;
  const withDefaults = [...layers, PROCESS_DEFAULTS];
  return {
    name,
    version,
    description: description ?? '',
    basis: basis ?? null,
    fullExport: firstOf(layers, (layer) => layer.full_export),
    file,
    layers,
    otlp: firstOf(layers, (layer) => layer.otlp) ?? false,
    jsonCells: firstOf(layers, (layer) => layer.json_cells) ?? false,
    zone: firstOf(layers, (layer) => layer.zone) ?? '+00:00',
    containers: new Set(layers.flatMap((layer) => layer.containers ?? [])),
    shapes: unique(layers.flatMap((layer) => Object.keys(layer.records ?? {}))).map((shape) =>
      shapeOf(shape, withDefaults),
    ),
    skills: skillRulesOf(layers),
    notSkills: new Set(layers.flatMap((layer) => layer.not_skills ?? [])),
    tools: toolsOf(withDefaults),
    keys: keysOf(layers),
  };
}
