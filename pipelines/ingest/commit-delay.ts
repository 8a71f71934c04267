// How long the batch writer gathers events before a commit. Much of a commit's cost is fixed, so the more senders a
// team service has heard from lately, the longer it gathers. A workstation has none, and never waits.
const REMEMBERED_MS = 5000;
const MS_FOR_EACH = 15;
const LONGEST_MS = 750;

export class CommitDelay {
  /** Oldest first. */
  readonly #seenAt = new Map<string, number>();

  noteSender(sender: string): void {
    this.#seenAt.delete(sender);
    this.#seenAt.set(sender, performance.now());
  }

  get gatherMs(): number {
    for (const [sender, at] of this.#seenAt) {
      if (at > performance.now() - REMEMBERED_MS) break;
      this.#seenAt.delete(sender);
    }
    return Math.min(Math.max(this.#seenAt.size - 1, 0) * MS_FOR_EACH, LONGEST_MS);
  }
}
