// Shows one cited event in the inspector: its stored record and, on request, its source line.
import { useMutation } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import type { ReactNode } from 'react';
import { CHANNEL_LABELS, type Citation } from '../../../../core/model/run-detail.js';
import type { TimeSource } from '../../../../core/model/vocabulary.js';
import type { AnswerOf } from '../../../../pipelines/operations/index.js';
import { pathTo } from '../../data/address.js';
import { get, useApi } from '../../data/api.js';
import { count, lastPart } from '../../parts/format.js';
import { Facts, Panel } from '../../parts/layout.js';
import { Answer, Failure } from '../../parts/states.js';

const CLOCKS: Record<TimeSource, string | undefined> = {
  record: undefined,
  received: 'When it arrived: the record has no time',
  neighbour: 'From a neighbouring record',
  file: 'None: only the order is known',
};

const Code = ({ label, text }: { label: string; text: string }): ReactNode => (
  <pre className="record" tabIndex={0} role="group" aria-label={label}>
    {text}
  </pre>
);

/** The source line may hold private text, so it stays out of the query cache and is dropped with this component. */
function Source({ id }: { id: string }): ReactNode {
  const source = useMutation({
    mutationFn: () => get<AnswerOf<'event_source'>>(pathTo('events', id, 'source')),
    gcTime: 0,
  });
  if (source.error) return <Failure error={source.error} what="the source" retry={source.mutate} />;
  return (
    <>
      <button
        type="button"
        className="button"
        aria-expanded={source.isSuccess}
        onClick={() => (source.isSuccess ? source.reset() : source.mutate())}
      >
        <FileCode size={15} /> {source.isSuccess ? 'Hide source' : source.isPending ? 'Reading…' : 'Show source'}
      </button>
      {source.data && (
        <>
          <span className="sub">
            Line {count(source.data.line)} of {lastPart(source.data.file)}, read just now and redacted
            {source.data.truncated && ', then shortened'}. Nothing of it is kept.
          </span>
          <Code label="Source line" text={source.data.text} />
        </>
      )}
    </>
  );
}

export function CitationPanel({ citation }: { citation: Citation }): ReactNode {
  const answer = useApi<AnswerOf<'event'>>(pathTo('events', citation.event_id));
  return (
    <Panel
      title={citation.type}
      className="citation"
      actions={<span className="tag">{CHANNEL_LABELS[citation.channel]}</span>}
    >
      <Answer to={answer} what="this event">
        {(event) => (
          <>
            <Facts
              of={{
                Adapter: `${event.adapter} v${event.adapter_version}`,
                Source: event.source.uri && <span title={event.source.uri}>{lastPart(event.source.uri)}</span>,
                Clock: CLOCKS[event.time_source],
                Event: <code>{event.id}</code>,
              }}
            />
            <div className="stack">
              {event.source_unavailable === null ? (
                <Source id={event.id} />
              ) : (
                <span className="sub">No source to show. {event.source_unavailable}</span>
              )}
              <span className="sub">The minimized record, which is all that is stored:</span>
              <Code label="Minimized record" text={JSON.stringify(event.payload, null, 2)} />
            </div>
          </>
        )}
      </Answer>
    </Panel>
  );
}
