// Asks the explainers about one run. Whatever one of them does, only its own row of the inference layer changes.
import { once } from 'node:events';
import { type CitedInference, admitInferences } from '../../core/analysis/inferences.js';
import { messageOf } from '../../core/util/errors.js';
import { stableId } from '../../core/model/ids.js';
import { type RunOutline, outlineOf } from '../../core/model/run-status.js';
import type { Run } from '../../core/model/run.js';
import type { Dossier, Explainer } from '../../core/plugin/explainer.js';
import { type StoredAnswer, dossierOf, saveAnswer, storedAnswers } from '../../core/store/write/inferences.js';
import { packageVersion } from '../../core/util/package-files.js';
import type { RequestOptions } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime/runtime.js';
import { type Wiring, routeOf } from '../runtime/wiring.js';

/** For an explainer that has no time-out of its own. */
const LONGEST_WAIT_MS = 300_000;

export interface ExplainRequest {
  /** A run's id, or the start of it. */
  id: string;
  /** Asks again, although an answer is kept. */
  refresh?: boolean;
  /** Asks only the explainers that need no network, adds what is kept of the others, and writes nothing. */
  offline?: boolean;
}

export interface ExplainerReport {
  id: string;
  status: 'answered' | 'abstained' | 'failed' | 'not_asked';
  explained_at: string | null;
  /** Inferences that were malformed, or cited what does not exist. */
  dropped: number;
  error: string | null;
}

export interface RunExplanation {
  run: RunOutline & Pick<Run, 'agent' | 'first_boundary' | 'summary'>;
  inferences: (CitedInference & { explainer: string })[];
  explainers: ExplainerReport[];
}

interface Inquiry extends ExplainRequest {
  dossier: Dossier;
  kept: StoredAnswer[];
  redact: (text: string) => string;
  save: (answer: StoredAnswer) => Promise<void>;
  signal: AbortSignal | undefined;
}

/** Copies plain data. Unlike `structuredClone`, it shares the strings, which are most of a long run. */
function copyOf<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(copyOf) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = copyOf(copy[key]);
  return copy;
}

/** An explainer that ignores its signal is left behind. */
async function patiently(explainer: Explainer, { dossier, signal }: Inquiry): Promise<unknown> {
  signal?.throwIfAborted();
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(new Error('it did not answer in time')), LONGEST_WAIT_MS);
  signal?.addEventListener('abort', () => over.abort(new Error('it was interrupted')), { signal: over.signal });
  const givenUp = once(over.signal, 'abort').then(() => Promise.reject(over.signal.reason));
  const asked = async (): Promise<unknown> => explainer.explain(copyOf(dossier), over.signal);
  try {
    return await Promise.race([asked(), givenUp]);
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

async function answerOf(wired: Wiring['explainers'][number], inquiry: Inquiry): Promise<StoredAnswer | undefined> {
  const explainer = await wired.create();
  const settings = stableId(wired.settings, packageVersion());
  const kept = inquiry.kept.find((answer) => answer.explainer === wired.id && answer.settings === settings);
  if (!explainer.offline && (inquiry.offline || (kept && !inquiry.refresh))) return kept;
  const admitted = admitInferences(await patiently(explainer, inquiry), inquiry.dossier, inquiry.redact);
  const answer = { ...admitted, explainer: wired.id, settings, explained_at: new Date().toISOString() };
  // An answer that was all wrong is worth asking for again.
  if (!inquiry.offline && (admitted.inferences.length > 0 || admitted.dropped === 0)) await inquiry.save(answer);
  return answer;
}

function reportOf(id: string, result: PromiseSettledResult<StoredAnswer | undefined>): ExplainerReport {
  const silent = { explained_at: null, dropped: 0, error: null };
  if (result.status === 'rejected') return { id, status: 'failed', ...silent, error: messageOf(result.reason) };
  if (!result.value) return { id, status: 'not_asked', ...silent };
  const { inferences, dropped, explained_at } = result.value;
  return { id, status: inferences.length + dropped > 0 ? 'answered' : 'abstained', explained_at, dropped, error: null };
}

export async function explainRun(
  runtime: Pick<Runtime, 'store' | 'wiring' | 'scanner'>,
  request: ExplainRequest,
  options: RequestOptions,
): Promise<RunExplanation> {
  const { store, wiring } = runtime;
  await runtime.scanner.waitForRuns(options);
  const { dossier, revision } = await store.read((db) => dossierOf(db, request.id));
  const { id, agent, first_boundary, summary } = dossier.run;
  const route = routeOf(agent, wiring.routes);
  const inquiry: Inquiry = {
    ...request,
    dossier,
    kept: await store.read((db) => storedAnswers(db, id, revision)),
    redact: (text) => route?.redaction.text(text) ?? text,
    save: (answer) => store.write((db) => saveAnswer(db, id, revision, answer)),
    signal: options.signal,
  };
  const due = wiring.explainers.filter(({ routes }) => route && routes.includes(route));
  const results = await Promise.allSettled(due.map((wired) => answerOf(wired, inquiry)));
  const answers = results.flatMap((result) => (result.status === 'fulfilled' && result.value) || []);
  return {
    run: { ...outlineOf(dossier.run), agent, first_boundary, summary },
    inferences: answers.flatMap(({ explainer, inferences }) => inferences.map((each) => ({ explainer, ...each }))),
    explainers: results.map((result, at) => reportOf(due[at]?.id as string, result)),
  };
}
