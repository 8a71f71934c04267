// The contract test for engines.
import { setTimeout as pause } from 'node:timers/promises';
import type { Event } from '../model/event.js';
import { stableId } from '../model/ids.js';
import type { EngineInput, EngineResult } from '../plugin/engine.js';
import type { Plugin } from '../plugin/plugin.js';
import { sampleInput } from './sample-session.js';
import { Trial, type TrialOptions, must, same, stored } from './assertions.js';

interface EngineOptions extends TrialOptions {
  /** Sessions to try beside the kit's own. */
  samples?: readonly EngineInput[];
}

const SEEDS = [1, 2, 3, 4];

const shuffled = (events: readonly Event[], seed: number): Event[] =>
  events
    .map((event, at) => ({ event, rank: stableId(seed, at) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ event }) => event);

/**
 * Checks that an engine is pure, is indifferent to order and duplicates, and takes a session with events missing.
 *
 * @example
 * await checkEngine(strictEngine);
 */
export const checkEngine = (plugin: Plugin<'engine'>, options: EngineOptions = {}): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const engine = await trial.create();
    const inputs = [sampleInput(), ...(options.samples ?? [])];
    const run = (input: EngineInput, events = input.events, on = engine): EngineResult =>
      on.reconstruct({ ...input, events: stored(events) });
    const results = inputs.map((input) => stored(run(input)));
    const agrees = (variants: (events: readonly Event[]) => (readonly Event[])[], on = engine): void => {
      for (const [at, input] of inputs.entries()) {
        for (const events of variants(input.events))
          must(same(run(input, events, on), results[at]), `session ${events[0]?.session_id} gave another result`);
      }
    };

    await trial.that('finds runs, and cites only what it was given', () => {
      must(
        results.some(({ runs }) => runs.length > 0),
        'it found no run',
      );
      for (const [at, { runs, relationships }] of results.entries()) {
        const runIds = new Set(runs.map(({ id }) => id));
        const eventIds = new Set(inputs[at]?.events.map(({ id }) => id));
        must(runIds.size === runs.length, 'two runs have one id');
        for (const { run_id, event_id } of relationships)
          must(runIds.has(run_id) && eventIds.has(event_id), `the link from ${event_id} to ${run_id} has a loose end`);
      }
    });
    await trial.that('is pure', async () => {
      await pause(5);
      for (const instance of [engine, await trial.create()]) agrees((events) => [events], instance);
      for (const input of inputs) {
        const events = stored(input.events);
        engine.reconstruct({ ...input, events });
        must(same(events, input.events), 'it changed the events that it was given');
      }
    });
    await trial.that('is indifferent to order', () =>
      agrees((events) => [events.toReversed(), ...SEEDS.map((seed) => shuffled(events, seed))]),
    );
    await trial.that('is indifferent to duplicates', () => agrees((events) => [events.flatMap((one) => [one, one])]));
    await trial.that('takes part of a session', () => {
      for (const input of inputs) {
        for (const seed of SEEDS)
          run(input, shuffled(input.events, seed).slice(0, 1 + input.events.length / (seed + 1)));
      }
    });
  });
