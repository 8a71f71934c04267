import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractExpectations } from '../../../core/expectations/extract.js';
import { parseMarkdown } from '../../../core/expectations/markdown/parse.js';
import { extract, fence } from './support.js';

test('plain steps are required, with the lines of the file', () => {
  const body = '1. Read `notes/tone.md`.\n2. Run `bin/count.sh`.\n3. Write it to `build/digest.md`.\n';
  const { expectations } = extractExpectations({
    body,
    firstLine: 5,
    folderName: 'digest',
    files: ['notes/tone.md', 'bin/count.sh'],
  });
  expect(expectations).toEqual([
    { kind: 'resource', target: 'notes/tone.md', strength: 'required', line: 5, action: 'read' },
    { kind: 'resource', target: 'bin/count.sh', strength: 'required', line: 6, action: 'execute' },
    { kind: 'output', target: 'build/digest.md', strength: 'required', line: 7 },
  ]);
});

test.each([
  ['Read [it](references/gone.md#top).', 'error'],
  ['Read [it][ref].\n\n[ref]: ./references/gone.md', 'error'],
  ['Read `${SKILL_DIR}/references/gone.md`.', 'warning'],
  ['Read `references/gone.md`, and `references/gone.md` again.', 'warning'],
])('a missing file is a problem: %s', (body, severity) => {
  expect(extract(body, { firstLine: 4 }).problems).toMatchObject([
    {
      severity,
      code: 'missing_file',
      file: 'SKILL.md',
      line: 3 + body.split('\n').length,
      message: expect.stringContaining('references/gone.md'),
    },
  ]);
});

test.each([
  '[a](https://example.org/a.md) [b](#top) [c](mailto:a@example.org) [d](url) [e](references/) [f](SKILL.md)',
  '[a](../other/SKILL.md) [b](references/tone%2Emd) [c](references/{name}.md) [d](/etc/a.conf)',
  'Run `scripts/deploy.sh` from the project.',
  fence('[a](gone.md)', 'markdown'),
])('no file is missed in %j', (body) => expect(extract(body).problems).toEqual([]));

test('every piece of code has its own line, whatever wraps or nests before it', () => {
  const parts = [
    'Some *text\nthat wraps* and `here`.',
    'A `wrapped\nspan`, then `here`.',
    'A [wrapped\nlink](a.md\n"title") and <b\nid="a"> then `here`.',
    'A hard  \nbreak\\\nand ![an\nimage](a.png) `here`.',
    '1. One\n   - inner `here`\n\n     > quoted\n     > `here`',
    '| a | b |\n| - | - |\n| `here` | c |\n| d | `here` |',
    'A title\n`here`\n=====',
    `${fence('make\n\nmake test')}\n## \`here\``,
  ];
  const body = `${parts.join('\n\n')}\n\n`.repeat(100);
  const linesOf = (node) => (node.value === 'here' ? node.position.start.line : (node.children ?? []).flatMap(linesOf));
  const written = body.split('\n').flatMap((line, at) => (line.includes('`here`') ? at + 1 : []));
  expect(linesOf(parseMarkdown(body))).toEqual(written);
});

test('any text gives lines inside it, one expectation for a target, and no exception', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '## ',
    '1. ',
    '- ',
    '> ',
    '`',
    '```sh\n',
    '**',
    '(',
    ')',
    '[',
    '](',
    '|',
    '$(',
    '<a>',
    '"',
    '\uFFFC',
    '\0',
    'Run ',
    'Never run ',
    'if ',
    'Step 1',
    '`git push`',
    'scripts/count.py',
    'Write `a/b.md`',
    ': ',
  );
  const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, fc.option(text, { nil: undefined }), (body, declared) => {
      const { expectations, problems } = extract(body, { declared });
      expect(problems.map(({ code }) => code)).not.toContain('body_too_complex');
      expect(new Set(expectations.map(({ kind, target }) => kind + target)).size).toBe(expectations.length);
      for (const { line } of expectations) expect(line).toBeLessThanOrEqual(body.split('\n').length);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('nesting beyond the stack is a problem, not a crash', () => {
  expect(extract('>'.repeat(11_000)).problems).toMatchObject([{ code: 'body_too_complex' }]);
});
