// Joins the records of one span: a start and an end, or a brief export and a full one.
import type { Event } from '../../model/event.js';
import type { Fact, FactOf } from '../../model/facts.js';
import { groupBy } from '../../util/lists.js';

export type Span = NonNullable<FactOf<'span.recorded'>['span']>;

export const spanOf = ({ fact }: Event): Span | undefined => (fact as { span?: Span }).span;

function closingFact(
  { span, status, exit_code }: FactOf<'span.recorded'>,
  others: readonly Event[],
  isLeaf: boolean,
): Fact | undefined {
  const has = (test: (fact: Fact) => boolean): boolean => others.some(({ fact }) => test(fact));
  if (status === undefined) return undefined;
  if (has(({ type }) => type === 'tool.started')) return { type: 'tool.completed', span, status, exit_code };
  const requested = has(({ type }) => type === 'skill.requested');
  if (status !== 'failed') return requested ? { type: 'skill.activated', span, mode: 'tool' } : undefined;
  // A skill's span that has others below it did load, whatever went wrong later.
  const failedToLoad = isLeaf && has((fact) => fact.type === 'skill.activated' && fact.label !== 'trace');
  return requested || failedToLoad
    ? { type: 'skill.failed', span, mode: requested ? 'tool' : 'unknown', reason: 'error' }
    : undefined;
}

/** Turns the bare end of a span into the end of what its other records began. Changes the events in place. */
export function closeSpans(events: readonly Event[]): void {
  if (!events.some(({ fact }) => fact.type === 'span.recorded')) return;
  const parents = new Set(events.map((event) => spanOf(event)?.parent_id));
  for (const [id, group] of groupBy(events, (event) => event.call_id)) {
    if (id === null || group.length === 1) continue;
    for (const event of group) {
      if (event.fact.type === 'span.recorded')
        event.fact = closingFact(event.fact, group, !parents.has(id)) ?? event.fact;
    }
  }
}
