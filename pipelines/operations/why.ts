// `sri skills why`: the causes, and on request the missed triggers, for which session files are read again.
import { type Explanation, type FindMissed, explainSkill } from '../../core/analysis/why/explain.js';
import type { Prompts } from '../../core/analysis/why/missed/find.js';
import type { Reader } from '../../core/store/db/connection.js';
import { UserError } from '../../core/util/errors.js';
import type { Runtime } from '../runtime/runtime.js';
import { routeOf } from '../runtime/wiring.js';
import { knownAgents } from './known-agents.js';

export interface WhyRequest {
  name: string;
  agent?: string;
  /** Search for missed triggers too. `prompts` says whether session files are read, and the requests' text returned. */
  missed?: { prompts: 'unread' | 'compared' | 'shown' };
}

const NO_FILES: Prompts = {
  texts: new Map(),
  problems: ['A team service has no session files, so no request was compared with the description.'],
};

export async function why(
  db: Reader,
  request: WhyRequest,
  runtime: Runtime,
  signal?: AbortSignal,
): Promise<Explanation[]> {
  const agents = await knownAgents(runtime);
  const { agent, missed } = request;
  if (agent !== undefined && !agents.all.includes(agent))
    throw new UserError(`There is no agent "${agent}".`, `The agents are: ${agents.all.join(', ')}.`);
  const { routes } = runtime.wiring;
  const findMissed: FindMissed = async (subject) => {
    const [{ findMissedTriggers }, { readPrompts }] = await Promise.all([
      import('../../core/analysis/why/missed/find.js'),
      import('./read-prompts.js'),
    ]);
    const route = routeOf(subject.entry.row.agent, routes);
    return findMissedTriggers(db, {
      ...subject,
      showRequests: missed?.prompts === 'shown',
      isExcluded: (project) => route?.redaction.excludes(project) ?? false,
      readPrompts: async (hashes) =>
        route && missed?.prompts !== 'unread' ? readPrompts(runtime, db, { route, hashes, signal }) : NO_FILES,
    });
  };
  return explainSkill(
    db,
    request,
    agents,
    (each) => routeOf(each, routes)?.adapter.agent?.traits,
    missed && findMissed,
  );
}
