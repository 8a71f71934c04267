// Splits a batch of runs into OTLP requests, and sends them in order.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import type { RunDetail } from '../../../core/model/run-detail.js';
import { timerDelay } from '../../../core/util/timers.js';
import type { ExportContext, Exporter, Receipt } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import { otlpVariable } from './endpoint.js';
import type { OtlpOptions } from './index.js';
import { readableSpans } from './readable.js';
import { spansOfRun } from './trace.js';
import { post } from './transport.js';

/** Well below the 4 MiB at which a gRPC hop behind a collector refuses a message. */
const REQUEST_BYTES = 1_000_000;
const DEFAULT_TIMEOUT_MS = 10_000;

async function requestsOf(runs: readonly RunDetail[], context: ExportContext): Promise<ReadableSpan[][]> {
  const requests: ReadableSpan[][] = [];
  let bytes = Infinity;
  for (const run of runs) {
    for (const span of readableSpans(run, spansOfRun(run, context))) {
      const size = JSON.stringify([span.attributes, span.events]).length;
      if (bytes + size > REQUEST_BYTES) {
        requests.push([]);
        bytes = 0;
      }
      requests.at(-1)?.push(span);
      bytes += size;
    }
    // Collection shares this thread.
    await nextTurn();
  }
  return requests;
}

export function otlpSender(url: URL, options: OtlpOptions, env: Host['env']): Exporter {
  const fromEnv = Number(otlpVariable(env, 'TIMEOUT'));
  const usualTimeout = timerDelay(options.timeout_ms ?? (fromEnv > 0 ? fromEnv : DEFAULT_TIMEOUT_MS));
  // A retry goes on from the request that failed, or a rate limit could refuse the same one for ever.
  const inProgress = new WeakMap<readonly RunDetail[], { requests: ReadableSpan[][]; receipt: Receipt }>();
  return {
    async export(runs, signal, context) {
      const batch = inProgress.get(runs) ?? { requests: await requestsOf(runs, context), receipt: { rejected: 0 } };
      inProgress.set(runs, batch);
      const timeoutMs = Math.min(usualTimeout, context.timeout_ms ?? Infinity);
      for (let spans = batch.requests[0]; spans; spans = batch.requests[0]) {
        signal.throwIfAborted();
        const { rejected, message } = await post(spans, { ...options, url, env, timeoutMs, signal });
        batch.receipt = { rejected: batch.receipt.rejected + rejected, message: message ?? batch.receipt.message };
        batch.requests.shift();
      }
      inProgress.delete(runs);
      return batch.receipt;
    },
  };
}
