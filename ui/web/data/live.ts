// Listens to the service's event stream, and refetches the views' data when the store changes.
import type { Query } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import { cache, request } from './api.js';

export type Connection = 'connecting' | 'live' | 'lost';

const REFRESH_MS = 750;
const RECONNECT_MS = 2000;
/** Three heartbeats. A connection that died while the machine slept, or a service that hangs, raises no error. */
const SILENCE_MS = 45_000;
/** Runs leave a period such as "Last hour" without any change to the store. */
const AGEING_MS = 30_000;

const changes = { count: 0, stamp: '', listeners: new Set<() => void>() };

function noteStamp({ data }: MessageEvent<string>): void {
  const { stamp } = JSON.parse(data) as { stamp: string };
  if (changes.stamp !== '' && changes.stamp !== stamp) changes.count++;
  changes.stamp = stamp;
  for (const listener of changes.listeners) listener();
}

function onChange(listener: () => void): () => void {
  changes.listeners.add(listener);
  return () => changes.listeners.delete(listener);
}

/** How often the store has been seen to change, for a result that is not fetched again by itself. */
export const changeCount = (): number => changes.count;

export const useChangeCount = (): number => useSyncExternalStore(onChange, changeCount);

/** A list that was scrolled past its first page would shift under its reader, so it is only marked as stale. */
const isLongList = ({ state }: Query): boolean => ((state.data as { pages?: unknown[] })?.pages?.length ?? 0) > 1;

const isLive = ({ meta }: Query): boolean => meta?.live !== false;

const hasPeriod = (query: Query): boolean => isLive(query) && /[?&](since|until)=/.test(query.queryKey.join());

async function refresh(follows = isLive): Promise<void> {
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
    // A browser does not fetch again a part of the app that has failed to load. Only a reload does.
    let isIncomplete = false;
    const markIncomplete = (): void => void (isIncomplete = true);
    const ageing = setInterval(() => document.hidden || void refresh(hasPeriod), AGEING_MS);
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
        if (isIncomplete) location.reload();
        setConnection('live');
        changed();
      });
      stream.addEventListener('ready', noteStamp);
      stream.addEventListener('changed', noteStamp);
      stream.addEventListener('changed', changed);
      stream.addEventListener('heartbeat', awaitHeartbeat);
      stream.addEventListener('error', lose);
      awaitHeartbeat();
    };
    open();
    document.addEventListener('visibilitychange', open);
    window.addEventListener('vite:preloadError', markIncomplete);
    return () => {
      close();
      clearInterval(ageing);
      window.removeEventListener('vite:preloadError', markIncomplete);
      document.removeEventListener('visibilitychange', open);
    };
  }, []);
  return connection;
}
