// Builds the spans that the SDK's serializer takes. A tracer would replace our ids and past times.
import {
  type Attributes,
  type HrTime,
  type SpanContext,
  SpanKind,
  type SpanStatus,
  SpanStatusCode,
  TraceFlags,
} from '@opentelemetry/api';
import { type Resource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { shortHash } from '../../../core/model/ids.js';
import type { Run } from '../../../core/model/run.js';
import { EXPORT_MARK } from '../../../core/plugin/telemetry.js';
import { LAYOUT_VERSION } from '../../adapters/exported-runs/packing.js';

type Values = Record<string, Attributes[string] | null>;

/** The fields that vary between spans. Times are milliseconds since 1970, and attributes without a value are left out. */
export interface SpanData {
  id: string;
  parent?: string;
  name: string;
  start: number;
  end: number;
  status?: SpanStatus;
  attributes: Values;
  events?: { name: string; time: number; attributes: Values }[];
}

const SCOPE = { name: 'skill-runtime-intelligence', version: String(LAYOUT_VERSION) };

const hrTime = (ms: number): HrTime => [Math.floor(ms / 1000), (ms % 1000) * 1e6];

const present = (values: Values): Attributes =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value != null)) as Attributes;

const resources = new Map<string, Resource>();

/** The agent is the service, unless OTEL_SERVICE_NAME or OTEL_RESOURCE_ATTRIBUTES says otherwise. */
function resourceOf(agent: string): Resource {
  const resource =
    resources.get(agent) ??
    resourceFromAttributes({ 'service.name': agent }).merge(detectResources({ detectors: [envDetector] }));
  resources.set(agent, resource);
  return resource;
}

export function readableSpans(run: Run, spans: readonly SpanData[]): ReadableSpan[] {
  const traceId = shortHash(run.id, 32);
  const contextOf = (spanId: string): SpanContext => ({ traceId, spanId, traceFlags: TraceFlags.SAMPLED });
  return spans.map(({ id, parent, name, start, end, status, attributes, events = [] }) => ({
    name,
    kind: SpanKind.INTERNAL,
    spanContext: () => contextOf(id),
    parentSpanContext: parent === undefined ? undefined : contextOf(parent),
    startTime: hrTime(start),
    endTime: hrTime(end),
    duration: hrTime(end - start),
    status: status ?? { code: SpanStatusCode.UNSET },
    attributes: present({ ...attributes, 'skill.runtime.run_id': run.id, [EXPORT_MARK]: LAYOUT_VERSION }),
    events: events.map((event) => ({ ...event, time: hrTime(event.time), attributes: present(event.attributes) })),
    links: [],
    ended: true,
    resource: resourceOf(run.agent),
    instrumentationScope: SCOPE,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }));
}
