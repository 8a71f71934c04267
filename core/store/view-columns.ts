// Helpers that define the columns of the public views.
import { FRICTION_KINDS } from '../model/friction.js';
export type Column = readonly [expression: string, meaning: string];

export interface View {
  meaning: string;
  from: string;
  columns: Readonly<Record<string, Column>>;
}

export const text = (path: string, of = 'body'): string => `(${of} ->> '$.${path}')`;
export const typed = (path: string, type: string, of = 'body'): string => `(${of} ->> '$.${path}')::${type}`;
export const list = (path: string, of = 'body'): string => `from_json(${of} -> '$.${path}', '["varchar"]')`;

export const isoColumn = (column: string): string => `strftime(${column}, '%Y-%m-%dT%H:%M:%S.%gZ')`;

export const tokens: Record<string, Column> = {
  input_tokens: [typed('tokens.input', 'bigint'), 'Input tokens, the cached ones included; each response counts once'],
  cached_tokens: [typed('tokens.cached', 'bigint'), 'Input tokens read from the cache'],
  output_tokens: [typed('tokens.output', 'bigint'), 'Output tokens'],
};

export const item = (name: string, meaning: string, type = 'varchar'): Record<string, Column> => ({
  [name]: [type === 'list' ? list(name, 'item') : typed(name, type, 'item'), meaning],
});

export const KINDS = 'resource, command, tool, output, verification, subagent, skill or question';
export const FRICTION_SUM = `{${FRICTION_KINDS.map((kind) => `${kind}: coalesce(sum(${kind}), 0)::integer`).join(', ')}}`;
