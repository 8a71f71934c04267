// Shows friction counts, as a table cell or a panel.
import type { ReactNode } from 'react';
import { FRICTION_KINDS, frictionCount, frictionWords } from '../../../core/model/friction.js';
import type { Friction } from '../../../core/model/run.js';
import { FRICTION_TITLES } from '../../shared/run-words.js';
import { count } from './format.js';
import { Panel } from './layout.js';

const MEANINGS: Record<keyof Friction, string> = {
  refusals: 'The user refused a call.',
  interrupts: 'The user interrupted a turn.',
  skill_edits: "The agent edited the skill's own files.",
  failed_steps: 'A command that the skill prescribes failed.',
};

export const FrictionCount = ({ friction }: { friction: Friction }): ReactNode =>
  frictionCount(friction) > 0 && <span title={frictionWords(friction)}>{count(frictionCount(friction))}</span>;

export function FrictionPanel({ friction, note }: { friction: Friction; note?: string }): ReactNode {
  const kinds = FRICTION_KINDS.filter((kind) => friction[kind] > 0);
  if (kinds.length === 0) return null;
  return (
    <Panel title="Friction" note={note}>
      <ul className="rows">
        {kinds.map((kind) => (
          <li key={kind}>
            <div className="inline spread">
              {FRICTION_TITLES[kind]} <strong>{count(friction[kind])}</strong>
            </div>
            <span className="sub">{MEANINGS[kind]}</span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
