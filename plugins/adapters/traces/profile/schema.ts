// What a profile's YAML may hold. docs/reference/import.md explains each key.
import { z } from 'zod';

export const FIELDS = [
  'trace_id',
  'span_id',
  'parent_id',
  'start',
  'end',
  'duration',
  'status',
  'denied',
  'refused',
  'kind',
  'name',
  'callee',
  'tool',
  'input',
  'output',
  'exit_code',
  'resource',
  'script',
  'model',
  'response_id',
  'input_tokens',
  'cached_tokens',
  'output_tokens',
  'service',
  'agent',
  'agent_version',
  'project',
  'thread_id',
  'subagents',
  'prompt',
] as const;
export type FieldName = (typeof FIELDS)[number];

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const path = z
  .string()
  .min(1)
  .refine((text) => !text.startsWith('field.') || FIELDS.some((name) => name === text.split('.')[1]), {
    error: `after "field." comes one of: ${FIELDS.join(', ')}`,
  });
const pattern = z.string().refine(
  (source) => {
    try {
      return Boolean(new RegExp(source));
    } catch {
      return false;
    }
  },
  { error: 'not a regular expression' },
);

/** A single item stands for a list of one. */
const listOf = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((given) => (Array.isArray(given) ? given : [given]), z.array(item));

const condition = listOf(z.record(path, listOf(scalar)));
const source = z.preprocess(
  (given) => (typeof given === 'string' ? { from: given } : given),
  z.strictObject({
    from: path.optional(),
    file: z.enum(['name', 'folder']).optional(),
    when: condition.optional(),
    unless: path.optional(),
    at: path.optional(),
    find: z.record(path, z.union([path, z.strictObject({ value: scalar })])).optional(),
    pick: path.optional(),
    key: z.literal(true).optional(),
    sum: pattern.optional(),
    match: pattern.optional(),
    map: z.record(z.string(), scalar).optional(),
    value: scalar.optional(),
    unit: z.enum(['s', 'ms', 'us', 'ns']).optional(),
  }),
);
const fieldMap = z.partialRecord(z.enum(FIELDS), listOf(source));

const skillRule = z.strictObject({
  role: z.enum(['load', 'use', 'label', 'tag']),
  name: listOf(source),
  when: condition.optional(),
  /** What `asserted_by` calls the rule. By default, the path that the name was read from. */
  by: z
    .string()
    .regex(/^\S{1,100}$/)
    .optional(),
});

const recordShape = z.strictObject({
  when: condition.optional(),
  is: z.enum(['span', 'event', 'step', 'header']).optional(),
  counted: z.boolean().optional(),
  attributes: listOf(path).optional(),
  fields: fieldMap.optional(),
});

const names = listOf(z.string().min(1));
const toolClass = z.strictObject({ names: names.optional(), argument: listOf(path).optional() });

export const TOOL_CLASSES = ['skill', 'shell', 'read', 'write', 'patch', 'subagent', 'question', 'todo'] as const;
export type ToolClass = (typeof TOOL_CLASSES)[number];

export const profileSchema = z.strictObject({
  name: z.string().regex(/^[a-z0-9][a-z0-9-]{0,39}$/, 'use lower-case letters, digits and hyphens'),
  version: z.int().positive().default(1),
  description: z.string().optional(),
  /** The source that the profile was written from. */
  basis: z.string().optional(),
  /** How to get an export that holds inputs and metadata. */
  full_export: z.string().optional(),
  extends: z.string().optional(),
  otlp: z.boolean().optional(),
  /** Whether a table's cells may be JSON strings, with their quotes. */
  json_cells: z.boolean().optional(),
  zone: z
    .string()
    .regex(/^[+-]\d\d:\d\d$/, 'write an offset, such as "+00:00"')
    .optional(),
  containers: names.optional(),
  records: z.record(z.string(), recordShape).optional(),
  fields: fieldMap.optional(),
  skills: z.array(skillRule).optional(),
  not_skills: names.optional(),
  tools: z.partialRecord(z.enum(TOOL_CLASSES), toolClass).optional(),
});

export type Layer = z.output<typeof profileSchema>;
export type FieldSource = z.output<typeof source>;
export type Condition = z.output<typeof condition>;
export type Role = z.output<typeof skillRule>['role'];
