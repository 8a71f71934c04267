// `sri sql`: runs a query or a recipe, or lists the views and the recipes.
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { RECIPES, findRecipe } from '../../../../core/analysis/recipes.js';
import { UserError, causeOf } from '../../../../core/util/errors.js';
import { plural } from '../../../../core/util/lists.js';
import type { ViewSchema } from '../../../../core/store/read/describe-views.js';
import type { SqlResult } from '../../../../core/store/read/user-sql.js';
import { cellText, csvText, rowObjects } from '../../../shared/sql-rows.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { table } from '../../table.js';
import { color, note, print, printJson } from '../../terminal.js';
import { outputFile } from './sql-output.js';

interface SqlOptions extends GlobalOptions {
  file?: string;
  recipe?: string;
  recipes?: string | true;
  schema?: string | true;
  csv?: boolean;
  output?: string;
  timeout?: number;
  trino?: string;
}

async function readQuery(file: string): Promise<string> {
  const name = file === '-' ? 'Standard input' : file;
  const bytes = await buffer(file === '-' ? process.stdin : fs.createReadStream(file)).catch((error: unknown) => {
    throw new UserError(`Cannot read ${name}: ${causeOf(error)}.`, 'Give --file the path of a file with one SELECT.');
  });
  const sql = new TextDecoder().decode(bytes);
  if (/[\0\ufffd]/.test(sql)) throw new UserError(`${name} is not UTF-8 text.`, 'Save it as UTF-8.');
  if (sql.trim() === '') throw new UserError(`${name} is empty.`, 'Put one SELECT in it.');
  return sql;
}

async function queryOf(query: string | undefined, { file, recipe }: SqlOptions): Promise<string> {
  if (file !== undefined) return readQuery(file);
  if (recipe !== undefined) return findRecipe(recipe).sql;
  if (query?.trim()) return query;
  throw new UserError(
    'Give a query, such as: sri sql "select skill, count(*) from runs group by all"',
    '`sri sql --schema` lists the views, and `sri sql --recipes` some ready-made queries.',
  );
}

const resultTable = ({ columns, rows }: SqlResult): string =>
  table(
    rows,
    columns.map(({ name }, at) => ({
      title: name,
      text: (row: SqlResult['rows'][number]) => cellText(row[at]),
      right: rows.some((row) => typeof row[at] === 'number'),
    })),
  );

const textResult = (names: string[], rows: string[][]): SqlResult => ({
  columns: names.map((name) => ({ name, type: 'VARCHAR' })),
  rows,
});

const printsText = (options: SqlOptions): boolean => !options.json && !options.csv && options.output === undefined;

/** Chooses where the result goes. Called before the query runs, so that a wrong flag fails early. */
function destinationOf(options: SqlOptions): { as_text?: boolean; send(result: SqlResult): Promise<void> } {
  if (options.csv && options.json) throw new UserError('Give --csv or --json, not both.');
  const file = options.output === undefined ? undefined : outputFile(options.output);
  return {
    as_text: file?.as_text,
    async send(result) {
      if (file) {
        await file.save(result);
        if (options.json) printJson({ file: options.output, rows: result.rows.length });
        else note(`Wrote ${plural(result.rows.length, 'row')} to ${options.output}.`);
      } else if (options.json) printJson(rowObjects(result));
      else if (options.csv) process.stdout.write(await csvText(result));
      else {
        print(resultTable(result));
        if (result.rows.length === 0) note('No rows.');
      }
    },
  };
}

function viewText({ name, meaning, columns }: ViewSchema): string {
  const lines = table(
    columns,
    [
      { title: 'column', text: (column) => column.name, whole: true },
      { title: 'type', text: (column) => column.type, paint: color.dim, whole: true },
      { title: 'meaning', text: (column) => column.meaning, whole: true },
    ],
    { header: false, indent: '  ' },
  );
  return `${color.bold(name)}: ${meaning}\n${lines}`;
}

async function showSchema(options: SqlOptions): Promise<void> {
  const all =
    options.trino === undefined
      ? await withBackend(options, (ask) => ask('schema', {}))
      : await (await import('./lake.js')).lakeSchema(options.trino);
  const views = all.filter(({ name }) => options.schema === true || name === options.schema?.toLowerCase());
  if (views.length === 0) {
    const names = all.map(({ name }) => name).join(', ');
    throw new UserError(`There is no view "${options.schema}".`, `The views are: ${names}.`);
  }
  if (printsText(options)) return print(views.map(viewText).join('\n\n'));
  const rows = views.flatMap((view) => view.columns.map(({ name, type, meaning }) => [view.name, name, type, meaning]));
  await destinationOf(options).send(textResult(['view', 'column', 'type', 'meaning'], rows));
}

async function showRecipes(options: SqlOptions): Promise<void> {
  const one = typeof options.recipes === 'string' ? findRecipe(options.recipes) : undefined;
  if (one && printsText(options)) return print(`-- ${one.description}`, one.sql);
  const rows = (one ? [one] : RECIPES).map(({ name, description, sql }) => [name, description, sql]);
  const names = printsText(options) ? ['name', 'description'] : ['name', 'description', 'sql'];
  await destinationOf(options).send(textResult(names, rows));
}

export async function runSql(query: string | undefined, options: SqlOptions): Promise<void> {
  const { file, recipe, recipes, schema } = options;
  if ([query, file, recipe, recipes, schema].filter((given) => given !== undefined).length > 1)
    throw new UserError('Give only one of a query, --file, --recipe, --recipes and --schema.');
  if (schema !== undefined) return showSchema(options);
  if (recipes !== undefined) return showRecipes(options);
  const destination = destinationOf(options);
  const request = {
    sql: await queryOf(query, options),
    timeout_ms: options.timeout && options.timeout * 1000,
    as_text: destination.as_text,
  };
  await destination.send(
    options.trino === undefined
      ? await withBackend(options, (ask) => ask('sql', request))
      : await (await import('./lake.js')).askLake(options.trino, request),
  );
}
