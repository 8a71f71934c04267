import { z } from 'zod';
import type { Fields } from '../../../core/util/json.js';
import { packageVersion } from '../../../core/util/package-files.js';
import type { RestRoute } from './route.js';
import { errorShape } from './shapes/common.js';

const JSON_TYPE = 'application/json';

type Schema = z.core.JSONSchema.JSONSchema;

const mapValues = <From, To>(of: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(of).map(([name, value]) => [name, change(value)]));

/** Shapes that have an `id` are gathered as components. Answers stay open, since fields may be added to them. */
function converter(components: Record<string, unknown>): (shape: z.ZodType) => Schema {
  return (shape) => {
    const text = JSON.stringify(z.toJSONSchema(shape, { io: 'input' })).replaceAll('#/$defs/', '#/components/schemas/');
    const { $schema, $defs, ...schema } = JSON.parse(text) as Schema;
    Object.assign(components, $defs);
    return schema;
  };
}

function operationOf(route: RestRoute, convert: (shape: z.ZodType) => Schema): Fields {
  const asked = convert(route.request);
  const parameters = Object.entries(asked.properties ?? {}).map(([name, schema]) => ({
    name,
    in: route.path.split('/').includes(`:${name}`) ? 'path' : 'query',
    required: asked.required?.includes(name) ?? false,
    description: (schema as Schema).description,
    schema,
  }));
  const content = (route.media ?? [JSON_TYPE]).map((type) => [
    type,
    { schema: convert(type === JSON_TYPE ? route.answer : z.string()) },
  ]);
  return {
    operationId: route.name,
    summary: route.summary,
    'x-role': route.role,
    ...(route.method === 'get'
      ? { parameters }
      : { requestBody: { required: true, content: { [JSON_TYPE]: { schema: asked } } } }),
    responses: {
      200: {
        description: route.summary,
        headers:
          route.headers && mapValues(route.headers, (description) => ({ description, schema: { type: 'string' } })),
        content: Object.fromEntries(content),
      },
      default: { description: 'An error', content: { [JSON_TYPE]: { schema: convert(errorShape) } } },
    },
  };
}

export function openApiDocument(routes: readonly RestRoute[]): Fields {
  const schemas = {};
  const convert = converter(schemas);
  const paths = routes.map((route) => [
    route.path.replace(/:(\w+)/g, '{$1}'),
    { [route.method]: operationOf(route, convert) },
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Skill Runtime Intelligence', version: packageVersion() },
    paths: Object.fromEntries(paths),
    components: { schemas },
  };
}
