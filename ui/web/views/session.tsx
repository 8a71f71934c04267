// The page of one session: its runs, the skills offered and its details.
import type { ReactNode } from 'react';
import type { AnswerOf } from '../../../pipelines/operations/index.js';
import { channelWords } from '../../shared/run-words.js';
import { pathTo, useParams } from '../data/address.js';
import { useApi } from '../data/api.js';
import { count, fullTime } from '../parts/format.js';
import { Facts, Page, Panel } from '../parts/layout.js';
import { RunTable } from '../parts/run-table.js';
import { Answer } from '../parts/states.js';
import { tokenWords } from './run/details.js';

export function SessionView({ id }: { id: string }): ReactNode {
  const answer = useApi<AnswerOf<'session'>>(pathTo('sessions', id), { agent: useParams().agent });
  return (
    <Page title={`Session ${id}`} under={['Runs', '/runs']}>
      <Answer to={answer} what="this session">
        {(session) => (
          <div className="with-side">
            <div className="stack">
              <Panel title="Skill runs" note="oldest first">
                {session.runs.length > 0 ? (
                  <RunTable runs={session.runs} nested />
                ) : (
                  <p>No skill ran in this session.</p>
                )}
              </Panel>
              <Panel title="Skills offered to the model">
                <p className="inline">
                  {session.skills_offered?.map((name) => (
                    <span key={name} className="chip">
                      {name}
                      {session.skills_undescribed.includes(name) && <span className="dim"> (by name alone)</span>}
                    </span>
                  )) ?? 'No channel of this session shows which skills were offered.'}
                  {session.skills_offered?.length === 0 && 'None.'}
                </p>
              </Panel>
            </div>
            <Panel title="Details">
              <Facts
                of={{
                  Agent: [session.agent, session.agent_version].filter(Boolean).join(' '),
                  Project: session.project,
                  Repository: session.repository === session.project ? null : session.repository,
                  Started: fullTime(session.started_at),
                  'Last seen': fullTime(session.ended_at),
                  Turns: count(session.turns),
                  Model: session.model,
                  Tokens: tokenWords(session.tokens),
                  Channels: channelWords(session.channels),
                  'Forked from': session.forked_from,
                }}
              />
            </Panel>
          </div>
        )}
      </Answer>
    </Page>
  );
}
