/** What is counted at each stage of the pipelines, and whether it is counted for each adapter. */
export const COUNTS = {
  adapter_records: { by_adapter: true, help: 'Records given to an adapter' },
  adapter_rejected_records: { by_adapter: true, help: 'Records that an adapter refused' },
  adapter_unknown_records: { by_adapter: true, help: 'Records of a kind that an adapter does not know' },
  redactor_passed_events: { by_adapter: true, help: 'Events that came through the allow-list and the redactors' },
  redactor_excluded_sessions: { by_adapter: true, help: 'Sessions that were found to be of an excluded project' },
  store_new_events: { by_adapter: false, help: 'Events that were stored, copies aside' },
  store_commits: { by_adapter: false, help: 'Batches that were made durable' },
  store_commit_seconds: { by_adapter: false, help: 'Time spent on batches, with the wait for other writes' },
  store_failed_commits: { by_adapter: false, help: 'Batches that could not be written' },
  engine_sessions: { by_adapter: false, help: 'Reconstructions of a session' },
  engine_seconds: { by_adapter: false, help: 'Time spent on reconstruction' },
};

export type CountName = keyof typeof COUNTS;

/** Totals since the start of this process. Every command keeps them, so they are plain numbers. */
export class PipelineMetrics {
  readonly #totals = new Map<CountName, Map<string, number>>();

  add(name: CountName, amount: number, adapter = ''): void {
    const totals = this.#totals.get(name) ?? new Map<string, number>();
    this.#totals.set(name, totals.set(adapter, (totals.get(adapter) ?? 0) + amount));
  }

  totals(name: CountName): [adapter: string, total: number][] {
    return [...(this.#totals.get(name) ?? [])];
  }
}
