// The Timeline panel of the run page: a row and a time bar for each step.
import { Blocks, Bot, ChevronDown, ChevronRight, Hand, type LucideIcon, MessageCircleQuestionMark } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { plural } from '../../../../core/util/lists.js';
import type { Highlight, RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import { stageTitle } from '../../../../core/model/vocabulary.js';
import { count, duration } from '../../parts/format.js';
import { Panel } from '../../parts/layout.js';
import { OneLine } from '../../parts/one-line.js';
import { ShowMore } from '../../parts/table.js';
import { inspects } from './inspect.js';
import { entryKey } from './item-keys.js';
import { entryLook } from './items.js';
import { type Row, firstRows, waterfallRows } from './waterfall-rows.js';

const PAGE = 200;
const INDENT_PX = 18;

const HIGHLIGHT_ICONS: Record<Highlight, LucideIcon> = {
  subagent: Bot,
  question: MessageCircleQuestionMark,
  refusal: Hand,
  skill_load: Blocks,
};

const startOf = (entry: TimelineEntry): number => Date.parse(entry.at);
const endOf = (entry: TimelineEntry): number => startOf(entry) + (entry.duration_ms ?? 0);
const wentWrong = ({ status }: TimelineEntry): boolean => status === 'failed' || status === 'denied';

interface Scale {
  from: number;
  length: number;
}

/** The scale is the run's own time. An earlier discovery or a later verification is drawn at the edge. */
function scaleOf(run: RunDetail): Scale | undefined {
  const from = Date.parse(run.started_at);
  const length = Date.parse(run.ended_at) - from;
  return run.duration_ms === null || length <= 0 ? undefined : { from, length };
}

function Bar({ row, scale, tone }: { row: Row; scale: Scale | undefined; tone: string }): ReactNode {
  const start = row.entries.reduce((least, entry) => Math.min(least, startOf(entry)), Infinity);
  const end = row.entries.reduce((most, entry) => Math.max(most, endOf(entry)), start);
  if (!scale) return null;
  const share = (time: number): number => Math.min(1, Math.max(0, (time - scale.from) / scale.length)) * 100;
  const [left, right] = [share(start), share(end)];
  const outside = end < scale.from || start > scale.from + scale.length;
  const when = `${duration(Math.abs(start - scale.from))} ${start < scale.from ? 'before' : 'after'} the run began`;
  return (
    <>
      <span className={`track ${tone}`} title={when}>
        <i
          className={end > start ? row.kind : outside ? 'instant outside' : 'instant'}
          style={{ left: `${left}%`, width: end > start ? `${right - left}%` : undefined }}
        />
      </span>
      <span className="number dim">{end > start && duration(end - start)}</span>
    </>
  );
}

interface RowsProps {
  rows: readonly Row[];
  depth: number;
  scale: Scale | undefined;
  /** The entries that the inspector shows. */
  chosen: readonly TimelineEntry[];
  findings: RunDetail['findings'];
  /** The events that a failed finding cites. Other failed calls are not failures of the run. */
  failureIds: ReadonlySet<string>;
}

function Line({ row, ...props }: Omit<RowsProps, 'rows'> & { row: Row }): ReactNode {
  const { depth, scale, chosen, failureIds } = props;
  const [open, setOpen] = useState(row.kind === 'subagent');
  const first = row.entries[0] as TimelineEntry;
  const alike = row.kind === 'entry' || row.kind === 'repeat';
  const causedFailure = row.entries.some(({ evidence }) => evidence.some(({ event_id }) => failureIds.has(event_id)));
  const failures = row.entries.filter(wentWrong).length;
  const tone =
    causedFailure && (alike || !open)
      ? 'bad'
      : alike && (first.stage !== 'execution' || first.highlight)
        ? 'accent'
        : 'quiet';
  const result = failures > 0 && (alike ? entryLook(first).word : `${count(failures)} failed`);
  const Chevron = open ? ChevronDown : ChevronRight;
  const Icon = row.kind === 'entry' && first.highlight && HIGHLIGHT_ICONS[first.highlight];
  return (
    <li>
      <button
        type="button"
        className={`line target ${!open && row.entries.some((entry) => chosen.includes(entry)) ? 'chosen' : ''}`}
        aria-expanded={row.kind === 'entry' ? undefined : open}
        {...(row.kind === 'entry' ? inspects(entryKey(first)) : { onClick: () => setOpen(!open) })}
      >
        <span className="dim">{row.kind !== 'subagent' && stageTitle(first.stage)}</span>
        <span
          className={`what ${depth > 0 ? 'nested' : ''}`}
          style={{ marginLeft: Math.max(0, depth * INDENT_PX - 11) }}
        >
          {row.kind !== 'entry' && <Chevron size={14} className="dim" />}
          {row.kind === 'subagent' && <Bot size={15} className="dim" />}
          {Icon && <Icon size={15} className="shape accent" />}
          <OneLine text={row.kind === 'entry' ? first.label : row.label} />
          {row.kind === 'repeat' && <span className="tag">×{count(row.entries.length)}</span>}
          {result && <span className={`result toned ${causedFailure ? 'bad' : 'quiet'}`}>{result}</span>}
        </span>
        <Bar row={row} scale={scale} tone={tone} />
      </button>
      {open && row.kind !== 'entry' && <Rows {...props} rows={row.children} depth={depth + 1} />}
    </li>
  );
}

function Rows({ rows, ...props }: RowsProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const visible = firstRows(rows, shown, props.findings);
  return (
    <>
      <ol>
        {visible.map((row) => (
          <Line key={`${row.kind} ${row.entries[0]?.id}`} row={row} {...props} />
        ))}
      </ol>
      <ShowMore left={rows.length - visible.length} onClick={() => setShown(shown + PAGE)} />
    </>
  );
}

export function Waterfall({ run, chosen }: { run: RunDetail; chosen: readonly TimelineEntry[] }): ReactNode {
  const rows = useMemo(() => waterfallRows(run), [run]);
  const scale = scaleOf(run);
  const failureIds = new Set(run.findings.flatMap(({ verdict, evidence }) => (verdict === 'failed' ? evidence : [])));
  const end = useRef<HTMLDivElement>(null);
  const note = plural(run.timeline.length, 'step');
  return (
    <Panel
      title="Timeline"
      note={run.duration_ms === null ? `${note}, in order: the evidence has no clock` : note}
      className={scale ? 'waterfall' : 'waterfall untimed'}
      actions={
        <button type="button" className="link unseen" onClick={() => end.current?.focus()}>
          Skip the timeline
        </button>
      }
    >
      <div className="line axis" aria-hidden>
        <span>Stage</span>
        <span className="what">What happened</span>
        {scale && (
          <>
            <span className="ticks">
              <span>0</span>
              <span>{duration(scale.length / 2)}</span>
              <span>{duration(scale.length)}</span>
            </span>
            <span className="number">Took</span>
          </>
        )}
      </div>
      <Rows rows={rows} depth={0} scale={scale} chosen={chosen} findings={run.findings} failureIds={failureIds} />
      <div ref={end} tabIndex={-1} />
    </Panel>
  );
}
