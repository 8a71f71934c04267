// Counts tokens and models across the responses of a run or a session.
import type { FactOf } from '../../model/facts.js';
import { groupBy } from '../../util/lists.js';
import type { Tokens } from '../../model/run.js';
import type { OrderedEvent } from './order.js';

export type Response = OrderedEvent<FactOf<'model.responded'>>;

const countOf = ({ fact }: Response): number => (fact.input_tokens ?? 0) + (fact.cached_tokens ?? 0);

/** Copies with the same output differ where a later version of a profile read more of the input. */
const isFuller = (a: Response, b: Response): boolean =>
  ((a.fact.output_tokens ?? 0) - (b.fact.output_tokens ?? 0) || countOf(a) - countOf(b)) > 0;

/** One event for each response of each channel. A response can be written several times as its count grows. */
export function distinctResponses(events: readonly Response[]): Response[] {
  const copies = groupBy(events, (event) => `${event.channel}\0${event.fact.response_id ?? event.id}`);
  return [...copies.values()].map((group) => {
    const fullest = group.reduce((a, b) => (isFuller(b, a) ? b : a));
    return fullest === group[0] ? fullest : { ...(group[0] as Response), fact: fullest.fact };
  });
}

/** Tokens by channel and responses by model, each in the order of first appearance, which breaks ties. */
export interface UsageTally {
  tokens: [channel: string, Tokens][];
  models: [model: string, responses: number][];
}

const NO_TOKENS: Tokens = { input: 0, cached: 0, output: 0 };

export function tallyUsage(responses: readonly Response[], earlier?: UsageTally): UsageTally {
  const [tokens, models] = [new Map(earlier?.tokens), new Map(earlier?.models)];
  for (const { channel, fact } of responses) {
    const { input, cached, output } = tokens.get(channel) ?? NO_TOKENS;
    tokens.set(channel, {
      input: input + (fact.input_tokens ?? 0),
      cached: cached + (fact.cached_tokens ?? 0),
      output: output + (fact.output_tokens ?? 0),
    });
    if (fact.model !== undefined) models.set(fact.model, (models.get(fact.model) ?? 0) + 1);
  }
  return { tokens: [...tokens], models: [...models] };
}

type Usage = { model: string | null; tokens: Tokens };

/** Channels report the same responses, not always under one id, so the one that saw the most is counted. */
export const usageIn = ({ tokens, models }: UsageTally): Usage => ({
  model: models.toSorted((a, b) => b[1] - a[1])[0]?.[0] ?? null,
  tokens: tokens.reduce((a, [, b]) => (b.input + b.output > a.input + a.output ? b : a), { ...NO_TOKENS }),
});

export const usageOf = (responses: readonly Response[]): Usage => usageIn(tallyUsage(responses));
