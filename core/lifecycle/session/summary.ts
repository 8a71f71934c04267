// Builds the `Session` summary from a session's events.
import { type Checkout, repositoryOf } from '../../util/checkouts.js';
import { firstOf, unique } from '../../util/lists.js';
import type { Session } from '../../model/run.js';
import { CHANNELS, type Channel } from '../../model/vocabulary.js';
import { type OrderedEvent, ofType } from './order.js';
import type { Turns } from './turns.js';
import { type Response, usageOf } from './token-usage.js';

export const isoTime = (time: number): string => new Date(time).toISOString();

export const channelsOf = (events: readonly OrderedEvent[]): Channel[] =>
  CHANNELS.filter((channel) => events.some((event) => event.channel === channel));

/** A session file knows the folder that the session began in. A live channel may have joined after a `cd`. */
const projectOf = (events: readonly OrderedEvent[]): string | undefined =>
  firstOf(events, (event) => (event.channel === 'transcript' ? event.project : null)) ??
  firstOf(events, (event) => event.project);

export function summarizeSession(
  events: readonly OrderedEvent[],
  turns: Turns,
  responses: readonly Response[],
  checkouts?: readonly Checkout[],
): Session {
  const project = projectOf(events) ?? null;
  const first = events[0] as OrderedEvent;
  const offers = ofType(events, 'skills.offered');
  const offered = offers.flatMap((event) => event.fact.skills);
  const described = new Set(offered.filter((skill) => !skill.undescribed).map((skill) => skill.name));
  const names = unique(offered.map((skill) => skill.name)).sort();
  const requests = turns.all.filter((turn) => {
    const starts = ofType(turn.events, 'turn.started');
    return turn.thread === null && starts.length > 0 && !starts.some((start) => start.fact.automatic);
  });
  return {
    agent: first.agent,
    session_id: first.session_id,
    agent_version: firstOf(events.toReversed(), (event) => event.agent_version) ?? null,
    project,
    repository: repositoryOf(project, checkouts),
    forked_from: firstOf(ofType(events, 'session.started'), (event) => event.fact.forked_from) ?? null,
    started_at: isoTime(first.at),
    ended_at: isoTime((events.at(-1) ?? first).at),
    ...usageOf(responses),
    turns: requests.length,
    channels: channelsOf(events),
    skills_offered: offers.length > 0 ? names : null,
    skills_undescribed: names.filter((name) => !described.has(name)),
  };
}
