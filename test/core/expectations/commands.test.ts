import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommand } from '../../../core/shell/parse-command.js';
import { matchesCommand } from '../../../core/shell/shape.js';
import { extract, fence, targets } from './support.js';

const inStep = (line) => `## Step 1\n${fence(line)}`;

test.each([
  ['git -C app push -u origin main', 'git push'],
  ['gh pr merge 12 --squash', 'gh pr merge'],
  ['npm run docs:build -- --watch', 'npm run docs:build'],
  ['CI=1 timeout 60 cargo test --all', 'cargo test'],
  ['npx -y @acme/lint@2 check src', 'npx @acme/lint check'],
  ['uv run pytest -q', 'uv run pytest'],
  ['python3 -m pytest tests', 'python3 -m pytest'],
  ['python manage.py migrate', 'python manage.py migrate'],
  ['./tools/ship.sh eu', './tools/ship.sh'],
  ['acme deploy blue', 'acme deploy'],
  ['SHA=$(git stash create)', 'git stash create'],
  ['git fetch \\\n  --prune | head -3', 'git fetch'],
  ['cd app && make site', 'make site'],
])('%s is required as %s, which matches it in a run', (line, target) => {
  expect(targets(inStep(line))).toEqual([target]);
  expect(parseCommand(line, '/work').some((step) => matchesCommand(target, step))).toBe(true);
});

test.each([
  'ls -la',
  'mkdir -p out',
  'grep -r TODO .',
  'npm install',
  'brew tap a/b',
  'node --version',
  'gh auth login',
  'GET /v1/pages',
  '<test command>',
])('%s obliges nothing', (line) => expect(targets(inStep(line))).toEqual([]));

test('in a transcript only the lines with a prompt are commands', () => {
  expect(targets(inStep('$ git fetch\nnothing to fetch'))).toEqual(['git fetch']);
});

test('each command has its own line', () => {
  expect(extract(inStep('git add <files>\n\ngit commit')).expectations.map(({ line }) => line)).toEqual([4, 6]);
});

test('no value reaches a target', () => {
  const forms = [
    'acme V',
    'acme deploy V',
    'acme --token V',
    'acme --key=V',
    'git push V',
    'git commit -m V',
    'KEY=V make',
    'mysql -pV',
    'npm install V',
    'docker run V',
  ];
  fc.assert(
    fc.property(fc.constantFrom(...forms), fc.stringMatching(/^zq[a-z0-9]{6,12}$/), (form, value) => {
      const line = form.replace('V', value);
      for (const body of [inStep(line), `Never run \`${line}\`.`])
        expect(JSON.stringify(extract(body))).not.toContain(value);
    }),
    { seed: 1 },
  );
});
