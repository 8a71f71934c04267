// Hooks for the service's settings and scan status.
import type { UseQueryResult } from '@tanstack/react-query';
import type { Settings } from '../../../pipelines/operations/settings.js';
import { type Options, useApi } from './api.js';

/** The API adds what only the running service knows. */
export type ServiceSettings = Settings & {
  deployment: { mode: 'workstation' | 'team'; started_at: string; demo: boolean };
  privacy: { show_source: boolean };
};

export const useSettings = (options?: Options): UseQueryResult<ServiceSettings> => useApi('/settings', {}, options);

export const useIsTeam = (): boolean => useSettings().data?.deployment.mode === 'team';

/** Polls during a scan: one that finds nothing does not change the store, so the stream does not report its end. */
export function useScanning(): boolean {
  const health = useApi<{ scanning?: boolean }>('/health');
  const scanning = health.data?.scanning === true;
  useApi('/health', {}, { enabled: scanning, refetchInterval: 1000 });
  return scanning;
}
