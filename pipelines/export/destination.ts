// A configured exporter with its queue. Each works through its own, so none waits for another.
import { Queue } from '../../core/util/serial-queue.js';
import type { Exporter } from '../../core/plugin/exporter.js';
import { type ExportResult, type Round, deliver, nothingSent } from './deliver.js';
import { ForwardQueue } from './forward-queue.js';
import { type ExporterHealth, healthOf } from './health.js';
import type { ExportWish } from './operations.js';
import { StoredOutbox } from './outbox.js';
import { dueAt } from './schedule.js';
import type { Runtime } from '../runtime.js';
import type { Wiring } from '../runtime/wiring.js';

const BACKGROUND_PATIENCE_MS = 10_000;
/** A busy agent then costs the server a request every few seconds, not one for each event. */
const FORWARDING_REST_MS = 3000;

export class Destination {
  readonly name: string;
  readonly outbox: StoredOutbox;
  readonly #create: Wiring['exporters'][number]['create'];
  readonly #runtime: Runtime;
  readonly #queue = new Queue();
  #rounds = 0;
  #restsUntil = 0;

  constructor(runtime: Runtime, { id, create, routes }: Wiring['exporters'][number]) {
    this.name = id;
    this.outbox = new StoredOutbox(runtime, { key: `exporter ${id}`, name: id }, routes);
    this.#create = create;
    this.#runtime = runtime;
  }

  async sendInBackground(signal: AbortSignal): Promise<ExportResult> {
    if (this.#restLeftMs() > 0) return nothingSent(this.name);
    const result = await this.#round({ mode: 'background', patience_ms: BACKGROUND_PATIENCE_MS, signal });
    const made = result.runs > 0 && (await this.#create());
    if (made && 'restMs' in made) this.#restsUntil = performance.now() + (made.restMs ?? 0);
    if (result.events) this.#restsUntil = performance.now() + FORWARDING_REST_MS;
    return result;
  }

  /** One try, and none while the service is at it or the destination is backing off. */
  async sendInPassing(signal: AbortSignal): Promise<ExportResult> {
    return this.#rounds > 0 ? nothingSent(this.name) : this.#round({ mode: 'passing', patience_ms: 0, signal });
  }

  sendAsked({ resend, ...wish }: ExportWish, signal: AbortSignal): Promise<ExportResult> {
    return this.#round({ mode: 'asked', ...wish, signal }, resend);
  }

  async health(): Promise<ExporterHealth> {
    const queue = (await this.#forwardQueue()) ?? this.outbox;
    const state = await queue.state();
    return healthOf(state, await queue.pending(state), true);
  }

  /** When there will be work for the background even if no run changes. Infinity for never. */
  async nextDueAt(): Promise<number> {
    const queue = await this.#forwardQueue();
    const state = await (queue ?? this.outbox).state();
    const rested = this.#runtime.clock() + this.#restLeftMs();
    if (queue) return (await queue.isBehind(state)) ? Math.max(state.retry_at, rested) : Infinity;
    const urgency = { mode: 'background', began_at: 0 } as const;
    const fresh = (await this.outbox.pending({ ...state, held: [] })) > 0;
    const due = state.held.reduce((first, run) => Math.min(first, dueAt(run, urgency)), fresh ? 0 : Infinity);
    return Math.max(due, state.retry_at, rested);
  }

  #restLeftMs(): number {
    return this.#restsUntil - performance.now();
  }

  /** Undefined for an exporter of runs. */
  async #forwardQueue(): Promise<ForwardQueue | undefined> {
    const made = await this.#create().catch(() => undefined);
    return made && 'forward' in made ? new ForwardQueue(this.#runtime, this.outbox, made) : undefined;
  }

  #round(wish: Omit<Round, 'clock'>, rewind = false): Promise<ExportResult> {
    this.#rounds++;
    return this.#queue
      .run(async () => {
        await this.#runtime.applyExclusions();
        if (rewind) await this.outbox.rewind();
        const { name, outbox } = this;
        const round = { ...wish, clock: this.#runtime.clock };
        const create = this.#create as () => Promise<Exporter>;
        return (await this.#forwardQueue())?.deliver(name, round) ?? deliver({ name, outbox, create }, round);
      })
      .finally(() => this.#rounds--);
  }
}
