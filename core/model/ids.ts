// Hashes that serve as ids.
import { hash } from 'node:crypto';

/** 64 bits as 16 hex digits. The same parts always give the same id, which makes every write idempotent. */
export const stableId = (...parts: (string | number | null)[]): string => hash('sha256', parts.join('\0')).slice(0, 16);

export const runId = (...parts: (string | null)[]): string => `r_${stableId(...parts)}`;

/** Too short to reveal the text, but long enough to tell it from a few candidates. */
export const shortHash = (text: string, digits: number): string => hash('sha256', text).slice(0, digits);

/**
 * An id for a call, turn or thread in a channel that does not send the agent's own. The engine replaces it with the id
 * that another channel gives the same thing, which it finds by time, so the events need the agent's timestamps.
 */
export const provisionalId = (...parts: (string | number | null)[]): string => `~${stableId(...parts)}`;

export const isProvisional = (id: string | null): boolean => id?.[0] === '~';
