// Tells whether a call to a to-do tool completes an item. Agents' adapters call it.
import { fields, list } from '../util/json.js';

/**
 * The `todo` of a call that sets these items, each of which may have a `status`.
 *
 * @example
 * todoChangeOf([{ status: 'completed' }, { status: 'pending' }]); // 'completed'
 */
export const todoChangeOf = (items: unknown): 'updated' | 'completed' =>
  list(items).some((item) => fields(item).status === 'completed' || fields(item).status === 'done')
    ? 'completed'
    : 'updated';
