// The contract test for exporters.
import type { RunDetail } from '../model/run-detail.js';
import type { Exporter } from '../plugin/exporter.js';
import type { Plugin } from '../plugin/plugin.js';
import { sampleRuns } from './sample-session.js';
import { Trial, type TrialOptions, inTime, must, rejects, same, stored } from './assertions.js';

interface ExporterOptions extends TrialOptions {
  /** The ids of the runs that have reached the destination. */
  delivered(this: void): readonly string[] | Promise<readonly string[]>;
  /** Makes the destination fail, or work again. */
  setDown(this: void, down: boolean): unknown;
}

const OUTAGE_MS = 200;

/**
 * Checks that an exporter honours abort, never calls a failed batch delivered, recovers, and takes a batch twice.
 *
 * @example
 * await checkExporter(webhook, {
 *   config: { url: mock.url },
 *   delivered: () => mock.received.map((run) => run.id),
 *   setDown: (down) => (mock.status = down ? 503 : 200),
 * });
 */
export const checkExporter = (plugin: Plugin<'exporter'>, options: ExporterOptions): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const { delivered, setDown } = options;
    const create = (): Promise<Exporter> => trial.create() as Promise<Exporter>;
    const exporter = await create();
    const runs = sampleRuns();
    const context = { revisions: Object.fromEntries(runs.map(({ id }, at) => [id, at + 1])), evidence: {} };
    const send = (
      batch: readonly RunDetail[],
      signal = new AbortController().signal,
      to = exporter,
    ): Promise<unknown> => inTime(to.export(batch, signal, context), 'the export');
    // To resolve is to move the cursor, so a batch that was not sent has to be rejected.
    const refuses = (signal: AbortSignal): Promise<boolean> =>
      inTime(
        rejects(() => exporter.export(stored(runs), signal, context)),
        'an aborted export',
      );

    await trial.that('honours abort', async () => {
      const refused = await refuses(AbortSignal.abort());
      must((await delivered()).length === 0, 'it sent runs although the signal was aborted');
      must(refused, 'it resolved although it sent nothing');
    });
    await trial.that('reports an outage', async () => {
      await setDown(true);
      try {
        must(await refuses(AbortSignal.timeout(OUTAGE_MS)), 'it resolved while its destination was down');
      } finally {
        await setDown(false);
      }
    });
    await trial.that('delivers before it resolves', async () => {
      const batch = stored(runs);
      await send(batch);
      const arrived = await delivered();
      for (const { id } of runs) must(arrived.includes(id), `the run ${id} has not arrived`);
      must(same(batch, runs), 'it changed the runs that it was given');
    });
    await trial.that('takes a repeated batch', async () => {
      for (const instance of [exporter, await create()]) await send(stored(runs), undefined, instance);
    });
  });
