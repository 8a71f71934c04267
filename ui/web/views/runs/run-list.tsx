// The table of the Runs page. Renders only the visible rows, so that a long list scrolls smoothly.
import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  memo,
  useEffect,
  useLayoutEffect,
  useSyncExternalStore,
} from 'react';
import { Link } from 'wouter';
import type { Run } from '../../../../core/model/run.js';
import { STAGES, stageTitle } from '../../../../core/model/vocabulary.js';
import type { SortKey } from '../../../../core/store/read/run-pages.js';
import { withShortPaths } from '../../../shared/shorten-paths.js';
import { pathTo, useParams } from '../../data/address.js';
import { duration, lastPart } from '../../parts/format.js';
import { Prose, When } from '../../parts/layout.js';
import { Mark, runLook, stageLook } from '../../parts/marks.js';
import { SortButton, type Sorting, ariaSort } from '../../parts/table.js';

const ROW_PX = 38;
const STACKED_ROW_PX = 104;
/** As in runs.css. */
const STACKED = matchMedia('(width < 720px)');
/** The next page is fetched while this many rows are still ahead. */
const AHEAD = 40;

function onResize(listener: () => void): () => void {
  STACKED.addEventListener('change', listener);
  return () => STACKED.removeEventListener('change', listener);
}

function SortBy({ sort, title, className }: { sort: SortKey; title: string; className?: string }): ReactNode {
  const params = useParams();
  const usual = sort === 'started_at' || sort === 'duration_ms' ? 'desc' : 'asc';
  const order = (params.sort ?? 'started_at') === sort ? (params.order ?? usual) : undefined;
  const sorting: Sorting = { sort, usual, order: order as Sorting['order'] };
  return (
    <span role="columnheader" className={className} aria-sort={ariaSort(sorting)}>
      <SortButton title={title} sorting={sorting} />
    </span>
  );
}

function StageStrip({ run }: { run: Run }): ReactNode {
  const words = STAGES.map((stage) => `${stageTitle(stage)}: ${stageLook(run, stage).word.toLowerCase()}`).join('\n');
  return (
    <span className="strip" role="img" aria-label={words}>
      {STAGES.map((stage) => (
        <i key={stage} className={`${run.stages[stage]} ${stageLook(run, stage).tone}`} />
      ))}
    </span>
  );
}

interface RowProps {
  run: Run;
  index: number;
  height: number;
  withSender: boolean;
}

const Row = memo(function Row({ run, index, height, withSender }: RowProps): ReactNode {
  return (
    <div role="row" aria-rowindex={index + 2} className="run-row target" style={{ top: index * height, height }}>
      <span role="cell">
        <Mark look={runLook(run)} />
      </span>
      <span role="cell" className="clip dim summary">
        <Link className="cover" href={pathTo('runs', run.id)} title={run.summary}>
          <strong>{run.skill}</strong> <Prose text={withShortPaths(run.summary)} />
        </Link>
      </span>
      <span role="cell" className="wide">
        <StageStrip run={run} />
      </span>
      <span role="cell" className="clip dim">
        {run.agent}
      </span>
      {withSender && (
        <span role="cell" className="clip dim">
          {run.sender}
        </span>
      )}
      <span role="cell" className="clip dim wide">
        {run.project && lastPart(run.repository ?? run.project)}
      </span>
      <span role="cell" className="number dim wide">
        {run.duration_ms !== null && duration(run.duration_ms)}
      </span>
      <span role="cell" className="number dim">
        <When at={run.started_at} />
      </span>
    </div>
  );
});

function moveFocus(event: KeyboardEvent): void {
  const row = (event.target as HTMLElement).closest('.run-row');
  const down = event.key === 'ArrowDown' || event.key === 'j';
  const up = event.key === 'ArrowUp' || event.key === 'k';
  const link = (down ? row?.nextElementSibling : up ? row?.previousElementSibling : null)?.querySelector('a');
  if (!link) return;
  event.preventDefault();
  link.focus();
}

/** The list's last scroll position, restored when the user comes back from a run. */
let left = { address: '', offset: 0 };
const offsetAt = (address: string): number => (left.address === address ? left.offset : 0);

interface ListProps {
  /** The URL of the list's first page. */
  address: string;
  runs: readonly Run[];
  onEnd: (() => void) | undefined;
  scroller: RefObject<HTMLDivElement | null>;
}

export function RunList({ address, runs, onEnd, scroller }: ListProps): ReactNode {
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: offsetAt(address) });
  }, [address, scroller]);
  const height = useSyncExternalStore(onResize, () => (STACKED.matches ? STACKED_ROW_PX : ROW_PX));
  const withSender = runs.some(({ sender }) => sender !== undefined);
  const list = useVirtualizer({
    count: runs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    initialOffset: () => offsetAt(address),
    overscan: 10,
  });
  useLayoutEffect(() => list.measure(), [list, height]);
  const shown = list.getVirtualItems();
  const nearEnd = (shown.at(-1)?.index ?? 0) > runs.length - AHEAD;
  useEffect(() => {
    if (nearEnd) onEnd?.();
  });
  return (
    <div
      className={withSender ? 'run-list with-sender' : 'run-list'}
      role="table"
      aria-label="Runs"
      aria-rowcount={onEnd ? -1 : runs.length + 1}
      ref={scroller}
      onScroll={({ currentTarget }) => (left = { address, offset: currentTarget.scrollTop })}
    >
      <div role="row" aria-rowindex={1} className="run-row head">
        <SortBy sort="verdict" title="Verdict" />
        <SortBy sort="skill" title="Skill" />
        <span role="columnheader" className="wide">
          Stages
        </span>
        <SortBy sort="agent" title="Agent" />
        {withSender && <span role="columnheader">Sender</span>}
        <SortBy sort="project" title="Project" className="wide" />
        <SortBy sort="duration_ms" title="Took" className="number wide" />
        <SortBy sort="started_at" title="Started" className="number" />
      </div>
      <div role="rowgroup" style={{ height: list.getTotalSize() }} onKeyDown={moveFocus}>
        {shown.map(({ index }) => {
          const run = runs[index] as Run;
          return <Row key={run.id} run={run} index={index} height={height} withSender={withSender} />;
        })}
      </div>
    </div>
  );
}
