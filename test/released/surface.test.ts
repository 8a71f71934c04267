// What programs may rely on. `surface.txt` only ever gains lines: `npm test -- released -u` records the new ones.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../ui/cli/program.js';
import { openApiDocument } from '../../ui/api/rest/openapi.js';
import { ROUTES } from '../../ui/api/rest/routes.js';
import { withRuntime } from '../support/in-process.js';
import { routesOf } from '../support/routes.js';
import { ROOT, Sandbox } from '../support/sandbox.js';
import { teamService } from '../support/team.js';

const RELEASED = path.join(import.meta.dirname, 'surface.txt');
const read = (file) => fs.readFileSync(path.resolve(ROOT, file), 'utf8');

/** From the text, since types are gone when it runs. */
const exportsOf = (entry) =>
  [...read(`core/${entry}.ts`).matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, names]) =>
    names.match(/\w+(?=\s*(,|$))/g).map((name) => `export ${entry} ${name}`),
  );

function commandsOf(command, parent = 'command') {
  const name = `${parent} ${command.name()}`;
  const flags = command.options.flatMap(({ long, short }) => [long ?? [], short ?? []].flat());
  return [
    name,
    ...flags.map((flag) => `${name} ${flag}`),
    ...command.commands.flatMap((each) => commandsOf(each, name)),
  ];
}

/** The names in a JSON Schema, by their path. A reference is listed where it is defined. */
function keysOf(schema, at) {
  if (typeof schema !== 'object' || schema === null) return [];
  const named = Object.entries({ ...schema.$defs, ...schema.properties });
  const unnamed = [schema.items, schema.additionalProperties, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return [
    ...named.flatMap(([name, inner]) => [`${at}.${name}`, ...keysOf(inner, `${at}.${name}`)]),
    ...unnamed.flatMap((inner) => keysOf(inner, at)),
  ];
}

/** The commands' `--json` has the same shapes. */
function apiFields() {
  const { paths, components } = JSON.parse(JSON.stringify(openApiDocument(ROUTES)));
  const operations = Object.entries<object>(paths).flatMap(([route, methods]) =>
    Object.values(methods).map((operation) => ({ route, ...operation })),
  );
  const json = (holder) => holder?.content?.['application/json']?.schema;
  return [
    ...keysOf({ $defs: components?.schemas }, 'shape '),
    ...operations.flatMap(({ route, parameters = [], requestBody, responses }) => [
      ...parameters.map(({ name }) => `request ${route} .${name}`),
      ...keysOf(json(requestBody), `request ${route} `),
      ...keysOf(json(responses[200]), `answer ${route} `),
    ]),
  ];
}

async function surface() {
  const views = await withRuntime(new Sandbox(), ({ ask }) => ask('schema', {}));
  const { app } = await teamService(new Sandbox(), { behindProxy: true });
  const lines = [
    ...['index', 'testing', 'agents'].flatMap(exportsOf),
    ...commandsOf(createProgram()),
    ...routesOf(app.router).map(({ method, path: route }) => `route ${method} ${route}`),
    ...apiFields(),
    ...keysOf(JSON.parse(read('docs/sri.schema.json')), 'config '),
    ...views.flatMap((view) => view.columns.map(({ name, type }) => `view ${view.name}.${name} ${type}`)),
  ];
  return [...new Set(lines)].sort();
}

test('no export, command, flag, route, field, config key or column has gone, and new ones are recorded', async () => {
  const present = await surface();
  const released = read(RELEASED).split('\n').filter(Boolean);
  expect(released.filter((line) => !present.includes(line))).toEqual([]);
  await expect(`${present.join('\n')}\n`).toMatchFileSnapshot(RELEASED);
});
