// The page of one skill: its text with each step's record, its versions, latest runs and installs.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SkillLines } from '../../../../core/analysis/authoring/skill-lines.js';
import type { SkillReport } from '../../../../core/analysis/skill-report.js';
import type { SkillRow } from '../../../../core/analysis/skills.js';
import type { Explanation } from '../../../../core/analysis/why/explain.js';
import { plural } from '../../../../core/util/lists.js';
import { RUN_STATUSES, statusCounts } from '../../../../core/model/run-status.js';
import type { Run } from '../../../../core/model/run.js';
import { type Params, pathTo, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, LinkedFilter, SCOPE, statusFilter, useFilter, useNames } from '../../parts/filters.js';
import { count, titled } from '../../parts/format.js';
import { FrictionPanel } from '../../parts/friction.js';
import { Page, Panel, Paragraph, Prose } from '../../parts/layout.js';
import { type Look, Mark, STATE_LOOKS, STATUS_LOOKS, blank, doubt, good } from '../../parts/marks.js';
import { RunTable } from '../../parts/run-table.js';
import { Answer } from '../../parts/states.js';
import { Cost, Edit, Fixes } from './fixes.js';
import { Lines } from './lines.js';
import { MissedTriggers } from './missed-triggers.js';
import { ChecksWithoutLine, Versions } from './versions.js';

type Report = SkillReport & { why: Explanation[] };

const LATEST = 5;

function whyLook({ reason }: Explanation): Look {
  if (reason === 'fires') return good('Fires');
  return (['not_installed', 'not_observable', 'barred', 'untried'].includes(reason) ? blank : doubt)(titled(reason));
}

function Why({ why }: { why: Explanation[] }): ReactNode {
  // If some agent has the skill, leave out the agents that do not.
  const distinct = new Map(why.map((each) => [each.agent + each.path + each.message, each]));
  const relevant = [...distinct.values()].filter(({ reason }) => reason !== 'not_installed');
  return (
    <Panel title="Does it fire?" className={why.some(({ reason }) => reason === 'fires') ? undefined : 'early'}>
      <ul className="rows">
        {(relevant.length > 0 ? relevant : why).map((each, at) => (
          <li key={at}>
            <div className="inline spread">
              <strong>{each.agent}</strong>
              <Mark look={whyLook(each)} />
            </div>
            {why.some(({ agent, path }) => agent === each.agent && path !== each.path) && <p>{each.path}</p>}
            {each.causes.map(({ reason, message }) => (
              <Paragraph key={reason} className="dim" text={message} />
            ))}
            {each.note && <p className="dim">{each.note}</p>}
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Install({ skill }: { skill: SkillRow }): ReactNode {
  return (
    <li>
      <div className="inline spread">
        <strong>{skill.agent}</strong>
        <Mark look={STATE_LOOKS[skill.state]} />
      </div>
      <p>{skill.path}</p>
      <p className="dim">
        {titled(skill.scope)} skill · about {plural(skill.listing_tokens, 'token')} to list
      </p>
      {skill.worktree_paths.length > 0 && (
        <p className="dim">Also in {plural(skill.worktree_paths.length, 'worktree')}</p>
      )}
      {skill.shadowed_by && <p className="toned doubt">Shadowed by {skill.shadowed_by}</p>}
      {skill.problems.map(({ severity, file, line, message }, at) => (
        <p key={at}>
          <strong className={`toned ${severity === 'error' ? 'bad' : 'doubt'}`}>{titled(severity)}</strong>{' '}
          <span className="dim">{line === null ? file : `${file}:${line}`}</span> <Prose text={message} />
        </p>
      ))}
    </li>
  );
}

function SkillContent({ report, scope }: { report: Report; scope: Params }): ReactNode {
  const { name, versions, installs } = report;
  const counts = statusCounts(report);
  const params = useParams();
  const version =
    versions.find(({ digest }) => digest === params.version) ??
    versions.find(({ digest }) => digest === report.main_version);
  const latest = useApi<Run[]>('/runs', { skill: name, ...scope, limit: LATEST });
  const lines = useApi<SkillLines>(
    pathTo('skills', name, 'lines'),
    { ...scope, version: version?.digest },
    { enabled: version !== undefined, keepLast: true },
  );
  const compare = withParams('/compare/groups', { skill: name, ...scope });
  const runs = (more: Params = {}): string => withParams('/runs', { skill: name, ...scope, ...more });
  // For a skill that has never run, why it does not fire matters more than its lines, and so comes first.
  const text = version && (
    <Answer to={lines} what="its lines">
      {(found) => (
        <>
          <Fixes report={found} />
          <Edit report={found} compare={compare} />
          <Lines name={name} report={found} versions={versions} />
        </>
      )}
    </Answer>
  );
  return (
    <>
      <div className="headline">
        <div className="inline">
          <h2>{name}</h2>
          {RUN_STATUSES.filter((status) => counts[status] > 0).map((status) => (
            <Link key={status} href={runs(statusFilter(status))}>
              <Mark
                look={{ ...STATUS_LOOKS[status], word: `${STATUS_LOOKS[status].word} ${count(counts[status])}` }}
                badge
              />
            </Link>
          ))}
        </div>
        <p className="lead">
          {version?.description ??
            (installs.length === 0 && 'No scan has found this skill on disk. It is known from its runs.')}
        </p>
        {lines.data && <Cost report={lines.data} />}
      </div>
      {report.runs > 0 && text}
      <div className="with-side">
        <div className="stack">
          {version ? (
            <>
              <ChecksWithoutLine version={version} />
              <Versions versions={versions} chosen={version} compare={compare} />
            </>
          ) : (
            <Panel title="SKILL.md">
              <p className="dim">No readable definition of this skill has been seen, so its runs are not checked.</p>
            </Panel>
          )}
          <Panel
            title="Latest runs"
            actions={report.runs > LATEST && <Link href={runs()}>All {count(report.runs)}</Link>}
          >
            <Answer to={latest} what="its runs">
              {(found) =>
                found.length > 0 ? <RunTable runs={found} /> : <p className="dim">This skill has never run.</p>
              }
            </Answer>
          </Panel>
          <MissedTriggers name={name} agent={params.agent} />
        </div>
        <div className="stack">
          <FrictionPanel friction={report.friction} note="in all its runs" />
          {report.why.length > 0 && <Why why={report.why} />}
          {installs.length > 0 && (
            <Panel title="Installed">
              <ul className="rows">
                {installs.map((skill, at) => (
                  <Install key={at} skill={skill} />
                ))}
              </ul>
            </Panel>
          )}
        </div>
      </div>
      {report.runs === 0 && text}
    </>
  );
}

export function SkillView({ name }: { name: string }): ReactNode {
  const scope = useFilter(SCOPE.filter((each) => each !== 'skill'));
  const answer = useApi<Report>(pathTo('skills', name), scope, { keepLast: true });
  const filters = (
    <>
      {['project', 'since', 'sender'].map((each) => (
        <LinkedFilter key={each} name={each} />
      ))}
      <Choice name="agent" label="Agent" any="All agents" options={useNames().agents} />
    </>
  );
  return (
    <Page title={name} under={['Skills', '/skills']} actions={filters}>
      <Answer to={answer} what="this skill">
        {(report) => <SkillContent report={report} scope={scope} />}
      </Answer>
    </Page>
  );
}
