// Checks values against the generated schemas of the REST API's answers.
import fs from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'vitest';
import { packageFile } from '../../core/util/package-files.js';

/** Unlike the served document, the validator refuses fields that a schema does not list. */
export function strictValidator(documentText: string) {
  const document = JSON.parse(documentText, (_, value) =>
    value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
  );
  return new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, 'api');
}

const ajv = strictValidator(fs.readFileSync(packageFile('docs/api-answers.json'), 'utf8'));

export const runShape = {
  /** Returns the run if it has exactly the documented fields, and throws otherwise. */
  parse(run: unknown) {
    const validate = ajv.getSchema('api#/components/schemas/Run')!;
    expect(validate(run) || validate.errors).toBe(true);
    return run;
  },
};
