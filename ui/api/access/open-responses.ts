// Closes open streams, uploads and queries once their caller's token or sign-in is no longer valid.
import fs from 'node:fs';
import type { Response } from 'express';
import { tokenFolder } from '../../../pipelines/team/tokens.js';

/** A watch can miss a change, as on a network drive. A sign-in also expires without any file changing. */
const SWEEP_MS = 1000;

export class OpenResponses {
  readonly #open = new Map<Response, () => boolean>();
  readonly #timer = setInterval(() => this.#sweep(), SWEEP_MS).unref();
  readonly #watcher: fs.FSWatcher | undefined;

  constructor(state: string) {
    try {
      this.#watcher = fs.watch(tokenFolder(state), { persistent: false }, () => this.#sweep());
      this.#watcher.on('error', () => undefined);
    } catch {
      // The system is out of watches, which leaves the timer.
    }
  }

  add(response: Response, isAdmitted: () => boolean): void {
    this.#open.set(response, isAdmitted);
    response.once('close', () => this.#open.delete(response));
  }

  close(): void {
    clearInterval(this.#timer);
    this.#watcher?.close();
  }

  #sweep(): void {
    for (const [response, isAdmitted] of this.#open) if (!isAdmitted()) response.destroy();
  }
}
