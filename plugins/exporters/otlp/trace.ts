// One run as one trace: the root, a span for each load and call, one around each subagent, and the packed evidence.
import { SpanStatusCode } from '@opentelemetry/api';
import { stableId } from '../../../core/model/ids.js';
import { groupBy } from '../../../core/util/lists.js';
import type { RunDetail, TimelineEntry } from '../../../core/model/run-detail.js';
import type { ExportContext } from '../../../core/plugin/exporter.js';
import { pack } from '../../adapters/exported-runs/packing.js';
import type { SpanData } from './readable.js';
import { prefixed, rootSpan } from './root-span.js';

/** Viewers slow down, and backends refuse a trace, somewhere beyond this. */
const MAX_STEPS = 1000;
const NAME_LENGTH = 100;
const LABEL_LENGTH = 1000;

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

const hasFailed = ({ status }: TimelineEntry): boolean => status === 'failed' || status === 'denied';
const isLoad = ({ stage }: TimelineEntry): boolean => stage === 'activation' || stage === 'instructions';
const isCall = ({ evidence }: TimelineEntry): boolean => evidence.some(({ type }) => type.startsWith('tool.'));
const isStep = (entry: TimelineEntry): boolean => isLoad(entry) || isCall(entry);

/** In a run too long to show whole: loads and highlights, then failures, then the skill's own files and outputs, then the rest. */
const weightOf = (entry: TimelineEntry): number =>
  isLoad(entry) || entry.highlight ? 0 : hasFailed(entry) ? 1 : entry.stage === 'execution' ? 3 : 2;

function stepSpan(entry: TimelineEntry, run: RunDetail, parent: string): SpanData {
  const { label, stage, status, exit_code, grade, link, evidence } = entry;
  const start = Date.parse(entry.at);
  const byTool = isCall(entry) || (stage === 'activation' && run.activation.mode === 'tool');
  const failure = status === 'denied' ? 'denied' : exit_code ? `exit ${exit_code}` : 'failed';
  const resource = run.resources.find((use) => evidence.some(({ event_id }) => event_id === use.event_id));
  return {
    id: entry.id,
    parent,
    name: cut(stage === 'activation' ? `load ${run.skill}: ${label}` : label, NAME_LENGTH),
    start,
    end: start + Math.max(0, entry.duration_ms ?? 0),
    status: hasFailed(entry) ? { code: SpanStatusCode.ERROR, message: failure } : undefined,
    attributes: {
      'gen_ai.operation.name': byTool ? 'execute_tool' : null,
      'gen_ai.tool.name': entry.tool,
      'gen_ai.skill.name': isLoad(entry) || resource ? run.skill : null,
      'gen_ai.skill.resource.name': resource?.path,
      'process.exit.code': exit_code,
      'error.type': hasFailed(entry) ? status : null,
      ...prefixed({
        stage,
        status,
        grade,
        highlight: entry.highlight,
        link_basis: link.basis,
        link_grade: link.grade,
        channels: [...new Set(evidence.map((cited) => cited.channel))].join(','),
        label: label.length > NAME_LENGTH ? cut(label, LABEL_LENGTH) : null,
      }),
    },
  };
}

function subagentSpan(thread: string, entries: readonly TimelineEntry[], run: RunDetail, root: SpanData): SpanData {
  const first = entries.reduce((time, { at }) => Math.min(time, Date.parse(at)), root.end);
  const start = Math.max(first, root.start);
  const last = entries.reduce((time, entry) => Math.max(time, Date.parse(entry.at) + (entry.duration_ms ?? 0)), start);
  return {
    id: stableId(run.id, 'thread', thread),
    parent: root.id,
    name: 'subagent',
    start,
    end: Math.min(last, root.end),
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.id': thread,
      ...prefixed({ stage: 'execution' }),
    },
  };
}

export function spansOfRun(run: RunDetail, { revisions, evidence }: ExportContext): SpanData[] {
  const steps = run.timeline.filter(isStep);
  const shown = new Set(steps.toSorted((a, b) => weightOf(a) - weightOf(b)).slice(0, MAX_STEPS));
  const root = rootSpan(
    run,
    run.timeline.filter((entry) => !isStep(entry)),
    {
      revision: revisions[run.id],
      omitted_spans: steps.length - shown.size || null,
      evidence_omitted: evidence[run.id] ? null : true,
    },
  );
  const subagents = new Map<string | null, SpanData>();
  for (const [thread, entries] of groupBy(run.timeline, (entry) => entry.thread_id))
    if (thread !== null && thread !== run.thread_id) subagents.set(thread, subagentSpan(thread, entries, run, root));
  const children = steps
    .filter((entry) => shown.has(entry))
    .map((entry) => stepSpan(entry, run, (subagents.get(entry.thread_id) ?? root).id));
  const session = evidence[run.id];
  // Other evidence makes another span, so that a backend that keeps only the first copy of a span loses none.
  const evidenceSpans = (session ? pack(session) : []).map(
    ({ digest, attributes }): SpanData => ({
      id: stableId(run.id, digest),
      parent: root.id,
      name: 'evidence for sri import',
      start: root.end,
      end: root.end,
      attributes,
    }),
  );
  return [root, ...subagents.values(), ...children, ...evidenceSpans];
}
