// A run with its timeline and sources, as `sri show` and the exporters get it.
import type { FactType, Step } from './facts.js';
import type { Relationship, Run } from './run.js';
import type { CallStatus, Channel, Grade, Stage, TimeSource } from './vocabulary.js';

/** Where an event was read. */
export interface Citation {
  event_id: string;
  type: FactType;
  channel: Channel;
  source_id: string;
  /** The record's place in its source: for a file of lines, the byte offset. */
  locator: number;
  time_source: TimeSource;
}

export const HIGHLIGHTS = ['subagent', 'question', 'refusal', 'skill_load'] as const;
export type Highlight = (typeof HIGHLIGHTS)[number];

/** One occurrence, merged from every channel that saw it. */
export interface TimelineEntry {
  /** The id does not change when more channels report the same occurrence. */
  id: string;
  at: string;
  duration_ms: number | null;
  thread_id: string | null;
  /** The thread that began this one. Null for the main thread, and where it is not known. */
  parent_thread_id: string | null;
  stage: Stage;
  /** In a few words, such as "run scripts/check.sh". */
  label: string;
  /** Set on the entries that show a process's structure. No view folds or omits them. */
  highlight: Highlight | null;
  tool: string | null;
  steps: Step[];
  status: CallStatus;
  exit_code: number | null;
  /** The grade of the fact. */
  grade: Grade;
  /** The link between the entry and this run. */
  link: Pick<Relationship, 'kind' | 'basis' | 'grade'>;
  evidence: Citation[];
}

export interface RunSource {
  id: string;
  uri: string | null;
  channel: Channel;
  /** The channel as it is shown to people. */
  label: string;
  adapter: string;
  adapter_version: number;
  events: number;
}

export interface RunDetail extends Run {
  timeline: TimelineEntry[];
  sources: RunSource[];
}

export const CHANNEL_LABELS: Record<Channel, string> = {
  hook: 'hooks',
  otel: 'OpenTelemetry',
  api: 'API',
  transcript: 'Transcript fallback',
  import: 'imported trace',
  workspace: 'workspace',
};

/** A long run is mostly the agent's own work. What concerns the skill, and what failed, is kept first. */
export function mainSteps(timeline: readonly TimelineEntry[], most: number): TimelineEntry[] {
  const rank = ({ stage, status }: TimelineEntry): number =>
    Number(stage === 'execution') + Number(status !== 'failed');
  const kept = new Set(timeline.toSorted((a, b) => rank(a) - rank(b)).slice(0, most));
  return timeline.filter((entry) => entry.highlight || kept.has(entry));
}
