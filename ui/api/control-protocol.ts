// How commands reach the running service: HTTP on a socket that only its user can open.
// A request is one line of JSON, followed by the command's standard input if it has any. The reply is JSON Lines.
import type { Change } from '../../pipelines/service/change-feed.js';
import { socketPath } from '../../core/util/sockets.js';
import type { ListPart } from './list-parts.js';

export const DEFAULT_PORT = 4319;

/** Raise it when the commands need something of an answer that a service of the release before does not give. */
export const PROTOCOL = 2;

/** The header that asks for long lists in parts. A command of an earlier release, such as a running `sri mcp`, needs them whole. */
export const TAKES_PARTS = 'sri-takes-parts';

export const controlSocket = (stateFolder: string): string => socketPath(stateFolder, 'control');

export interface ServiceStatus {
  pid: number;
  version: string;
  /** Absent from a service of the first release. */
  protocol?: number;
  url: string;
  started_at: string;
  config: string;
  ready: boolean;
  scanning: boolean;
  receivers: string[];
  /** Those that it was placed with, such as `--remote`. A restart keeps them. */
  flags: string[];
  /** Why it does not run as its config now says. */
  restart_due?: string | null;
  /** Why the latest batch of events was not stored. Absent if it was. */
  write_error?: string;
}

export type Frame =
  | { progress: [done: number, total: number] }
  | { runs_judged: true }
  | { changes: Change[] }
  | { part: ListPart }
  | { answer: unknown }
  | { error: { message: string; next_step?: string } };
