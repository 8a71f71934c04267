import { extractExpectations } from '../../../core/expectations/extract.js';
import { applyStated } from '../../../core/expectations/stated/fit.js';
import { lineWordsOf } from '../../../core/expectations/stated/line-words.js';
import { compileFile } from '../../../core/expectations/yaml/compile.js';

export const FILES = [
  'references/tone.md',
  'references/rates.md',
  'scripts/count.py',
  'scripts/proof.sh',
  'assets/letter.html',
];

/** `declared` is the text of an expectations.yaml, which is applied to what is extracted. */
export function extract(body, { declared, ...more } = {}) {
  const given = { body, firstLine: 1, folderName: 'digest', files: FILES, ...more };
  const extracted = extractExpectations(given);
  if (declared === undefined) return extracted;
  const line_words = lineWordsOf('\n'.repeat(given.firstLine - 1) + body);
  const stated = withFile(declared, { files: given.files, expectations: extracted.expectations, line_words });
  return { expectations: stated.expectations, problems: [...extracted.problems, ...stated.problems] };
}

/** A version's expectations with an expectations.yaml applied, and that file's problems. */
export function withFile(text, base) {
  const file = { ...compileFile(text, base), scope: 'skill' as const, path: '', changed_at: 0 };
  const { version, problems } = applyStated(base, [file]);
  return { expectations: version.expectations, problems };
}

export const targets = (body, strength = 'required') =>
  extract(body)
    .expectations.filter((found) => found.strength === strength)
    .map(({ target }) => target);

export const fence = (text, language = 'bash') => `\n\`\`\`${language}\n${text}\n\`\`\`\n`;
