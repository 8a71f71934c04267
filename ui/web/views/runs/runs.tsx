// The Runs page: the filters, and the paged list of runs.
import './runs.css';
import { RefreshCw, SearchX } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { plural } from '../../../../core/util/lists.js';
import { ADHERENCES, STAGES, VERDICTS, stageTitle } from '../../../../core/model/vocabulary.js';
import { setParams, useParams, withParams } from '../../data/address.js';
import { cache } from '../../data/api.js';
import { pagesKey, useRunPages } from '../../data/run-pages.js';
import { Choice, ClearFilter, LinkedFilter, SCOPE, ScopeFilters, useFilter } from '../../parts/filters.js';
import { titled } from '../../parts/format.js';
import { Page } from '../../parts/layout.js';
import { Mark, STATUS_LOOKS } from '../../parts/marks.js';
import { Answer, Empty, NoRuns } from '../../parts/states.js';
import { RunList } from './run-list.js';

const PAGE_SIZE = 100;

const LINKED = ['session', 'until', 'finding', 'friction'];

function VerdictFilter(): ReactNode {
  const chosen = useParams().verdict?.split(',') ?? [];
  const toggled = (verdict: string): string =>
    VERDICTS.filter((each) => chosen.includes(each) !== (each === verdict)).join();
  return (
    <div className="verdicts" role="group" aria-label="Verdicts">
      {VERDICTS.map((verdict) => (
        <button
          key={verdict}
          type="button"
          className="button"
          aria-pressed={chosen.includes(verdict)}
          onClick={() => setParams({ verdict: toggled(verdict) })}
        >
          <Mark look={STATUS_LOOKS[verdict]} />
        </button>
      ))}
    </div>
  );
}

export function RunsView(): ReactNode {
  const filter = useFilter([...SCOPE, 'verdict', 'adherence', 'boundary', ...LINKED]);
  const first = withParams('/runs', { ...filter, ...useFilter(['sort', 'order']), limit: PAGE_SIZE });
  const list = useRunPages(first);
  const pages = list.data?.pages ?? [];
  // React Query re-renders only for the fields that were read during the last render.
  const { isFetching, isError, isStale } = list;
  const behind = pages.length > 1 && isStale && !isFetching;
  const scroller = useRef<HTMLDivElement>(null);
  const showLatest = (): void => {
    scroller.current?.scrollTo({ top: 0 });
    void cache.resetQueries({ queryKey: pagesKey(first) });
  };
  const actions = (
    <>
      {behind && (
        <button type="button" className="button" onClick={showLatest}>
          <RefreshCw size={14} /> Show the latest
        </button>
      )}
      <span className="dim" role="status">
        {pages[0] && !list.error && plural(pages[0].total, 'run')}
      </span>
    </>
  );
  const loadMore = (): void => {
    if (!isFetching && !isError) void list.fetchNextPage({ cancelRefetch: false });
  };
  return (
    <Page title="Runs" actions={actions} full>
      <div className="toolbar inline">
        <VerdictFilter />
        <Choice
          name="adherence"
          label="Adherence"
          any="Any adherence"
          options={ADHERENCES.map((each) => [each, titled(each)])}
        />
        <Choice
          name="boundary"
          label="First boundary"
          any="Any boundary"
          options={STAGES.map((stage) => [stage, stageTitle(stage)])}
        />
        <ScopeFilters />
        {LINKED.map((name) => (
          <LinkedFilter key={name} name={name} />
        ))}
        <ClearFilter filter={filter} />
      </div>
      <Answer to={list} what="the runs">
        {(data) => {
          const runs = data.pages.flatMap((page) => page.runs);
          if (runs.length > 0)
            return (
              <RunList
                scroller={scroller}
                address={first}
                runs={runs}
                onEnd={list.hasNextPage ? loadMore : undefined}
              />
            );
          if (Object.keys(filter).length === 0) return <NoRuns />;
          return (
            <Empty icon={SearchX} title="No run matches these filters">
              {filter.project && <p>A project is matched by its path, or by its folder's whole name.</p>}
              <ClearFilter filter={filter} />
            </Empty>
          );
        }}
      </Answer>
    </Page>
  );
}
