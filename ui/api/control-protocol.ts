// How commands reach the running service: HTTP on a socket that only its user can open.
// A request is one line of JSON, followed by the command's standard input if it has any. The reply is JSON Lines.
import type { Change } from '../../pipelines/service/change-feed.js';
import { socketPath } from '../../core/util/sockets.js';

export const DEFAULT_PORT = 4319;

export const controlSocket = (stateFolder: string): string => socketPath(stateFolder, 'control');

export interface ServiceStatus {
  pid: number;
  version: string;
  url: string;
  started_at: string;
  config: string;
  ready: boolean;
  scanning: boolean;
  receivers: string[];
  /** Those that it was placed with, such as `--remote`. A restart keeps them. */
  flags: string[];
}

export type Frame =
  | { progress: [done: number, total: number] }
  | { changes: Change[] }
  | { answer: unknown }
  | { error: { message: string; next_step?: string } };
