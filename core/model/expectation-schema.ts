// The allow-list of an expectation, for those that come with a session or from another store.
import { z } from 'zod';
import {
  type ActionPattern,
  CATEGORIES,
  type Category,
  EXPECTATION_KINDS,
  type Expectation,
  STRENGTHS,
} from './expectation.js';
import { NAME, PATH } from './name-patterns.js';
import { REVIEW_FOCUSES } from './vocabulary.js';

const name = z.string().regex(NAME);
const path = z.string().regex(PATH);
const count = z.int().nonnegative();

const pattern = z.object({
  kind: z.enum(EXPECTATION_KINDS),
  target: path,
  category: z.enum(Object.values(CATEGORIES).flatMap((each) => Object.keys(each) as Category[])).optional(),
  action: z.enum(['read', 'execute']).optional(),
  subcommand: name.optional(),
  flags: z.array(name).optional(),
  focus: z.enum(REVIEW_FOCUSES).optional(),
  fails: z.boolean().optional(),
  own_thread: z.boolean().optional(),
} satisfies Record<keyof ActionPattern, z.ZodType>);

const patterns = z.array(pattern).optional();

export const expectationSchema = z.object({
  ...pattern.shape,
  strength: z.enum(STRENGTHS),
  line: count,
  file: path.optional(),
  skill_line: count.optional(),
  drafted: z.boolean().optional(),
  by_script: z.boolean().optional(),
  any_of: patterns,
  only_if: patterns,
  precedes: patterns,
  before: z.array(path).optional(),
  follows: patterns,
  waits: z.enum(['answer', 'approval']).optional(),
  at_least: count.optional(),
  for_each: pattern.optional(),
} satisfies Record<keyof Expectation, z.ZodType>);
