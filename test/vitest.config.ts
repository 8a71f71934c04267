import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const common = { root, setupFiles: ['test/support/scratch-home.ts'] };
// Many tests wait for a child process or a timer.
const quick = {
  ...common,
  maxWorkers: Math.min(8, availableParallelism() + 1),
  testTimeout: 60_000,
  hookTimeout: 60_000,
};

/** The folder `e2e` is not entered: it holds the installed agents, and CI may be installing them meanwhile. */
const testsIn = (folder): string[] =>
  fs.readdirSync(path.join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return name === 'test/e2e' ? [] : testsIn(name);
    return name.endsWith('.test.ts') ? [name] : [];
  });

const files = testsIn('test');

/** Such a file gets a process of its own. The others share theirs, and so load and warm the product only once. */
const altersItsProcess = (file) =>
  /\bvi\.(mock|spyOn|stub|useFake)|process\.chdir/.test(fs.readFileSync(path.join(root, file), 'utf8'));

export default defineConfig({
  root,
  test: {
    projects: [
      { test: { ...quick, name: 'unit', include: files.filter((file) => !altersItsProcess(file)), isolate: false } },
      { test: { ...quick, name: 'isolated', include: files.filter(altersItsProcess) } },
      {
        test: {
          ...common,
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          exclude: ['**/node_modules/**'],
          fileParallelism: false,
          testTimeout: 240_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
