// A configured exporter with its queue. Each works through its own, so none waits for another.
import { applyExclusions } from '../ingest/apply-exclusions.js';
import { SerialQueue } from '../../core/util/serial-queue.js';
import type { Erasure, Exporter } from '../../core/plugin/exporter.js';
import { type ExportResult, type Round, deliver, nothingSent } from './deliver.js';
import { ForwardQueue } from './forward-queue.js';
import { type ExporterHealth, healthOf } from './health.js';
import type { ExportRequest } from './operations.js';
import { type ExportServices, StoredOutbox } from './outbox.js';
import { dueAt } from './schedule.js';
import type { Wiring } from '../runtime/wiring.js';

const BACKGROUND_PATIENCE_MS = 10_000;
/** A busy agent then costs the server a request every few seconds, not one for each event. */
const FORWARDING_REST_MS = 3000;

export class Destination {
  readonly name: string;
  readonly outbox: StoredOutbox;
  readonly #create: Wiring['exporters'][number]['create'];
  readonly #services: ExportServices;
  readonly #queue = new SerialQueue();
  #rounds = 0;
  #restsUntil = 0;

  constructor(services: ExportServices, { id, create, routes }: Wiring['exporters'][number]) {
    this.name = id;
    this.outbox = new StoredOutbox(services, { key: `exporter ${id}`, name: id }, routes);
    this.#create = create;
    this.#services = services;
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
  async sendOnce(signal: AbortSignal): Promise<ExportResult> {
    return this.#rounds > 0 ? nothingSent(this.name) : this.#round({ mode: 'passing', patience_ms: 0, signal });
  }

  sendAsked({ resend, ...request }: ExportRequest, signal: AbortSignal): Promise<ExportResult> {
    return this.#round({ mode: 'asked', ...request, signal }, resend);
  }

  /** Waits for the round in progress, whose batch may hold the very runs. */
  async erase(erasure: Erasure): Promise<number> {
    const made = await this.#create().catch(() => undefined);
    const erase = made && 'erase' in made ? made.erase?.bind(made) : undefined;
    return erase ? this.#queue.run(() => erase(erasure)) : 0;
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
    const rested = this.#services.clock() + this.#restLeftMs();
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
    return made && 'forward' in made ? new ForwardQueue(this.#services, this.outbox, made) : undefined;
  }

  #round(request: Omit<Round, 'clock'>, rewind = false): Promise<ExportResult> {
    this.#rounds++;
    return this.#queue
      .run(async () => {
        await applyExclusions(this.#services.store, this.#services.wiring.routes);
        if (rewind) await this.outbox.rewind();
        const { name, outbox } = this;
        const round = { ...request, clock: this.#services.clock };
        const create = this.#create as () => Promise<Exporter>;
        return (await this.#forwardQueue())?.deliver(name, round) ?? deliver({ name, outbox, create }, round);
      })
      .finally(() => this.#rounds--);
  }
}
