// The `patterns` redactor, which masks matches of the user's regular expressions.
import { z } from 'zod';
import { messageOf } from '../../../core/util/errors.js';
import { definePlugin } from '../../../core/plugin/plugin.js';

/** Unicode mode gives \p{L} its meaning, but refuses escapes that people often write, such as \- and \_. */
function compile(pattern: string, flags = ''): RegExp {
  try {
    return new RegExp(pattern, `gu${flags}`);
  } catch (error) {
    if (/\\p\{/i.test(pattern)) throw error;
    return new RegExp(pattern, `g${flags}`);
  }
}

function patternError(pattern: string): string | undefined {
  if (pattern === '') return 'it is empty';
  if (pattern.includes('\b')) return 'in double quotes \\b is a backspace; use single quotes';
  if (pattern.endsWith('\n')) return 'it ends in a line break; use single quotes or "|-"';
  if (/^[‘“].*[’”]$/.test(pattern)) return 'it stands in curly quotes; use straight ones';
  if (pattern.startsWith('(?i)')) return 'in place of (?i), set "ignore_case: true"';
  try {
    compile(pattern);
    return undefined;
  } catch (error) {
    return `bad regular expression (${messageOf(error).replace(/^.*: /s, '').toLowerCase()})`;
  }
}

const expression = z.string().superRefine((pattern, context) => {
  const message = patternError(pattern);
  if (message) context.addIssue({ code: 'custom', message });
});

export const patternsRedactor = definePlugin({
  kind: 'redactor',
  type: 'patterns',
  description: 'Hides whatever your own regular expressions match.',
  config: z.strictObject({
    match: z.array(expression).min(1, 'it is empty').describe('JavaScript regular expressions, without slashes.'),
    replace: z.string().default('[redacted]').describe('Stands for each match, taken literally.'),
    ignore_case: z.boolean().default(false).describe('Match capital and small letters alike.'),
  }),
  create({ match, replace, ignore_case }) {
    const patterns = match.map((pattern) => compile(pattern, ignore_case ? 'i' : ''));
    // A pattern such as x* also matches between any two characters, where there is nothing to hide.
    const replacement = (found: string): string => found && replace;
    return { redact: (text) => patterns.reduce((kept, pattern) => kept.replace(pattern, replacement), text) };
  },
});
