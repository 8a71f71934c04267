// The `secrets` redactor, which masks well-known kinds of credentials.
import { z } from 'zod';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { RULES } from './rules.js';

const MIN_LENGTH = 'auth=x'.length;

// Nearly every string is a clean path or name, and needs only this one search.
const ANY_PREFILTER = new RegExp(RULES.map(({ prefilter }) => prefilter.source).join('|'));

export function redactSecrets(text: string): string {
  if (text.length < MIN_LENGTH || !ANY_PREFILTER.test(text)) return text;
  return RULES.reduce((kept, rule) => (rule.prefilter.test(kept) ? rule.redact(kept) : kept), text);
}

export const secretsRedactor = definePlugin({
  kind: 'redactor',
  type: 'secrets',
  description: 'Hides cloud and vendor keys, JWTs, PEM blocks, URL credentials, bearer tokens and NAME=secret.',
  config: z.strictObject({}),
  create: () => ({ redact: redactSecrets }),
});
