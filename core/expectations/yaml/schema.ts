// The shape of expectations.yaml, for sri and for editors. Messages name keys and choices, and never repeat a value.
import { z } from 'zod';
import { EXPECTATION_KINDS, STRENGTHS } from '../../model/expectation.js';
import { REVIEW_FOCUSES } from '../../model/vocabulary.js';
import { VERBS, type Verb } from './verbs.js';

const choice = <const Values extends readonly string[]>(
  key: string,
  values: Values,
): z.ZodEnum<z.core.util.ToEnum<Values[number]>> => z.enum(values, `\`${key}\` must be one of: ${values.join(', ')}.`);

const flag = (key: string, description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean(`\`${key}\` must be true or false.`).optional().describe(description);

function count(key: string, description: string): z.ZodOptional<z.ZodInt> {
  const error = `\`${key}\` must be a whole number, 1 or more, without quotes.`;
  return z.int(error).min(1, error).optional().describe(description);
}

function text(error: string): z.ZodString {
  return z.string(error).trim().min(1, error).max(200, error);
}

const target = (key: string): z.ZodString =>
  text(`\`${key}\` needs a path, a command or a tool's name, as text of at most 200 characters.`);

function keys<Shape extends z.ZodRawShape>(what: string, shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const choices = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === 'unrecognized_keys'
        ? `Unknown key. The keys of ${what} are: ${choices}.`
        : `Write ${what} as \`key: value\` lines. Its keys are: ${choices}.`,
  });
}

type Operand = z.ZodOptional<z.ZodType<string | { any: string }>>;

function operand(verb: Verb): Operand {
  const { takes, categories } = VERBS[verb];
  const names = Object.keys(categories);
  const orCategory = names.length > 0 ? `, or \`{ any: CATEGORY }\` with one of: ${names.join(', ')}` : '';
  const error = `\`${verb}\` needs ${takes}${orCategory}.`;
  const name = verb === 'ask' ? z.literal('user', error) : text(error);
  const schema = names.length > 0 ? z.union([name, z.strictObject({ any: z.enum(names, error) }, error)], error) : name;
  return schema.optional().describe(error.replaceAll('`', ''));
}

const FLAGS = '`flags` must be a list of flag names without values, as in `[--force, -f]`.';

const actionShape = {
  ...(Object.fromEntries(Object.keys(VERBS).map((verb) => [verb, operand(verb as Verb)])) as Record<Verb, Operand>),
  flags: z
    .array(z.string(FLAGS).regex(/^--?\w[\w-]{0,60}$/, FLAGS), FLAGS)
    .min(1, FLAGS)
    .optional()
    .describe('For a named command: it must have one of these flags.'),
  fails: flag('fails', 'For a test or another verification: it is to fail, as a new test must.'),
  focus: choice('focus', REVIEW_FOCUSES).optional().describe('For a reviewer: what it reviews.'),
  in_project: flag('in_project', 'For `read`: the path is of a file in the project, and not of a bundled one.'),
  own_thread: flag('own_thread', 'Only what the agent does itself counts, and not what its subagents do.'),
};

const action = keys('an action', actionShape).meta({ id: 'action', description: 'One verb, such as `run: make`.' });

function actions(key: string, description: string): z.ZodOptional<z.ZodType<DeclaredAction | DeclaredAction[]>> {
  const error = `\`${key}\` needs an action or a list of actions, as in \`${key}: { run: git push }\`.`;
  return z
    .union([action, z.array(action).min(1, error)], error)
    .optional()
    .describe(description);
}

function targetsOr<Item>(key: string, mapping: z.ZodType<Item>, error: string): z.ZodType<OneOrMore<string | Item>> {
  const item = z.union([target(key), mapping], error);
  return z.union([target(key), mapping, z.array(item)], error);
}

const ANY_OF = '`any_of` needs a list of two or more actions, as in `[{ run: pytest }, { run: npm test }]`.';
const skillLine = count('skill_line', 'The line of SKILL.md that this stands for, counting the frontmatter.');

const LINE_HASH = '`line_hash` is written by `sri skills draft`. Remove it, or put its six characters in quotes.';
const lineHash = z
  .string(LINE_HASH)
  .regex(/^[0-9a-f]{6}$/, LINE_HASH)
  .optional()
  .describe(
    'A hash of that line, by which any machine finds it after it has moved. Remove it if you change `skill_line`.',
  );

export const declaredEntry = keys('an expectation', {
  kind: choice('kind', EXPECTATION_KINDS).optional().describe('With `target`, in place of a verb.'),
  target: target('target').optional().describe('With `kind`: a path, a command or a name.'),
  strength: choice('strength', STRENGTHS).optional().describe('Required by default. Conditional may be left out.'),
  action: choice('action', ['read', 'execute']).optional().describe('For the kind resource: how it is used.'),
  by_script: flag('by_script', 'For an output: a script writes it, so no write by the agent need be seen.'),
  waits: choice('waits', ['answer', 'approval']).optional().describe('For a question: what the run then waits for.'),
  ...actionShape,
  any_of: z.array(action, ANY_OF).min(2, ANY_OF).optional().describe('In place of a verb: any one of these will do.'),
  never: actions('never', 'In place of a verb: no run may do this.'),
  before: targetsOr('before', action, '`before` needs an action, as in `{ run: git push }`, a target, or a list.')
    .optional()
    .describe('It must come before the first of these. With `never`: banned until one of these has happened.'),
  after: actions('after', 'It must come after the last of these. With `never`: banned once one of these has happened.'),
  at_least: count('at_least', 'It must happen this often.'),
  for_each: action.optional().describe('It must happen once after each time that this does.'),
  only_if: actions('only_if', 'It counts only in a run that has one of these.'),
  skill_line: skillLine,
  line_hash: lineHash,
});

const ignoredAction = keys('an entry of `ignore`', { ...actionShape, skill_line: skillLine });

export const declaredFile = keys('the file', {
  extract: flag('extract', 'With false, nothing is extracted from SKILL.md, and only this file counts.'),
  expectations: z
    .array(declaredEntry, '`expectations` must be a list, with `- ` before each entry.')
    .nullish()
    .describe('What a run must do, or must not.'),
  ignore: targetsOr('ignore', ignoredAction, '`ignore` needs targets, actions, or lines as in `{ skill_line: 12 }`.')
    .nullish()
    .describe('Extracted expectations to drop: by target, by action or by `skill_line`.'),
  drafted_by: text('`drafted_by` needs a name, as text.')
    .optional()
    .describe('The model that drafted this file. Its checks then say that a model drafted them.'),
});

export type OneOrMore<Item> = Item | Item[];
export type DeclaredAction = z.infer<typeof action>;
export type DeclaredEntry = z.infer<typeof declaredEntry>;
export type IgnoredAction = z.infer<typeof ignoredAction>;
export type DeclaredFile = z.infer<typeof declaredFile>;

/** The JSON Schema of expectations.yaml, in the draft that most editors know. An empty file is null, and valid. */
export const editorSchema = (): object => ({
  title: 'expectations.yaml',
  ...z.toJSONSchema(declaredFile.nullable(), { io: 'input', target: 'draft-7' }),
});
