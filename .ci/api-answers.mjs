// Generates the schemas of the REST API's answers from their TypeScript types. With --check, only says if they are stale.
import fs from 'node:fs';
import path from 'node:path';
import { buildGenerator, programFromConfig } from 'typescript-json-schema';
import { ADHERENCES, STAGES, VERDICTS } from '../dist/core/model/vocabulary.js';

process.chdir(path.join(import.meta.dirname, '..'));

const TYPES = ['ui/api/rest/answers.ts'];
const OUTPUT = 'docs/api-answers.json';
/** An object with exactly these keys is described as a map, since the lists may grow. */
const MAP_KEYS = [STAGES, VERDICTS, ADHERENCES, ['lifecycle', 'outcome', 'time']];
const TIME_FIELD = /^(\w+_at|at|since|start|before)$/;

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

// The library compiles with its own, older TypeScript, so type errors are left to `npm run typecheck`.
// `noExtraProps` makes it merge intersections into one object.
const program = programFromConfig('tsconfig.json', TYPES);
const generator = buildGenerator(
  program,
  { ref: false, required: true, noExtraProps: true, ignoreErrors: true },
  TYPES,
);

// The library loses the value type of a `Record<string, T>`, and takes a property's initializer for a default.
const describeObject = generator.getClassDefinition.bind(generator);
generator.getClassDefinition = (type, schema) => {
  const values = type.getStringIndexType();
  if (!values) return describeObject(type, schema);
  return Object.assign(schema, { type: 'object', additionalProperties: generator.getTypeDefinition(values) });
};
generator.getDefinitionForProperty = (property, node) =>
  generator.getTypeDefinition(program.getTypeChecker().getTypeOfSymbolAtLocation(property, node));

/** Rebuilds a schema with `change` applied to each schema directly inside it. */
const mapInner = (schema, change) =>
  mapValues(schema, (value, keyword) => {
    if (keyword === 'properties') return mapValues(value, change);
    if (keyword === 'anyOf' || keyword === 'allOf') return value.map((each) => change(each));
    return keyword === 'items' || keyword === 'additionalProperties' ? change(value) : value;
  });

/** Drops comments, opens objects to future fields, and marks times and maps. */
function normalize({ description, additionalProperties, ...given }, field = '') {
  // The one recursive type is `Json`, which allows any value.
  if (JSON.stringify([given.$ref, given.anyOf?.map((each) => each.items?.$ref)]).includes('.Json"')) return {};
  const schema = mapInner(additionalProperties ? { ...given, additionalProperties } : given, normalize);
  if (TIME_FIELD.test(field) && schema.type?.includes('string')) schema.format = 'date-time';
  // The compiler's order of a union depends on unrelated code.
  schema.anyOf?.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  const { properties = {}, ...rest } = schema;
  const keys = Object.keys(properties).toSorted();
  if (!MAP_KEYS.some((list) => list.length === keys.length && list.every((key) => key in properties))) return schema;
  return { ...rest, propertyNames: { enum: keys }, additionalProperties: properties[keys[0]] };
}

const schemasOf = (type) => mapValues(generator.getSchemaForSymbol(type).properties, (schema) => normalize(schema));
const components = schemasOf('RestComponents');
const names = new Map(Object.entries(components).map(([name, schema]) => [JSON.stringify(schema), name]));

function withReferences(schema) {
  const name = names.get(JSON.stringify(schema));
  return name ? { $ref: `#/components/schemas/${name}` } : mapInner(schema, withReferences);
}

const document = {
  answers: mapValues(schemasOf('RestAnswers'), withReferences),
  components: { schemas: mapValues(components, (schema) => mapInner(schema, withReferences)) },
};
const content = `${JSON.stringify(document, null, 2)}\n`;

if (!process.argv.includes('--check')) fs.writeFileSync(OUTPUT, content);
else if (fs.readFileSync(OUTPUT, 'utf8') !== content) {
  console.error(`${OUTPUT} is stale. Run \`npm run docs\`.`);
  process.exitCode = 1;
}
