// The span that stands for the whole run: its verdict, checks and findings as attributes, and their details as events.
import { type SpanStatus, SpanStatusCode } from '@opentelemetry/api';
import { isDeviation } from '../../../core/model/adherence.js';
import { FRICTION_KINDS } from '../../../core/model/friction.js';
import { stableId } from '../../../core/model/ids.js';
import type { RunDetail, TimelineEntry } from '../../../core/model/run-detail.js';
import { statusOf } from '../../../core/model/run-status.js';
import type { Check, Finding, Run } from '../../../core/model/run.js';
import type { SpanData } from './readable.js';

/** The SDKs' default limit, which backends are built to expect. */
const MAX_EVENTS = 128;

type Values = SpanData['attributes'];
type SpanEvent = NonNullable<SpanData['events']>[number];

export const prefixed = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`skill.runtime.${name}`, value]));

const checkWords = ({ status, strength, kind, target }: Check): string =>
  `${status}: ${strength === 'prohibited' ? 'no ' : ''}${kind} ${target}`;

const checkEvent = (check: Check): [string, Values] => [
  `check ${checkWords(check)}`,
  prefixed({
    'check.name': check.name,
    'check.kind': check.kind,
    'check.target': check.target,
    'check.strength': check.strength,
    'check.status': check.status,
    'check.reason': check.reason,
    'check.source': `${check.file}:${check.line}`,
    'check.skill_line': check.skill_line,
    'check.drafted': check.drafted,
  }),
];

const findingEvent = ({ code, verdict, stage, target, message, grade }: Finding): [string, Values] => [
  `finding ${code}`,
  prefixed({ 'finding.code': code, 'finding.target': target, 'finding.message': message, verdict, stage, grade }),
];

/** An unchecked run is no pass, so its status stays unset. */
function spanStatus(run: Run): SpanStatus | undefined {
  if (run.verdict === 'failed') return { code: SpanStatusCode.ERROR, message: run.summary };
  return statusOf(run) === 'ok' ? { code: SpanStatusCode.OK } : undefined;
}

/** Some backends, such as Langfuse, drop a span's events, so the checks and findings are also listed as attributes. */
function listsOf({ checks, findings }: Run): Values {
  const listed = (lines: string[]): string[] | null => (lines.length > 0 ? lines.slice(0, MAX_EVENTS) : null);
  const deviationsFirst = checks.toSorted((a, b) => Number(isDeviation(b)) - Number(isDeviation(a)));
  return {
    checks: listed(deviationsFirst.map((check) => `${checkWords(check)} (${check.file}:${check.line})`)),
    findings: listed(findings.map(({ code, message }) => `${code}: ${message}`)),
  };
}

const attributesOf = (run: Run): Values => ({
  'gen_ai.skill.name': run.skill,
  'gen_ai.agent.name': run.agent,
  'gen_ai.agent.version': run.agent_version,
  'gen_ai.conversation.id': run.session_id,
  'session.id': run.session_id,
  'gen_ai.response.model': run.model,
  'gen_ai.usage.input_tokens': run.tokens.input || null,
  'gen_ai.usage.cache_read.input_tokens': run.tokens.cached || null,
  'gen_ai.usage.output_tokens': run.tokens.output || null,
  'error.type': run.verdict === 'failed' ? run.findings.find(({ verdict }) => verdict === 'failed')?.code : null,
  ...prefixed({
    name: run.skill,
    verdict: run.verdict,
    adherence: run.adherence,
    unchecked_reason: run.unchecked_reason,
    first_boundary: run.first_boundary,
    summary: run.summary,
    ...listsOf(run),
    loaded: run.loaded,
    grade: run.activation.grade,
    activation_mode: run.activation.mode,
    version: run.version?.digest,
    version_basis: run.version?.basis,
    reported: run.outcome.reported,
    verification: run.outcome.verification,
    channels: run.channels.join(','),
    project: run.project,
    repository: run.repository,
    tool_calls: run.tool_calls,
    parent_run_id: run.parent_run_id,
    turns: run.turns,
    working_ms: run.working_ms,
    waiting_ms: run.waiting_ms,
    ...Object.fromEntries(FRICTION_KINDS.map((kind) => [`friction.${kind}`, run.friction[kind]])),
    ...Object.fromEntries(Object.entries(run.stages).map(([stage, status]) => [`stages.${stage}`, status])),
  }),
});

/** `entries` are the timeline entries that are not spans. */
export function rootSpan(run: RunDetail, entries: readonly TimelineEntry[], more: Values): SpanData {
  const [start, end] = [Date.parse(run.started_at), Date.parse(run.ended_at)];
  const atEnd = ([name, attributes]: [string, Values]): SpanEvent => ({ name, time: end, attributes });
  // The request comes before the run begins and the agent's last word after it, but viewers draw events on the span.
  const timelineEvent = ({ label, at, stage, grade, highlight }: TimelineEntry): SpanEvent => ({
    name: label,
    time: Math.min(Math.max(Date.parse(at), start), end),
    attributes: prefixed({ stage, grade, highlight }),
  });
  // The most important events come first, as the list may be cut.
  const events = [
    ...[...run.findings.map(findingEvent), ...run.checks.filter(isDeviation).map(checkEvent)].map(atEnd),
    ...entries.filter((entry) => entry.highlight).map(timelineEvent),
    ...run.checks.filter((check) => !isDeviation(check)).map((check) => atEnd(checkEvent(check))),
    ...entries.filter((entry) => !entry.highlight).map(timelineEvent),
  ];
  return {
    id: stableId(run.id),
    name: `skill ${run.skill}`,
    start,
    end,
    status: spanStatus(run),
    attributes: {
      ...attributesOf(run),
      ...prefixed({ ...more, omitted_events: events.length > MAX_EVENTS ? events.length - MAX_EVENTS : null }),
    },
    events: events.slice(0, MAX_EVENTS).sort((a, b) => a.time - b.time),
  };
}
