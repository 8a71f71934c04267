// The turns in which a skill was offered, probably wanted, and not loaded.
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Explanation } from '../../../../core/analysis/why/explain.js';
import type { MissedTrigger } from '../../../../core/analysis/why/missed/find.js';
import { pathTo, withParams } from '../../data/address.js';
import { get } from '../../data/api.js';
import { Panel, When } from '../../parts/layout.js';
import { GRADE_LOOKS, Mark } from '../../parts/marks.js';
import { Answer } from '../../parts/states.js';

function Turn({ agent, miss }: { agent: string; miss: MissedTrigger }): ReactNode {
  return (
    <li>
      <div className="inline spread">
        <span>
          <Link href={withParams(pathTo('sessions', miss.session_id), { agent })}>
            Session {miss.session_id}, turn {miss.turn}
          </Link>{' '}
          <span className="dim">
            {agent} · <When at={miss.started_at} />
          </span>
        </span>
        <Mark look={GRADE_LOOKS[miss.grade]} />
      </div>
      {miss.request && (
        <p>
          <q>{miss.request}</q>
        </p>
      )}
      <p className="dim">{miss.message}</p>
    </li>
  );
}

function Found({ why }: { why: Explanation[] }): ReactNode {
  const searched = why.flatMap(({ agent, missed }) => (missed ? { agent, ...missed } : []));
  if (searched.length === 0) return <p className="dim">No session is known to have offered this skill.</p>;
  return (
    <ul className="rows">
      {searched.flatMap(({ agent, turns }, at) =>
        turns.map((miss) => <Turn key={`${at} ${miss.session_id}`} agent={agent} miss={miss} />),
      )}
      {searched.map(({ agent, turns, total, note }, at) => (
        <li key={at} className="dim">
          {agent}: {total === 0 && 'None found. '}
          {total > turns.length && `These are the likeliest ${turns.length} of ${total}. `}
          {note}
        </li>
      ))}
    </ul>
  );
}

export function MissedTriggers({ name, agent }: { name: string; agent: string | undefined }): ReactNode {
  const [shown, setShown] = useState(false);
  const address = withParams(`${pathTo('skills', name)}/why`, { show_requests: shown ? 'true' : undefined });
  // The search reads session files, which is too much to repeat at every change of the store.
  const answer = useQuery<Explanation[]>({
    queryKey: [address],
    queryFn: ({ signal }) => get(address, signal),
    // An imported trace may name an agent that the route does not know, so the filter is applied here.
    select: (why) => why.filter((each) => each.agent === (agent ?? each.agent)),
    meta: { live: false },
    gcTime: 0,
  });
  const canShow = answer.data?.some(({ missed }) => missed && missed.total > 0 && missed.searched.requests_read > 0);
  const toggle = (shown || canShow) && (
    <button type="button" className="button" onClick={() => setShown(!shown)}>
      {shown ? 'Hide requests' : 'Show requests'}
    </button>
  );
  return (
    <Panel title="Missed triggers" note="offered, probably wanted, and not loaded" actions={toggle}>
      <Answer to={answer} what="missed triggers">
        {(why) => <Found why={why} />}
      </Answer>
    </Panel>
  );
}
