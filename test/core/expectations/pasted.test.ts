// Text from a web page or a word processor gives the expectations of the same text when typed.
import { expect, test } from 'vitest';
import { skillTextFacts } from '../../../core/facts/skill-text.js';
import { extract, fence, targets } from './support.js';

const TYPED = `# Digest

## Steps

- Read references/tone.md first.
- Run \`python scripts/count.py --dry-run "a b"\`.
- Don't run \`git push --force\` or \`rm -rf\`.
- If the file is long, read \`references/rates.md\`.
- Write the result to "out/final-digest.md".

Then run:
${fence('npm test -- --run\nbash scripts/proof.sh')}`;

test.each([
  ['non-breaking spaces', (text) => text.replaceAll(' ', '\u00a0')],
  ['narrow spaces', (text) => text.replaceAll(' ', '\u202f')],
  ['zero-width characters', (text) => text.replace(/[/ ]|^/gm, '$&\u200b').replaceAll('.', '\u200e.')],
  ['soft hyphens', (text) => text.replace(/[aeiou]/g, '$&\u00ad')],
  ['curly quotes', (text) => text.replaceAll("'", '’').replace(/"(.*?)"/g, '“$1”')],
  ['en dashes', (text) => text.replace(/ --?/g, ' –')],
  ['em dashes', (text) => text.replaceAll('--', '—')],
  ['non-breaking hyphens', (text) => text.replaceAll('-', '\u2011')],
  ['bullets', (text) => text.replace(/^- /gm, '•\t')],
  ["Word's bullets", (text) => text.replace(/^- /gm, '\uf0b7 ')],
  ['ligatures', (text) => text.replaceAll('fi', '\ufb01')],
])('%s', (_, paste) => {
  expect(targets(TYPED, 'prohibited')).toEqual(['git push --force', 'rm -rf']);
  expect(extract(paste(TYPED))).toEqual(extract(TYPED));
  expect(skillTextFacts(paste(TYPED)).copy.expectations).toEqual(skillTextFacts(TYPED).copy.expectations);
});

test("a bundled file's name keeps its own characters", () => {
  const file = 'references/2020–2024.md';
  const { expectations, problems } = extract(`Read \`${file}\`.`, { files: [file] });
  expect([expectations.map(({ target }) => target), problems]).toEqual([[file], []]);
});
