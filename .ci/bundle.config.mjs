// Node takes about a millisecond to load a module, and every command needs hundreds. So they are built into a few files.
import fs from 'node:fs';
import path from 'node:path';
import { defineConfig } from 'vite';

/** What is started or imported by its path. All share one set of chunks, and so one copy of each class. */
const ENTRIES = [
  'ui/cli/main',
  'core/index',
  'core/agents',
  'core/testing',
  ...fs
    .readdirSync('pipelines', { recursive: true })
    .flatMap((file) => (file.endsWith('-main.ts') ? `pipelines/${file.slice(0, -3).replaceAll('\\', '/')}` : [])),
];

/** The libraries that most commands load. The rest stay in node_modules, and load when they are needed. */
const INLINED = [
  '@duckdb/node-api',
  /^@ts-graphviz\//,
  'acorn',
  'acorn-walk',
  'commander',
  'diff',
  'picocolors',
  'picomatch',
  'reflect-metadata',
  'smol-toml',
  'string-width',
  'tslib',
  'tsyringe',
  'unbash',
  'yaml',
  'zod',
  /^(markdown-it|entities|linkify-it|mdurl|punycode\.js|uc\.micro|mdast-util-to-string)\b/,
];

/** An entry is loaded whole, and core/index holds all of zod. The agents get a copy, from which unused exports are dropped. */
const indexForAgents = {
  name: 'index-for-agents',
  enforce: 'pre',
  resolveId: (source) =>
    source.endsWith('../../../core/index.js')
      ? { id: `${path.resolve('core/index.ts')}?copy`, moduleSideEffects: false }
      : null,
};

fs.rmSync('dist/chunks', { recursive: true, force: true });

export default defineConfig({
  logLevel: 'warn',
  plugins: [indexForAgents],
  ssr: { noExternal: INLINED, external: ['@duckdb/node-bindings'] },
  build: {
    ssr: true,
    target: 'node20',
    emptyOutDir: false,
    license: { fileName: 'chunks/licenses.md' },
    rolldownOptions: {
      input: Object.fromEntries(ENTRIES.map((name) => [name, `${name}.ts`])),
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
