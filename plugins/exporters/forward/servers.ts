// Validates team servers' URLs, and orders the servers by preference.
import os from 'node:os';
import { stableId } from '../../../core/model/ids.js';
import { httpUrl } from '../otlp/endpoint.js';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Returns why `text` is not a valid server URL, or undefined. */
export function serverError(text: string): string | undefined {
  const url = httpUrl(text);
  if (!url) return 'it is not a URL like https://sri.example.com';
  if (url.username || url.password || url.search) return 'it must hold no credentials and no query';
  if (url.protocol === 'http:' && !LOOPBACK.test(url.hostname)) return 'only a server on loopback may go without https';
  return undefined;
}

/** Normalizes a server's URL. A path is kept, for a proxy that serves sri below one. */
export function serverName(text: string): string {
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/\/+$/, '');
}

/**
 * All of a store goes to one server. Nothing finer is safe: a fork does not always name its parent, and a subagent
 * may look like a session until its parent is seen. Rendezvous hashing spreads the stores evenly.
 */
export function preferredFirst(servers: readonly string[], stateFolder: string): string[] {
  const weight = (server: string): string => stableId(server, os.hostname(), stateFolder);
  return servers.toSorted((a, b) => (weight(a) < weight(b) ? -1 : 1));
}
