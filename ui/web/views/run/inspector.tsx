// The run page's side drawer, which shows the evidence for a stage, check, finding or step.
import './inspector.css';
import { SearchX, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Citation, RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import type { RelationBasis } from '../../../../core/model/run.js';
import { CHANNELS, type Grade } from '../../../../core/model/vocabulary.js';
import { channelWords } from '../../../shared/run-words.js';
import { duration, fullTime } from '../../parts/format.js';
import { Facts, Panel, Paragraph, Prose } from '../../parts/layout.js';
import { GRADE_LOOKS, Mark, Shape } from '../../parts/marks.js';
import { OneLine } from '../../parts/one-line.js';
import { Empty } from '../../parts/states.js';
import { CitationPanel } from './citation.js';
import { closeInspector, useDrawer } from './inspect.js';
import { type Item, entryLook } from './items.js';

const FACT_BASES: Record<Grade, string> = {
  observed: 'A source record says so.',
  derived: 'The fact follows from a record by a fixed rule.',
  inferred: 'The source was not certain of the fact.',
  experimental: 'The source took the fact from a trial.',
};

const LINK_BASES: Record<RelationBasis, string> = {
  same_turn: 'The event happened in the same turn.',
  same_session: 'The event happened in the same session.',
  instruction_read: "The agent read the skill's SKILL.md.",
  inherited: 'A subagent inherited the run.',
  descendant: "The event's span is under the skill's span.",
  source_link: 'The source itself links the event to the skill.',
  skill_path: 'The event names a path inside the skill.',
  declared: 'The skill declares this command or output.',
  active_scope: 'This was the latest skill loaded in its thread.',
};

/** Sorts results before requests, and transcripts first because they have a source line to show. */
const rankOf = ({ type, channel }: Citation): number =>
  (type === 'tool.started' || type === 'skill.requested' ? 2 : 0) + (channel === 'transcript' ? 0 : 1);

function Evidence({ entry }: { entry: TimelineEntry }): ReactNode {
  const claims = [
    ['The fact', entry.grade, FACT_BASES[entry.grade]],
    ['Its link to this run', entry.link.grade, LINK_BASES[entry.link.basis]],
  ] as const;
  return (
    <>
      <div className="claims">
        {claims.map(([name, grade, basis]) => (
          <div key={name} role="group" aria-label={name}>
            <span className="dim">{name}</span>
            <Mark look={GRADE_LOOKS[grade]} />
            <span className="sub">{basis}</span>
          </div>
        ))}
      </div>
      <Facts
        of={{
          When: fullTime(entry.at),
          Took: entry.duration_ms !== null && duration(entry.duration_ms),
          Tool: entry.tool,
          Subagent: entry.thread_id,
          Channels: channelWords(CHANNELS.filter((each) => entry.evidence.some(({ channel }) => channel === each))),
        }}
      />
      {entry.evidence
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map((citation) => (
          <CitationPanel key={citation.event_id} citation={citation} />
        ))}
    </>
  );
}

function ItemEvidence({ run, item }: { run: RunDetail; item: Item }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const entry = item.entries.find((each) => each.id === chosen) ?? item.entries[0];
  return (
    <div className="stack">
      <div className="headline">
        <div className="inline">
          <h3>
            <Prose text={item.title} />
          </h3>
          <Mark look={item.look} badge />
        </div>
        {item.notes.map((note) => (
          <Paragraph key={note} text={note} />
        ))}
      </div>
      {item.kind !== 'Event' && entry && (
        <Panel title="Rests on">
          <ul className="steps">
            {item.entries.map((each) => (
              <li key={each.id}>
                <button
                  type="button"
                  className={each === entry ? 'target chosen' : 'target'}
                  aria-current={each === entry}
                  onClick={() => setChosen(each.id)}
                >
                  <Shape look={entryLook(each)} />
                  <OneLine text={each.label} />
                </button>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      {entry ? (
        <Evidence entry={entry} />
      ) : (
        <Empty title="No event matches">
          <p>
            sri looked through all that this run has from {channelWords(run.channels)}. An absence is not proof that
            nothing happened.
          </p>
        </Empty>
      )}
    </div>
  );
}

/** `item` is undefined when the run has nothing by the key in the URL. */
export function Inspector({
  run,
  itemKey,
  item,
}: {
  run: RunDetail;
  itemKey: string;
  item: Item | undefined;
}): ReactNode {
  return (
    <aside className="inspector" aria-label="Evidence" tabIndex={-1} ref={useDrawer(itemKey)}>
      <header>
        <h2>Evidence {item && <span className="dim">· {item.kind}</span>}</h2>
        <div className="actions">
          <button type="button" className="button bare" aria-label="Close" onClick={closeInspector}>
            <X size={16} />
          </button>
        </div>
      </header>
      {item ? (
        <ItemEvidence run={run} item={item} />
      ) : (
        <Empty icon={SearchX} title="The run no longer has what this address names">
          A run's checks and findings change as new evidence comes.
        </Empty>
      )}
    </aside>
  );
}
