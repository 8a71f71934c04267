// Finds where in this machine's session files the prompts with some hashes were read.
import { type Reader, jsonRows } from '../db/connection.js';

export interface PromptPlace {
  hash: string;
  adapter: string;
  uri: string;
  locator: number;
  project: string | null;
}

/** The latest first. A sender's sessions are not on this disk, whatever source they name. */
export const promptPlaces = (db: Reader, agent: string, hashes: readonly string[]): Promise<PromptPlace[]> =>
  jsonRows<PromptPlace>(
    db,
    `select to_json({hash: e.hash, adapter: s.adapter, uri: s.uri, locator: r.locator, project: e.project})
     from (select *, fact ->> 'prompt_hash' as hash from normalized.events anti join evidence.senders using (agent, session_id)
           where agent = $1 and type = 'turn.started') e
     join evidence.records r on r.number = e.record join evidence.sources s on s.id = r.source_id
     where s.channel = 'transcript' and s.uri is not null and e.hash in (select unnest(from_json($2, '["varchar"]')))
     order by e.occurred_at desc`,
    [agent, JSON.stringify(hashes)],
  );
