// Tells whether a call to a to-do tool starts or completes an item. Agents' adapters call it.
import { fields, list } from '../util/json.js';

/**
 * The `todo` of a call that sets these items, each of which may have a `status`.
 *
 * @example
 * todoChangeOf([{ status: 'completed' }, { status: 'pending' }]); // 'completed'
 */
export function todoChangeOf(items: unknown): 'updated' | 'started' | 'completed' {
  const statuses = list(items).map((item) => fields(item).status);
  if (statuses.includes('completed') || statuses.includes('done')) return 'completed';
  return statuses.includes('in_progress') ? 'started' : 'updated';
}
