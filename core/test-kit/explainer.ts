// The contract test for explainers.
import { admitInferences } from '../analysis/inferences.js';
import type { Dossier } from '../plugin/explainer.js';
import type { Plugin } from '../plugin/plugin.js';
import { sampleRuns } from './sample-session.js';
import { Trial, type TrialOptions, inTime, must, rejects, same, stored } from './assertions.js';

interface ExplainerOptions extends TrialOptions {
  /** Dossiers to try beside the kit's own, which are a clean run and a failed load. */
  samples?: readonly Dossier[];
}

const sampleDossiers = (): Dossier[] =>
  sampleRuns().map((run) => ({
    run,
    history: [run],
    skills: [{ name: 'invoices', description: 'Bills a customer.', version: 'a'.repeat(64) }],
  }));

/**
 * Checks that an explainer cites only what it was shown, names the missing signals, and takes a bare run.
 *
 * @example
 * await checkExplainer(runbook, { samples: [dossier] });
 */
export const checkExplainer = (plugin: Plugin<'explainer'>, options: ExplainerOptions = {}): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const explainer = await trial.create();
    const dossiers = [...sampleDossiers(), ...(options.samples ?? [])];
    const ask = async (dossier: Dossier, signal = new AbortController().signal): Promise<unknown> =>
      explainer.explain(stored(dossier), signal);
    const checkInferences = async (dossier: Dossier): Promise<number> => {
      const { inferences, dropped } = admitInferences(await inTime(ask(dossier), 'the explanation'), dossier);
      must(dropped === 0, `an inference on ${dossier.run.id} lacks a field, or cites what is not in the dossier`);
      return inferences.length;
    };

    await trial.that('explains a sample, and cites only what it was shown', async () => {
      let inferences = 0;
      for (const dossier of dossiers) inferences += await checkInferences(dossier);
      must(inferences > 0, 'it abstained on every dossier; give it one that it explains as a sample');
    });
    await trial.that('takes a run with no timeline, checks or skills', async () => {
      for (const { run } of dossiers) {
        const bare = { ...run, timeline: [], checks: [], resources: [], findings: [], version: null };
        await checkInferences({ run: bare, history: [bare], skills: [] });
      }
    });
    await trial.that('ends when aborted', async () => {
      for (const dossier of dossiers)
        await inTime(
          rejects(() => ask(dossier, AbortSignal.abort())),
          'an aborted explanation',
        );
    });
    await trial.that('is pure, if it is offline', async () => {
      for (const dossier of explainer.offline ? dossiers : [])
        must(same(await ask(dossier), await ask(dossier)), `it gave two answers on ${dossier.run.id}`);
    });
  });
