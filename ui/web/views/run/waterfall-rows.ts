// Arranges a timeline as a tree: subagents under the thread that began them, and repeats folded.
import { groupBy, plural } from '../../../../core/util/lists.js';
import type { RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import { groupAdjacent, isRepeat } from '../../../shared/timeline.js';

export type Row =
  | { kind: 'entry'; entries: [TimelineEntry] }
  /** `entries` holds all that lies below it, at any depth. */
  | { kind: 'subagent' | 'repeat' | 'routine'; label: string; entries: TimelineEntry[]; children: Row[] };

/** This many consecutive calls that do not concern the skill are folded into one row. */
const MIN_ROUTINE_ROWS = 8;

type Thread = string | null;

const entriesOf = (rows: readonly Row[]): TimelineEntry[] => rows.flatMap((row) => row.entries);

/** The first rows of a long list, and every later one that holds a highlight or an event that a finding cites. */
export function firstRows(rows: readonly Row[], most: number, findings: RunDetail['findings']): Row[] {
  const cited = new Set(findings.flatMap(({ evidence }) => evidence));
  const matters = ({ highlight, evidence }: TimelineEntry): boolean =>
    Boolean(highlight) || evidence.some(({ event_id }) => cited.has(event_id));
  return rows.filter((row, at) => at < most || row.entries.some(matters));
}

const isRepeatedRow = (a: Row, b: Row): boolean =>
  a.kind === 'entry' && b.kind === 'entry' && isRepeat(a.entries[0], b.entries[0]);

function fold(rows: readonly Row[], isRoutine: (entry: TimelineEntry) => boolean): Row[] {
  const repeats = groupAdjacent(rows, isRepeatedRow).map((children): Row => {
    const entries = entriesOf(children);
    return children.length > 1 ? { kind: 'repeat', label: entries[0]?.label ?? '', entries, children } : children[0];
  });
  const routine = (row: Row): boolean => row.kind !== 'subagent' && row.entries.every(isRoutine);
  return groupAdjacent(repeats, (a, b) => routine(a) && routine(b)).flatMap((children): Row[] => {
    const entries = entriesOf(children);
    if (children.length < MIN_ROUTINE_ROWS) return children;
    return [{ kind: 'routine', label: plural(entries.length, 'other call'), entries, children }];
  });
}

export function waterfallRows({
  timeline,
  checks,
  findings,
}: Pick<RunDetail, 'timeline' | 'checks' | 'findings'>): Row[] {
  const cited = new Set([...checks, ...findings].flatMap(({ evidence }) => evidence));
  const isRoutine = (entry: TimelineEntry): boolean =>
    entry.stage === 'execution' && !entry.highlight && !entry.evidence.some(({ event_id }) => cited.has(event_id));
  const order = new Map(timeline.map((entry, at) => [entry, at]));
  const placeOf = (row: Row): number => order.get(row.entries[0] as TimelineEntry) ?? 0;
  const threads = groupBy(timeline, (entry): Thread => entry.thread_id);
  const began = [...threads.keys()];
  // A parent that is unknown, or that began later, is replaced by the main thread. That also rules out a loop.
  const parentOf = (thread: Thread): Thread => {
    const parent = threads.get(thread)?.[0]?.parent_thread_id ?? null;
    return began.slice(0, began.indexOf(thread)).includes(parent) ? parent : null;
  };
  const subagents = groupBy(
    began.filter((thread) => thread !== null),
    parentOf,
  );
  const rowsOf = (thread: Thread): Row[] => {
    const own = (threads.get(thread) ?? []).map((entry): Row => ({ kind: 'entry', entries: [entry] }));
    const nested = (subagents.get(thread) ?? []).map((id): Row => {
      const children = rowsOf(id);
      return { kind: 'subagent', label: `Subagent …${id.slice(-6)}`, entries: entriesOf(children), children };
    });
    return fold(
      [...own, ...nested].sort((a, b) => placeOf(a) - placeOf(b)),
      isRoutine,
    );
  };
  return rowsOf(null);
}
