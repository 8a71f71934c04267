// Fetches a list of runs a page at a time.
import {
  type InfiniteData,
  type UseInfiniteQueryResult,
  keepPreviousData,
  useInfiniteQuery,
} from '@tanstack/react-query';
import type { Run } from '../../../core/model/run.js';
import { request } from './api.js';

interface RunPage {
  runs: Run[];
  total: number;
  next: string | undefined;
}

async function fetchPage(address: string, signal: AbortSignal): Promise<RunPage> {
  const response = await request(address, { signal });
  return {
    runs: (await response.json()) as Run[],
    total: Number(response.headers.get('X-Total-Count')),
    next: /<\/api([^>]+)>; rel="next"/.exec(response.headers.get('Link') ?? '')?.[1],
  };
}

export const pagesKey = (first: string): string[] => ['pages', first];

/** `first` is the address of the first page. */
export const useRunPages = (first: string, enabled = true): UseInfiniteQueryResult<InfiniteData<RunPage>> =>
  useInfiniteQuery({
    queryKey: pagesKey(first),
    queryFn: ({ pageParam, signal }) => fetchPage(pageParam, signal),
    initialPageParam: first,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    // Coming back to a long list must not fetch each of its pages again.
    refetchOnMount: ({ state }) => (state.data?.pages.length ?? 0) <= 1,
    enabled,
  });
