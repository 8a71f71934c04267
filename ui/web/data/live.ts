// Listens to the service's event stream, and refetches the views' data when the store changes.
import type { Query } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { cache, request } from './api.js';

export type Connection = 'connecting' | 'live' | 'lost';

const REFRESH_MS = 750;
const RECONNECT_MS = 2000;
/** Three heartbeats. A connection that died while the machine slept, or a service that hangs, raises no error. */
const SILENCE_MS = 45_000;

/** A list that was scrolled past its first page would shift under its reader, so it is only marked as stale. */
const isLongList = ({ state }: Query): boolean => ((state.data as { pages?: unknown[] })?.pages?.length ?? 0) > 1;

async function refresh(): Promise<void> {
  const follows = (query: Query): boolean => query.meta?.live !== false;
  // A first fetch in progress may predate the change. Refetching it only waits for it, so do that first.
  await cache.refetchQueries({
    type: 'active',
    predicate: (query) => follows(query) && query.state.status === 'pending',
  });
  await cache.invalidateQueries({ predicate: follows, refetchType: 'none' });
  await cache.refetchQueries({ type: 'active', predicate: (query) => follows(query) && !isLongList(query) });
}

/** One refresh at a time, with a pause after each, so that a busy store is never asked faster than it answers. */
function throttled(work: () => Promise<void>): () => void {
  let busy = false;
  let wanted = false;
  const ask = (): void => {
    wanted = busy;
    if (busy) return;
    busy = true;
    void work().finally(() =>
      setTimeout(() => {
        busy = false;
        if (wanted) ask();
      }, REFRESH_MS),
    );
  };
  return ask;
}

export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  useEffect(() => {
    const changed = throttled(refresh);
    let stream: EventSource | undefined;
    let timer: number | undefined;
    const close = (): void => {
      stream?.close();
      clearTimeout(timer);
    };
    const lose = (): void => {
      // A stream that was refused does not say why. A plain request does, and leads to the sign-in page if need be.
      if (stream?.readyState === EventSource.CLOSED) request('/runs?limit=1').catch(() => undefined);
      close();
      setConnection('lost');
      timer = window.setTimeout(open, RECONNECT_MS);
    };
    const awaitHeartbeat = (): void => {
      clearTimeout(timer);
      timer = window.setTimeout(lose, SILENCE_MS);
    };
    const open = (): void => {
      close();
      // A browser opens six connections to a host at most, so hidden tabs give theirs up.
      if (document.hidden) return;
      stream = new EventSource('/api/stream?detail=notices');
      stream.addEventListener('ready', () => {
        setConnection('live');
        changed();
      });
      stream.addEventListener('changed', changed);
      stream.addEventListener('heartbeat', awaitHeartbeat);
      stream.addEventListener('error', lose);
      awaitHeartbeat();
    };
    open();
    document.addEventListener('visibilitychange', open);
    return () => {
      close();
      document.removeEventListener('visibilitychange', open);
    };
  }, []);
  return connection;
}
