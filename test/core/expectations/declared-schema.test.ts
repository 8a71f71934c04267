import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { editorSchema } from '../../../core/expectations/yaml/schema.js';
import { VERB_NAMES, categoriesOf } from '../../../core/expectations/yaml/verbs.js';
import { CATEGORIES } from '../../../core/model/expectation.js';
import { EXAMPLES } from './documented.js';

const isValid = new Ajv({ strict: true, allowUnionTypes: true }).compile(editorSchema());

test.each([...EXAMPLES, '', 'expectations:\nignore:\n'])('an editor accepts %j', (text) =>
  expect(isValid(parse(text))).toBe(true),
);

test.each([
  '{runs: make}',
  '{write: {any: lint}}',
  '{ask: me}',
  '{run: make, after: make}',
  '{run: make, at_least: 0}',
])('an editor rejects the entry %s', (entry) => expect(isValid(parse(`expectations: [${entry}]`))).toBe(false));

test('every category of the model can be stated', () => {
  const stated = VERB_NAMES.flatMap((verb) => Object.values(categoriesOf(verb)).map(({ target }) => target));
  const all = Object.values(CATEGORIES).flatMap((categories) => Object.values(categories));
  expect(all.filter((words) => !stated.includes(words))).toEqual([CATEGORIES.question.any]);
});
