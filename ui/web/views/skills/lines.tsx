// The SKILL.md panel of the skill page: each step's record in the margin, and the runs that did not follow it.
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import type { LineRecord } from '../../../../core/analysis/authoring/line-records.js';
import type { SkillLine, SkillLines } from '../../../../core/analysis/authoring/skill-lines.js';
import type { VersionReport } from '../../../../core/analysis/skill-report.js';
import { shortRunId, shortVersion } from '../../../../core/model/short-ids.js';
import { plural } from '../../../../core/util/lists.js';
import { otherVersionsWords, recordWords, textSourceWords } from '../../../shared/line-words.js';
import { pathTo, setParams, useParams } from '../../data/address.js';
import { Choice } from '../../parts/filters.js';
import { capitalized, count, titled } from '../../parts/format.js';
import { Panel, Paragraph, Prose, When } from '../../parts/layout.js';
import { Listing, type MarkedLine } from '../../parts/listing.js';
import { type Look, Shape, bad, blank, doubt, good, unfinished, unseen } from '../../parts/marks.js';
import { ShareMeter } from '../../parts/rates.js';

function lookOf(record: LineRecord): Look {
  const { state, followed, of, missed_by } = record;
  const words = capitalized(recordWords(record));
  if (state === 'not_checkable') return blank(words);
  if (state === 'optional') return followed > 0 ? { ...good(words), tone: 'quiet' } : unseen(words);
  if (state !== 'checked') return unfinished(words);
  if (followed === of) return good(words);
  return missed_by.some(({ status }) => status === 'violated') ? bad(words) : doubt(words);
}

function Detail({ record: { steps, drafted, missed_by, followed, of } }: { record: LineRecord }): ReactNode {
  return (
    <>
      <div>
        <strong>Checked here:</strong> {steps.join('; ')}. {drafted && <span className="tag">Drafted by a model</span>}
      </div>
      {missed_by.length > 0 && (
        <ul aria-label="The runs that did not follow this line">
          {missed_by.map(({ id, agent, started_at, name, reason }) => (
            <li key={id}>
              <Link href={pathTo('runs', id)}>{shortRunId(id)}</Link>{' '}
              <span className="dim">
                {agent} · <When at={started_at} /> ·
              </span>{' '}
              {capitalized(steps.length > 1 ? `${name}: ${reason}` : reason)}
            </li>
          ))}
        </ul>
      )}
      {of - followed > missed_by.length && (
        <span className="dim">And {count(of - followed - missed_by.length)} earlier runs.</span>
      )}
    </>
  );
}

function markOf(record: SkillLine, isOpen: boolean): MarkedLine {
  const { line, steps, state, followed, of } = record;
  const look = lookOf(record);
  const others = otherVersionsWords(record);
  const margin = (
    <button type="button" aria-expanded={isOpen} onClick={() => setParams({ line: isOpen ? undefined : line }, true)}>
      <Shape look={{ ...look, word: `Line ${line}` }} />
      <span>
        {look.word}
        {others && <span className="sub">{others}</span>}
      </span>
      {state === 'checked' && <ShareMeter share={followed / of} tone="good" />}
    </button>
  );
  const isMinor = state === 'optional' && followed === 0 && !isOpen;
  return {
    line,
    tone: look.tone,
    isMinor,
    margin,
    steps: steps.join('; '),
    detail: isOpen && <Detail record={record} />,
  };
}

export function Lines({
  name,
  report,
  versions,
}: {
  name: string;
  report: SkillLines;
  versions: VersionReport[];
}): ReactNode {
  const { version, version_runs: runs, text, lines, expectation_problems } = report;
  const { line: chosen, whole } = useParams();
  useEffect(() => {
    document.getElementById(`line-${chosen}`)?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  const about = [
    `version ${shortVersion(version)}`,
    runs > 0 ? plural(runs, 'run') : 'not run yet',
    textSourceWords(report),
  ];
  const advice = lines.some(({ drafted }) => drafted)
    ? 'A model drafted these checks. A line with no mark is not checked.'
    : `A line with no mark is not checked. \`sri skills draft ${name}\` has a model draft more checks.`;
  return (
    <Panel
      title="SKILL.md"
      note={about.filter(Boolean).join(' · ')}
      actions={
        <>
          {text !== null && lines.length > 0 && (
            <button type="button" className="link" onClick={() => setParams({ whole: !whole }, true)}>
              {whole ? 'Fold the lines between steps' : 'Show every line'}
            </button>
          )}
          {versions.length > 1 && (
            <Choice
              name="version"
              label="Version"
              any="The version in use"
              options={versions.map((each) => [
                each.digest,
                `${shortVersion(each.digest)} · ${plural(each.runs, 'run')}`,
              ])}
            />
          )}
        </>
      }
    >
      {expectation_problems.map(({ severity, file, line, message }, at) => (
        <p key={at}>
          <strong className={`toned ${severity === 'error' ? 'bad' : 'doubt'}`}>{titled(severity)}</strong>{' '}
          <span className="dim">{line === null ? file : `${file}:${line}`}</span> <Prose text={message} />
        </p>
      ))}
      <Listing
        key={version}
        text={text}
        whole={!!whole}
        marked={lines.map((each) => markOf(each, String(each.line) === chosen))}
      />
      <Paragraph className="dim" text={advice} />
    </Panel>
  );
}
