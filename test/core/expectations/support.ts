import { extractExpectations } from '../../../core/expectations/extract.js';

export const FILES = [
  'references/tone.md',
  'references/rates.md',
  'scripts/count.py',
  'scripts/proof.sh',
  'assets/letter.html',
];

export const extract = (body, more = {}) =>
  extractExpectations({ body, firstLine: 1, folderName: 'digest', files: FILES, ...more });

export const targets = (body, strength = 'required') =>
  extract(body)
    .expectations.filter((found) => found.strength === strength)
    .map(({ target }) => target);

export const fence = (text, language = 'bash') => `\n\`\`\`${language}\n${text}\n\`\`\`\n`;
