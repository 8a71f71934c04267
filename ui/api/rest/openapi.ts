// Builds the OpenAPI document from the routes and from the answers' schemas, which `npm run docs` generates.
import fs from 'node:fs';
import { z } from 'zod';
import type { Fields } from '../../../core/util/json.js';
import { packageFile, packageVersion } from '../../../core/util/package-files.js';
import type { RestRoute } from './route.js';

const JSON_TYPE = 'application/json';
const ANSWERS_FILE = 'docs/api-answers.json';

type Schema = z.core.JSONSchema.JSONSchema;

interface AnswerSchemas {
  answers: Record<string, Schema>;
  components: Fields;
}

const mapValues = <From, To>(of: Record<string, From>, change: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(of).map(([name, value]) => [name, change(value)]));

function operationOf(route: RestRoute, answer: Schema | undefined): Fields {
  const { $schema, ...asked } = z.toJSONSchema(route.request, { io: 'input' });
  const parameters = Object.entries(asked.properties ?? {}).map(([name, schema]) => ({
    name,
    in: route.path.split('/').includes(`:${name}`) ? 'path' : 'query',
    required: asked.required?.includes(name) ?? false,
    description: (schema as Schema).description,
    schema,
  }));
  const content = (route.media ?? [JSON_TYPE]).map((type) => [
    type,
    { schema: type === JSON_TYPE ? answer : { type: 'string' } },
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
      default: {
        description: 'An error',
        content: { [JSON_TYPE]: { schema: { $ref: '#/components/schemas/Error' } } },
      },
    },
  };
}

export function openApiDocument(routes: readonly RestRoute[]): Fields {
  const { answers, components } = JSON.parse(fs.readFileSync(packageFile(ANSWERS_FILE), 'utf8')) as AnswerSchemas;
  const paths = routes.map((route) => [
    route.path.replace(/:(\w+)/g, '{$1}'),
    { [route.method]: operationOf(route, answers[route.name]) },
  ]);
  return {
    openapi: '3.1.0',
    info: { title: 'Skill Runtime Intelligence', version: packageVersion() },
    paths: Object.fromEntries(paths),
    components,
  };
}
