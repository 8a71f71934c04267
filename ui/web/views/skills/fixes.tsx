// The top of the skill page: what is most worth fixing, what a run costs, and the last edit beside its effect.
import './skill.css';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { EditRow } from '../../../../core/analysis/authoring/edit.js';
import type { Fix } from '../../../../core/analysis/authoring/fixes.js';
import type { SkillLines } from '../../../../core/analysis/authoring/skill-lines.js';
import { shortRunId, shortVersion } from '../../../../core/model/short-ids.js';
import { plural } from '../../../../core/util/lists.js';
import { costWords, editWords } from '../../../shared/line-words.js';
import { pathTo, setParams } from '../../data/address.js';
import { capitalized, duration } from '../../parts/format.js';
import { Panel } from '../../parts/layout.js';
import { FRICTION_LOOK, type Look, Mark, type Tone, bad, doubt } from '../../parts/marks.js';

const FIRST_EDIT_ROWS = 12;

const FIX_LOOKS: Record<Fix['kind'], Look> = {
  skipped_step: doubt('Step not followed'),
  failing_command: bad('Failing command'),
  friction: FRICTION_LOOK,
};

export function Fixes({ report: { fixes, lines } }: { report: SkillLines }): ReactNode {
  if (fixes.length === 0) return null;
  return (
    <Panel title="Most worth fixing">
      <ol className="fixes">
        {fixes.map(({ kind, line, message, examples }) => (
          <li key={`${line} ${message}`}>
            <Mark look={FIX_LOOKS[kind]} />
            <p>{message}</p>
            {lines.some((each) => each.line === line && each.missed_by.length > 0) ? (
              <button type="button" className="link" onClick={() => setParams({ line }, true)}>
                See line {line} and its runs
              </button>
            ) : (
              <span className="inline">
                {examples.slice(0, 3).map((id) => (
                  <Link key={id} href={pathTo('runs', id)}>
                    {shortRunId(id)}
                  </Link>
                ))}
              </span>
            )}
          </li>
        ))}
      </ol>
    </Panel>
  );
}

export function Cost({ report: { cost } }: { report: SkillLines }): ReactNode {
  const parts = costWords(cost, duration);
  if (parts.length === 0) return null;
  return (
    <div className="context">
      {parts.map((words, at) => (
        <span key={words}>
          {at === 0 && 'A median run: '}
          {words}
        </span>
      ))}
    </div>
  );
}

const SIGNS = { added: '+', removed: '−', kept: ' ' };

function toneOf({ trend, change }: EditRow): Tone {
  if (trend === 'higher') return 'good';
  return trend === 'lower' ? 'doubt' : change === 'added' ? 'accent' : 'quiet';
}

export function Edit({ report: { edit }, compare }: { report: SkillLines; compare: string }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (!edit) return null;
  const rows = edit.rows.filter((row, at) => showsAll || at < FIRST_EDIT_ROWS || row.trend !== null);
  return (
    <Panel
      title="The last edit"
      note={`from version ${shortVersion(edit.from)}, which has ${plural(edit.runs, 'run')}`}
      actions={<Link href={compare}>Did my edit help?</Link>}
    >
      {rows.length === 0 ? (
        <p className="dim">No line of SKILL.md changed its words.</p>
      ) : (
        <ol className="listing" aria-label="The edited lines, and how often each was followed before and after">
          {rows.map((row) => {
            const { rates, trend } = editWords(row);
            return (
              <li key={`${row.change} ${row.line}`} className={`step ${toneOf(row)} ${row.change}`}>
                <span className="margin">
                  {rates && (
                    <span className="rates">
                      <strong>{capitalized(rates)}</strong> {trend}
                    </span>
                  )}
                </span>
                <span className="line-number">
                  {SIGNS[row.change]}
                  {row.line}
                </span>
                <code>{row.text ?? <em>Its text is no longer to be found.</em>}</code>
              </li>
            );
          })}
        </ol>
      )}
      {rows.length < edit.rows.length && (
        <p>
          <button type="button" className="link" onClick={() => setShowsAll(true)}>
            Show {plural(edit.rows.length - rows.length, 'more edited line')}
          </button>
        </p>
      )}
    </Panel>
  );
}
