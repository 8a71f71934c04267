// What the service says of itself.
import type { UseQueryResult } from '@tanstack/react-query';
import type { Settings } from '../../../pipelines/operations/settings.js';
import { useApi } from './api.js';

/** The API adds what only the running service knows. */
export type Served = Settings & {
  deployment: { mode: 'workstation' | 'team'; started_at: string };
  privacy: { show_source: boolean };
};

export const useSettings = (): UseQueryResult<Served> => useApi('/settings');

export const useIsTeam = (): boolean => useSettings().data?.deployment.mode === 'team';

/** The end of a scan that finds nothing is no change to the store, so it is asked for. */
export function useScanning(): boolean {
  const health = useApi<{ scanning?: boolean }>('/health');
  const scanning = health.data?.scanning === true;
  useApi('/health', {}, { enabled: scanning, refetchInterval: 1000 });
  return scanning;
}
