// An adapter's samples are whatever the real receivers and importers hand it from the recordings.
import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { RoutedIntake } from '../../pipelines/ingest/intake.js';
import { writeStore } from '../plugins/agents/opencode/support.js';
import { withRuntime } from '../support/in-process.js';
import { FIXTURES, Sandbox, filesUnder, scenariosOf } from '../support/sandbox.js';

/** Runs `work` on real pipelines, and resolves to the records that were pushed, as one sample for each source. */
export async function pushedDuring(box, work) {
  const samples: { format: string; uri: string; records: Record<string, unknown>[] }[] = [];
  const { open } = Object.getOwnPropertyDescriptors(RoutedIntake.prototype);
  const spy = vi.spyOn(RoutedIntake.prototype, 'open').mockImplementation(function (this: RoutedIntake, ...args) {
    const feed = open.value!.apply(this, args);
    const push = feed.push.bind(feed);
    const records: Record<string, unknown>[] = [];
    samples.push({ format: args[0].name, uri: args[1], records });
    feed.push = (record, arrival) => {
      records.push(structuredClone(record) as Record<string, unknown>);
      return push(record, arrival);
    };
    return feed;
  });
  await withRuntime(box, work).finally(() => spy.mockRestore());
  return samples;
}

/** Everything in `test/fixtures/AGENT`: session files, hook logs and telemetry. Empty if there is no such folder. */
export async function recordedSamples(agent) {
  if (!fs.existsSync(path.join(FIXTURES, agent))) return [];
  const box = new Sandbox();
  const [hooks, otlp]: string[][] = [[], []];
  for (const scenario of scenariosOf(agent)) {
    const restored = (part) => {
      const from = path.join(FIXTURES, agent, scenario, part);
      return fs.existsSync(from) ? [box.restore(from, path.join(scenario, part))] : [];
    };
    if (fs.existsSync(path.join(FIXTURES, agent, scenario, 'home'))) box.lay(agent, scenario);
    for (const file of restored('store.sql'))
      writeStore(box, [fs.readFileSync(file, 'utf8')], `.local/share/opencode/opencode-${scenario}.db`);
    hooks.push(...restored('hooks.jsonl'));
    otlp.push(...restored('otlp').flatMap(filesUnder));
  }
  return pushedDuring(box, async ({ ask }) => {
    await ask('scan', {});
    if (hooks.length > 0) await ask('import', { profile: `${agent}-hooks`, paths: hooks });
    if (otlp.length > 0) await ask('import', { profile: 'otlp', paths: otlp });
  });
}
