// The contract test for adapters.
import { setTimeout as pause } from 'node:timers/promises';
import { isRejection, messageOf } from '../util/errors.js';
import { NAME } from '../model/facts.js';
import type { Fields } from '../util/json.js';
import { CHANNELS, STAGES } from '../model/vocabulary.js';
import { type Adapter, type Format, LINE_START_BYTES } from '../plugin/adapter.js';
import type { Plugin } from '../plugin/plugin.js';
import { readSkillFolder } from '../skills/read-folder.js';
import { mutations, withMarker } from './mutations.js';
import { type AdapterOutcome, readAll } from './run-adapter.js';
import { Trial, type TrialOptions, must, same, stored } from './assertions.js';

interface Sample {
  /** The name of the format that reads it. */
  format: string;
  /** One source, such as a session file, in order. */
  records: readonly Fields[];
  /** What `begin` is given. */
  uri?: string;
}

interface AdapterOptions extends TrialOptions {
  /** At least one for each format. */
  samples: readonly Sample[];
  /** A word that the samples hold in prompts, answers and tool output, and in no name or path. Default: `CANARY`. */
  marker?: string;
}

interface Reading extends Sample {
  reader: Format<unknown>;
  begin(this: void): unknown;
  outcomes: AdapterOutcome[];
}

function readingOf(adapter: Adapter, sample: Sample): Reading {
  const reader = adapter.formats.find(({ name }) => name === sample.format);
  must(reader, `it has no format "${sample.format}"`);
  const begin = (): unknown => reader.begin(sample.uri ?? '/sample.jsonl');
  return { ...sample, reader, begin, outcomes: readAll(reader, begin(), stored(sample.records)) };
}

const recordLabel = ({ format }: Sample, at: number): string => `${format}, record ${at + 1}`;

const stateBefore = ({ begin, outcomes }: Reading, at: number): unknown =>
  stored(at === 0 ? begin() : outcomes[at - 1]?.state);

function declares({ formats }: Adapter): void {
  for (const { name, version, channel, capabilities } of formats) {
    must(NAME.test(name) && formats.filter((other) => other.name === name).length === 1, `"${name}" is no unique name`);
    must(Number.isSafeInteger(version), `the version of ${name} is not a whole number`);
    must(CHANNELS.includes(channel), `the channel of ${name} is none of ${CHANNELS.join(', ')}`);
    for (const stage of capabilities.stages) must(STAGES.includes(stage), `${name} has the unknown stage "${stage}"`);
  }
}

function readsSamples({ formats }: Adapter, readings: readonly Reading[]): void {
  for (const reading of readings) {
    for (const [at, { rejected, events }] of reading.outcomes.entries()) {
      must(!rejected, `${recordLabel(reading, at)} was rejected: ${rejected}`);
      const lineStart = JSON.stringify(reading.records[at]).slice(0, LINE_START_BYTES);
      must(
        events.length === 0 || !reading.reader.skips?.(lineStart, stateBefore(reading, at) as object),
        `${recordLabel(reading, at)} has events, yet is skipped`,
      );
    }
  }
  for (const { name } of formats) {
    const outcomes = readings.filter(({ format }) => format === name).flatMap((reading) => reading.outcomes);
    must(
      outcomes.some(({ events }) => events.length > 0),
      `no sample gives an event of ${name}`,
    );
  }
}

function repeats(first: Reading, adapter: Adapter): void {
  const at = readingOf(adapter, first).outcomes.findIndex((outcome, each) => !same(outcome, first.outcomes[each]));
  must(at < 0, `${recordLabel(first, at)} gave something else the second time`);
}

/** Backwards, so that whatever the adapter keeps outside its state is of no help. */
function resumes(reading: Reading): void {
  for (const [at, record] of [...reading.records.entries()].reverse()) {
    const [outcome] = readAll(reading.reader, stateBefore(reading, at), [stored(record)], at);
    must(
      same(outcome, reading.outcomes[at]),
      `${recordLabel(reading, at)} reads otherwise once the state has been JSON`,
    );
  }
}

/** The rest of a telemetry record is made by sri's decoder, and always has the right types. */
const SENDER_FIELDS = /\.(attributes|resource)\./;

function survives(reading: Reading, done: Map<string, Set<string>>): void {
  const { reader, records, outcomes } = reading;
  const ignore = (): void => undefined;
  for (const [position, whole] of records.entries()) {
    // Records that give the same kinds of event take much the same path, so each field is tried once for them all.
    const kind = [reader.name, ...new Set(outcomes[position]?.events.map(({ fact }) => fact.type))].join();
    const places = done.get(kind) ?? new Set();
    done.set(kind, places);
    for (const { change, record } of mutations(whole, places)) {
      if (reader.channel === 'otel' && !SENDER_FIELDS.test(change)) continue;
      const state = stateBefore(reading, position);
      const context = {
        state,
        position,
        emit: ignore,
        relay: ignore,
        unknown: ignore,
        hashPrompt: (text: string) => text.trim(),
      };
      try {
        reader.recognises(record);
        for (const each of [record, ...records.slice(position + 1, position + 2)]) reader.read(each, context);
      } catch (error) {
        must(isRejection(error), `${recordLabel(reading, position)} with ${change} threw "${messageOf(error)}"`);
      }
    }
  }
}

function keepsNoProse(reading: Reading, marker: string): void {
  const marked = readAll(
    reading.reader,
    reading.begin(),
    reading.records.map((record) => withMarker(record, marker)),
  );
  for (const [at, outcome] of [...reading.outcomes.entries(), ...marked.entries()]) {
    for (const [part, value] of Object.entries(outcome))
      must(!JSON.stringify([value]).includes(marker), `${marker} is in "${part}" after ${recordLabel(reading, at)}`);
  }
}

async function searchesEmptyHome({ agent, formats }: Adapter, home: string): Promise<void> {
  for (const { format } of (await agent?.sessionFolders()) ?? [])
    must(
      formats.some(({ name }) => name === format.name),
      `${format.name} is not among its formats`,
    );
  const projects = [`${home}/gone`];
  agent?.skills?.roots(projects);
  await agent?.skills?.find({ projects, read: readSkillFolder });
}

/**
 * Checks that an adapter is deterministic, resumes at any record, survives mangled records and keeps no prose.
 *
 * @example
 * await checkAdapter(acme, { samples: [{ format: 'acme-log', records }] });
 */
export const checkAdapter = (plugin: Plugin<'adapter'>, options: AdapterOptions): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const { samples, marker = 'CANARY' } = options;
    const adapter = await trial.create();
    const readings = samples.map((sample) => readingOf(adapter, sample));
    await trial.that('declares its formats', () => declares(adapter));
    await trial.that('reads its samples', () => readsSamples(adapter, readings));
    await trial.that('is deterministic', async () => {
      // Long enough for a look at the clock to show.
      await pause(5);
      for (const instance of [adapter, await trial.create()]) for (const each of readings) repeats(each, instance);
    });
    await trial.that('resumes from saved state', () => readings.forEach(resumes));
    await trial.that('survives mangled records', () => {
      const done = new Map<string, Set<string>>();
      for (const reading of readings) survives(reading, done);
    });
    await trial.that('keeps no prose', () => {
      must(samples.length === 0 || JSON.stringify(samples).includes(marker), `no sample holds ${marker}`);
      for (const reading of readings) keepsNoProse(reading, marker);
    });
    await trial.that('works where its agent is not installed', () => searchesEmptyHome(adapter, trial.home));
  });
