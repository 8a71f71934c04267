// `node test/support/schema-page.mjs` writes docs/reference/sql-schema.md from the built store. Run `npm run format` after.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const section = ({ name, meaning, columns }) => [
  `## ${name}`,
  '',
  `${meaning}.`,
  '',
  '| Column | Type | Meaning |',
  '|---|---|---|',
  ...columns.map((column) => `| \`${column.name}\` | \`${column.type}\` | ${column.meaning} |`),
  '',
];

export const schemaPage = (views) =>
  [
    '# SQL schema',
    '',
    'The views that [`sri sql`](sql.md) reads. A column keeps its name, type and meaning; a release may add others.',
    '`sri sql --schema` prints the same from your store, and `node test/support/schema-page.mjs` writes this page.',
    '',
    ...views.flatMap(section),
  ].join('\n');

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const built = (name) => import(new URL(`../../dist/core/store/${name}.js`, import.meta.url).href);
  const [{ Store }, { describeViews }] = await Promise.all([built('store'), built('read/describe-views')]);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'sri-schema-'));
  const store = await Store.tryOpen(folder);
  fs.writeFileSync(
    new URL('../../docs/reference/sql-schema.md', import.meta.url),
    schemaPage(await store.read(describeViews)),
  );
  await store.close();
  fs.rmSync(folder, { recursive: true });
}
