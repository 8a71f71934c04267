import { expect, test } from 'vitest';
import { extract } from './support.js';

const BODY = '1. Run `scripts/count.py`.\n2. Run `git fetch`.';
const declare = (declared) => extract(BODY, { declared });
const entry = (...lines) => `expectations:\n  - ${lines.join('\n    ')}\n`;
const ORDERED = `${entry('kind: resource', 'target: ./references/tone.md', 'action: read', 'before: scripts/count.py')}ignore:\n  - git fetch\n`;

test('states, orders and silences', () => {
  expect(declare(ORDERED)).toEqual({
    problems: [],
    expectations: [
      { kind: 'resource', target: 'scripts/count.py', strength: 'required', line: 1, action: 'execute' },
      {
        kind: 'resource',
        target: 'references/tone.md',
        strength: 'required',
        action: 'read',
        before: ['scripts/count.py'],
        line: 2,
        file: 'expectations.yaml',
      },
    ],
  });
});

test('an entry replaces what was extracted for its target', () => {
  const { expectations } = declare(entry('kind: command', 'target: git fetch', 'strength: prohibited'));
  expect(expectations.map(({ target, strength }) => `${strength} ${target}`)).toEqual([
    'required scripts/count.py',
    'prohibited git fetch',
  ]);
});

test('extraction can be switched off', () => {
  expect(declare('extract: false')).toEqual({ expectations: [], problems: [] });
});

test.each([
  ['a byte order mark', `\uFEFF${ORDERED}`],
  ['CRLF', ORDERED.replaceAll('\n', '\r\n')],
  ['no last line end', ORDERED.trimEnd()],
  ['trailing spaces', ORDERED.replaceAll('\n', '  \n')],
])('%s changes nothing', (_, text) => expect(declare(text)).toEqual(declare(ORDERED)));

test.each(['', '# to do\n', 'expectations:\nignore:\n'])('%j declares nothing', (text) =>
  expect(declare(text)).toEqual(extract(BODY)),
);

test.each([
  'git push --force',
  'git push origin main',
  'rm -rf',
  'npx tsc',
  'uv run pytest -x',
  './tools/ship.sh',
  'python manage.py migrate',
])('%s is a command', (target) => expect(declare(entry('kind: command', `target: ${target}`)).problems).toEqual([]));

test.each([
  [entry('kind: Command', 'target: make'), 2, 'resource, command, tool, output, verification'],
  [entry('kind: command', 'target: make', 'strength: must'), 4, 'required, conditional, prohibited'],
  [entry('kind: command', 'target: make', 'strength:'), 4, 'required, conditional, prohibited'],
  [entry('kind: command', 'target: make', 'strenght: prohibited'), 4, 'kind, target, strength'],
  [entry('kind: command'), 2, '`target` needs'],
  [entry('make'), 2, 'key: value'],
  ['# checks\nexpect: []', 2, 'extract, expectations, ignore'],
  ['extract: no', 1, 'true or false'],
  ['- kind: command', 1, 'extract, expectations, ignore'],
  ['expectations:\n  kind: command', 1, 'must be a list'],
  ['extract: true\nextract: false', 2, 'unique'],
  ['extract: true\n---\nextract: false', 2, 'multiple documents'],
  ['```yaml\nextract: false\n```', 1, 'Markdown fence'],
  ['extract:\u00a0true\nignore: make', 1, 'no-break space'],
  ['ignore:\n\t- make', 2, 'Tabs'],
  [entry('kind: output', 'target: *.md'), 3, 'quotes'],
  [entry('kind: resource', 'target: references/gone.md'), 3, 'bundled'],
  [entry('kind: command', 'target: scripts/count.py'), 3, 'is a resource'],
  [entry('kind: command', 'target: git add .'), 3, 'without values'],
  [entry('kind: command', 'target: git commit -m hunter2'), 3, 'without values'],
  [entry('kind: command', 'target: make && make test'), 3, 'one command'],
  [entry('kind: command', 'target: sudo make'), 3, 'one command'],
  [entry('kind: output', 'target: /etc/motd'), 3, 'relative to the project'],
  [entry('kind: command', 'target: make', 'action: read'), 4, 'only for the kind resource'],
  [entry('kind: command', 'target: make', 'by_script: true'), 4, 'only for the kind output'],
  [entry('kind: verification', 'target: make', 'strength: prohibited'), 4, 'required or conditional'],
  [entry('kind: output', 'target: a.md', 'strength: prohibited', 'before: git fetch'), 5, 'cannot come'],
  [entry('kind: command', 'target: make', 'before: [git pull]'), 4, 'scripts/count.py, git fetch'],
  [entry('kind: command', 'target: make', 'before: make'), 4, 'circle'],
  ['expectations:\n- {kind: tool, target: A, before: B}\n- {kind: tool, target: B, before: A}', 2, 'circle'],
  ['expectations:\n- {kind: tool, target: A}\n- {kind: tool, target: A}', 3, 'earlier entry'],
  [`${entry('kind: command', 'target: git fetch')}ignore: git fetch`, 3, 'also under'],
])('%j is an error on line %i and is set aside', (text, line, words) => {
  const { expectations, problems } = declare(text);
  expect(problems).toMatchObject([
    { severity: 'error', file: 'expectations.yaml', line, message: expect.stringContaining(words) },
  ]);
  expect(problems[0].message).not.toContain('hunter2');
  expect(expectations).toEqual(extract(BODY).expectations);
});

test('silencing what is not there is a warning', () => {
  expect(declare('ignore:\n  - git fetch\n  - git pull').problems).toMatchObject([{ severity: 'warning', line: 3 }]);
});
