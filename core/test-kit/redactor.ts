// The contract test for redactors.
import { setTimeout as pause } from 'node:timers/promises';
import type { Plugin } from '../plugin/plugin.js';
import type { Redactor } from '../plugin/redactor.js';
import { Trial, type TrialOptions, must, same } from './assertions.js';

interface RedactorOptions extends TrialOptions {
  /** Texts that the redactor must change, or folders that it must exclude. */
  samples: readonly string[];
}

const ODD_TEXTS = ['', ' ', '/', 'C:/Users/é', '/a/../%zz', '$& \\1 [(*', '\0\n', '\ud800', '/word'.repeat(200)];

const quoted = (text: string): string => JSON.stringify(text.slice(0, 60));

const answer = (redactor: Redactor, text: string): { clean: string; excluded: boolean } => ({
  clean: redactor.redact ? redactor.redact(text) : text,
  excluded: redactor.excludes ? redactor.excludes(text) : false,
});

/**
 * Checks that a redactor hides its samples, takes any text, and is pure and idempotent.
 *
 * @example
 * await checkRedactor(customers, { samples: ['out/C123456.pdf'] });
 */
export const checkRedactor = (plugin: Plugin<'redactor'>, options: RedactorOptions): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const { samples } = options;
    const redactor = await trial.create();
    const texts = [...samples, ...samples.map((sample) => `${sample} ${sample}`), ...ODD_TEXTS];
    await trial.that('hides its samples', () => {
      must(samples.length > 0, 'there are none');
      for (const sample of samples) {
        const { clean, excluded } = answer(redactor, sample);
        must(excluded || clean !== sample, `${quoted(sample)} came through`);
      }
    });
    await trial.that('takes any text', () => {
      for (const text of texts) {
        const { clean, excluded } = answer(redactor, text);
        must(typeof clean === 'string' && typeof excluded === 'boolean', `a wrong type came back for ${quoted(text)}`);
      }
    });
    await trial.that('is pure', async () => {
      const answers = new Map(texts.map((text) => [text, answer(redactor, text)]));
      await pause(5);
      for (const instance of [redactor, await trial.create()]) {
        for (const text of texts.toReversed().flatMap((each) => [each, each]))
          must(same(answer(instance, text), answers.get(text)), `${quoted(text)} gave two answers`);
      }
    });
    // Events that waited in the queue are redacted a second time.
    await trial.that('is idempotent', () => {
      for (const text of texts) {
        const { clean } = answer(redactor, text);
        must(answer(redactor, clean).clean === clean, `${quoted(text)} changes again on a second pass`);
      }
    });
  });
