// The loading, empty and error states of a view. Each says what is happening, and what to do.
import type { UseQueryResult } from '@tanstack/react-query';
import { Inbox, type LucideIcon, SearchX, TriangleAlert, Unplug } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Link } from 'wouter';
import { ApiError } from '../data/api.js';
import { useIsTeam, useScanning } from '../data/service.js';
import { Paragraph, Prose } from './layout.js';

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon size={22} />
      <strong>{title}</strong>
      {typeof children === 'string' ? <Paragraph text={children} /> : children}
    </div>
  );
}

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <span className="dim">Loading {what}…</span>
      <i />
      <i />
      <i />
    </div>
  );
}

interface FailureProps {
  error: Error;
  what: string;
  retry: () => unknown;
  /** The request was made from the URL's parameters, which may be what was refused. */
  fromAddress?: boolean;
}

export function Failure({ error, what, retry, fromAddress }: FailureProps): ReactNode {
  const status = error instanceof ApiError ? error.status : 500;
  const refused = status >= 400 && status < 500;
  return (
    <div role="alert">
      <Empty icon={status === 0 ? Unplug : refused ? SearchX : TriangleAlert} title={`Cannot show ${what}`}>
        <p>
          <Prose text={error.message} />{' '}
          {status >= 500 && <Prose text="If it happens again, `sri doctor` may tell why." />}
        </p>
        {status === 400 && fromAddress && location.search !== '' && (
          <Link className="button" href={location.pathname}>
            Reset the filters and sorting
          </Link>
        )}
        {!refused && (
          <button type="button" className="button" onClick={() => void retry()}>
            Try again
          </button>
        )}
      </Empty>
    </div>
  );
}

interface AnswerProps<Data> {
  to: UseQueryResult<Data>;
  /** Completes "Loading …" and "Cannot show …". */
  what: string;
  children: (data: Data) => ReactNode;
}

/** Renders a query's data. Loaded data stays while the service is unreachable, but not after an error response. */
export function Answer<Data>({ to, what, children }: AnswerProps<Data>): ReactNode {
  const unreachable = to.error instanceof ApiError && to.error.status === 0;
  if (to.error && !(unreachable && to.data !== undefined))
    return <Failure error={to.error} what={what} retry={to.refetch} fromAddress />;
  return to.data === undefined ? <Loading what={what} /> : children(to.data);
}

export function NoRuns(): ReactNode {
  const [isTeam, scanning] = [useIsTeam(), useScanning()];
  if (isTeam) {
    return (
      <Empty title="No run has been sent yet">
        <p>
          On each workstation, run <code>sri connect {location.origin} --token-file FILE</code> with an ingest token.
        </p>
      </Empty>
    );
  }
  if (scanning) {
    return <Empty title="Reading your agents' history">Runs appear here as they are found.</Empty>;
  }
  return (
    <Empty title="No skill has run yet">
      <p>Use a skill in your agent, and its run appears here by itself.</p>
      <dl className="next-steps">
        <dt>
          <code>sri demo</code>
        </dt>
        <dd>Look around on sample sessions</dd>
        <dt>
          <code>sri install</code>
        </dt>
        <dd>Collect through the agents' hooks</dd>
        <dt>
          <code>sri doctor</code>
        </dt>
        <dd>Find out why a run is missing</dd>
      </dl>
    </Empty>
  );
}

/** Keeps an error in one view from blanking the whole page. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div role="alert">
        <Empty icon={TriangleAlert} title="This could not be drawn">
          <p>The service may have stopped, or been upgraded since the page was loaded. ({this.state.error.message})</p>
          <button type="button" className="button" onClick={() => location.reload()}>
            Reload
          </button>
        </Empty>
      </div>
    );
  }
}
