// Retention, forgetting and backups. Their code is loaded only when one is asked for.
import type { Runtime } from '../runtime/runtime.js';
import type { ForgetRequest } from './forget.js';
import type { PruneRequest } from './prune.js';

export const MAINTENANCE_OPERATIONS = {
  prune: async (runtime: Runtime, request: PruneRequest) => (await import('./prune.js')).prune(runtime, request),
  forget: async (runtime: Runtime, request: ForgetRequest) => (await import('./forget.js')).forget(runtime, request),
  backup: async (runtime: Runtime, request: { path: string; force?: boolean }) =>
    (await import('./backup.js')).backUp(runtime, request),
  restore: async (runtime: Runtime, request: { path: string }) =>
    (await import('./backup.js')).restore(runtime, request),
};
