// All that is said about a plugin's options is read from the JSON Schema of its zod schema.
import { z } from 'zod';
import { type Fields, fields, isFields, list, text, texts } from '../../core/util/json.js';
import type { Plugin } from '../../core/plugin/plugin.js';

export function optionSchema(plugin: Plugin): Fields {
  const { $schema, ...schema } = z.toJSONSchema(plugin.config, { io: 'input', unrepresentable: 'any' });
  return schema;
}

/** Every schema that may apply to one value, with unions and references opened. */
export class Shape {
  readonly #root: Fields;
  readonly #schemas = new Set<Fields>();

  constructor(root: Fields, schemas: readonly unknown[] = [root]) {
    this.#root = root;
    for (const schema of schemas) this.#open(schema);
  }

  #open(schema: unknown): void {
    if (!isFields(schema) || this.#schemas.has(schema)) return;
    this.#schemas.add(schema);
    for (const branch of [schema.anyOf, schema.oneOf, schema.allOf].flatMap(list)) this.#open(branch);
    const steps = text(schema.$ref)?.split('/').slice(1);
    if (steps) this.#open(steps.reduce<unknown>((at, step) => fields(at)[step], this.#root));
  }

  /** The values that a keyword has in any of the schemas. */
  all(keyword: string): unknown[] {
    return [...this.#schemas].map((schema) => schema[keyword]).filter((value) => value !== undefined);
  }

  at(step: PropertyKey): Shape {
    const inner = [...this.#schemas].map((schema) =>
      typeof step === 'number'
        ? (list(schema.prefixItems)[step] ?? schema.items)
        : (fields(schema.properties)[String(step)] ?? schema.additionalProperties),
    );
    return new Shape(this.#root, inner);
  }

  get keys(): string[] {
    return [...new Set(this.all('properties').flatMap((properties) => Object.keys(fields(properties))))];
  }

  get secret(): boolean {
    return this.all('secret').includes(true);
  }

  /** In a few words, such as "list of string". */
  typeName(depth = 0): string {
    const values = [...this.all('enum').flat(), ...this.all('const')];
    if (values.length > 0) return values.map(String).join(' | ');
    const names = texts(this.all('type').flat()).map((type) => {
      if (type === 'array') return depth > 1 ? 'list' : `list of ${this.at(0).typeName(depth + 1)}`;
      return type === 'object' ? 'map' : type;
    });
    return [...new Set(names)].join(' | ') || 'any';
  }
}

export const shapeOf = (plugin: Plugin): Shape => new Shape(optionSchema(plugin));

export interface OptionSummary {
  /** Dotted, for an option inside another. */
  name: string;
  type: string;
  required: boolean;
  secret: boolean;
  default: unknown;
  description: string;
}

const DEEPEST = 3;

export function summariseOptions(shape: Shape, above: string[] = [], hidden = shape.secret): OptionSummary[] {
  if (above.length === DEEPEST) return [];
  return shape.keys.flatMap((key) => {
    const option = shape.at(key);
    const secret = hidden || option.secret;
    const summary = {
      name: [...above, key].join('.'),
      type: option.typeName(),
      required: shape.all('required').flat().includes(key),
      secret,
      default: secret ? null : (option.all('default')[0] ?? null),
      description: text(option.all('description')[0]) ?? '',
    };
    return [summary, ...summariseOptions(option, [...above, key], secret)];
  });
}
