// The real pipelines in this process, which is many times quicker than starting the CLI for each step.
import { tryOpenRuntime } from '../../pipelines/runtime/open.js';
import { localClient } from '../../pipelines/operations/index.js';
import { envelopeFormat } from '../../plugins/adapters/events/format.js';

/** Opens the sandbox's store for `work`, and closes it after. Warnings are collected, not printed. */
export async function withRuntime(box, work, options = {}) {
  const warnings: string[] = [];
  const log = { info: () => {}, warn: (message) => void warnings.push(message) };
  const runtime = await tryOpenRuntime({ host: box.host, log, ...options });
  if (!runtime) throw new Error('another process owns the store');
  try {
    return await work({ ask: localClient(runtime), runtime, warnings });
  } finally {
    await runtime.store.close();
  }
}

/** Stores live events, as the HTTP API would. */
export async function post(runtime, ...envelopes) {
  const feed = runtime.openIntake(runtime.wiring.routes).open(envelopeFormat, 'POST', 'resume');
  for (const each of envelopes) feed.push(each, { position: 0, time: 0, time_source: 'received' });
  await feed.advance();
  await feed.commit();
}

/** Scans, and resolves to all runs, oldest first. */
export const scannedRuns = (box, options = {}) =>
  withRuntime(
    box,
    async ({ ask }) => {
      await ask('scan', {});
      return (await ask('runs', {})).reverse();
    },
    options,
  );

/** A run in the terms of a fixture's expected.json. */
export const asExpected = (run) => ({
  skill: run.skill,
  loaded: run.loaded,
  mode: run.activation.mode,
  read: [
    ...new Set(
      run.resources
        .filter((use) => use.action === 'read' && !['failed', 'denied'].includes(use.status))
        .map((use) => use.path),
    ),
  ],
  executed: Object.fromEntries(
    run.resources
      .filter((use) => use.action === 'executed' && use.status !== 'denied')
      .map((use) => [use.path, use.exit_code]),
  ),
  written: run.artifacts.map((artifact) => artifact.path),
  verification: run.outcome.verification,
  violated: run.checks
    .filter((check) => check.strength === 'prohibited' && check.status === 'violated')
    .map((check) => check.target),
  verdict: run.verdict,
  first_boundary: run.first_boundary,
});
