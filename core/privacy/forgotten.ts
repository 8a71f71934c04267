// Recognises what the user had sri forget, without keeping its name.
import type { Event, SessionKey } from '../model/event.js';
import { stableId } from '../model/ids.js';
import { memoized } from '../util/memoized.js';
import { folderOf, isAbsolute } from '../util/paths.js';
import { Redaction } from './redaction.js';

const CACHE_SIZE = 4096;

export const forgottenSessionKey = ({ agent, session_id }: SessionKey): string =>
  stableId('forgotten session', agent, session_id);

export const forgottenProjectKey = (folder: string): string => stableId('forgotten project', folder);

export interface ForgottenProject {
  key: string;
  /** Milliseconds since 1970. What happens in the project later is collected as usual. */
  forgotten_at: number;
}

export class ForgottenProjects {
  readonly #times = new Map<string, number>();
  readonly #forgottenAt: (path: string) => number = memoized((path) => {
    const parent = folderOf(path);
    return Math.max(this.#times.get(forgottenProjectKey(path)) ?? -1, parent === path ? -1 : this.#forgottenAt(parent));
  }, CACHE_SIZE);

  constructor(projects: readonly ForgottenProject[]) {
    for (const { key, forgotten_at } of projects)
      this.#times.set(key, Math.max(forgotten_at, this.#times.get(key) ?? 0));
  }

  get isEmpty(): boolean {
    return this.#times.size === 0;
  }

  /** Whether `path` lies in a project that was forgotten at `time` or after. */
  cover(path: string | null, time: number): boolean {
    return path !== null && !this.isEmpty && time <= this.#forgottenAt(path);
  }

  /** Telemetry has no project, so there a path in a forgotten one has to speak for the session. */
  hold({ project, fact, time }: Event): boolean {
    if (project !== null) return this.cover(project, time);
    return Redaction.some(fact, (text) => isAbsolute(text) && this.cover(text, time));
  }
}
