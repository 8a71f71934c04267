import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { factSchema, stepSchema } from '../core/model/facts.js';
import { ROOT } from './support/sandbox.js';

const pages = fs.readdirSync(path.join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
const PAGES = ['README.md', ...pages.filter((name) => name.endsWith('.md')).map((name) => path.join('docs', name))];

const withoutFences = (file: string): string => fs.readFileSync(file, 'utf8').replace(/^```.*?^```$/gms, '');

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (file: string): string[] =>
  [...withoutFences(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('every relative link in %s leads to a file, and to exactly one heading', (page) => {
  const file = path.join(ROOT, page);
  const prose = withoutFences(file).replace(/(`+).+?\1/g, '');
  const links = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [name, anchor] = link.split('#');
    const target = name ? path.resolve(path.dirname(file), name) : file;
    if (!fs.existsSync(target)) return true;
    return anchor !== undefined && anchorsOf(target).filter((each) => each === anchor).length !== 1;
  });
  expect(broken).toEqual([]);
});

test("the SQL page names every type and key of an event's payload", () => {
  const page = fs.readFileSync(path.join(ROOT, 'docs/reference/sql.md'), 'utf8');
  const facts = factSchema.options.flatMap(({ shape }) => [shape.type.value, ...Object.keys(shape)]);
  expect([...facts, ...Object.keys(stepSchema.shape)].filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
