// Calls the service's REST API, and caches the responses.
import { QueryClient, type UseQueryResult, keepPreviousData, useQuery } from '@tanstack/react-query';
import { type Params, withParams } from './address.js';

/** `status` is 0 when the service gave no answer. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Answers stay fresh until the live stream says that the store has changed. */
export const cache = new QueryClient({
  defaultOptions: {
    // The service is on this machine, and answers whether or not the browser thinks itself online.
    queries: { staleTime: Infinity, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`/api${path}`, init).catch((error: unknown) => {
    throw init?.signal?.aborted ? error : new ApiError(0, 'The service does not answer.');
  });
  if (response.ok) return response;
  if (response.status === 401) location.assign(withParams('/sign-in', { next: location.pathname + location.search }));
  const body = (await response.json().catch(() => ({}))) as { error?: { message: string; next_step?: string } };
  const { message = `The service answered ${response.status}.`, next_step = '' } = body.error ?? {};
  throw new ApiError(response.status, `${message}\n${next_step}`.trim());
}

export const get = async <Answer>(path: string, signal?: AbortSignal): Promise<Answer> =>
  (await request(path, { signal })).json() as Promise<Answer>;

export const post = (path: string, body: object, signal?: AbortSignal): Promise<Response> =>
  request(path, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  });

export interface Options {
  enabled?: boolean;
  refetchInterval?: number;
  /** Shows the last answer while a changed filter is fetched. */
  keepLast?: boolean;
}

/** For data whose changes the live stream does not announce. */
export const POLLED: Options = { refetchInterval: 3000 };

export function useApi<Answer>(path: string, params: Params = {}, options: Options = {}): UseQueryResult<Answer> {
  const { keepLast, ...rest } = options;
  const address = withParams(path, params);
  return useQuery<Answer>({
    queryKey: [address],
    queryFn: ({ signal }) => get<Answer>(address, signal),
    ...(keepLast && { placeholderData: keepPreviousData }),
    ...rest,
  });
}
