// The run page's side drawer, which shows the evidence for a stage, check, finding or step.
import './inspector.css';
import { X } from 'lucide-react';
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import type { Citation, RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import type { RelationBasis } from '../../../../core/model/run.js';
import { CHANNELS, type Grade } from '../../../../core/model/vocabulary.js';
import { channelWords } from '../../../shared/run-words.js';
import { duration, fullTime } from '../../parts/format.js';
import { Facts, Panel } from '../../parts/layout.js';
import { GRADE_LOOKS, Mark, Shape } from '../../parts/marks.js';
import { Empty } from '../../parts/states.js';
import { CitationPanel } from './citation.js';
import { type Item, entryLook, inspect } from './items.js';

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

/** Moves the focus to the drawer, and back when it closes. The page behind stays usable. */
function useDrawer(): RefObject<HTMLElement | null> {
  const drawer = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    const onKey = ({ key }: KeyboardEvent): void => {
      if (key === 'Escape') inspect(undefined);
    };
    drawer.current?.focus();
    document.addEventListener('keydown', onKey);
    return () => {
      document.removeEventListener('keydown', onKey);
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    };
  }, []);
  return drawer;
}

export function Inspector({ run, item }: { run: RunDetail; item: Item }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const entry = item.entries.find((each) => each.id === chosen) ?? item.entries[0];
  return (
    <aside className="inspector" aria-label="Evidence" tabIndex={-1} ref={useDrawer()}>
      <header>
        <h2>
          Evidence <span className="dim">· {item.kind}</span>
        </h2>
        <div className="actions">
          <button type="button" className="button bare" aria-label="Close" onClick={() => inspect(undefined)}>
            <X size={16} />
          </button>
        </div>
      </header>
      <div className="stack">
        <div className="headline">
          <div className="inline">
            <h3>{item.title}</h3>
            <Mark look={item.look} badge />
          </div>
          {item.notes.map((note) => (
            <p key={note}>{note}</p>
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
                    <span className="clip">{each.label}</span>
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
    </aside>
  );
}
