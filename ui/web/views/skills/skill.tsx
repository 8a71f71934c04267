import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { SkillReport } from '../../../../core/analysis/skill-report.js';
import type { SkillRow } from '../../../../core/analysis/skills.js';
import type { Explanation } from '../../../../core/analysis/why.js';
import { plural } from '../../../../core/util/lists.js';
import type { Run } from '../../../../core/model/run.js';
import { pathTo, useParams, withParams } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { Choice, useNames } from '../../parts/filters.js';
import { count, titled } from '../../parts/format.js';
import { Page, Panel, Prose } from '../../parts/layout.js';
import { type Look, Mark, VERDICT_LOOKS, blank, doubt, good } from '../../parts/marks.js';
import { WORST_FIRST } from '../../parts/meters.js';
import { RunTable } from '../../parts/run-table.js';
import { Answer } from '../../parts/states.js';
import { STATE_LOOKS } from './states.js';
import { Expectations, Versions } from './versions.js';

type Report = SkillReport & { why: Explanation[] };

const LATEST = 5;

function whyLook({ reason }: Explanation): Look {
  if (reason === 'fires') return good('Fires');
  return (['not_installed', 'not_observable', 'barred'].includes(reason) ? blank : doubt)(titled(reason));
}

function Why({ why }: { why: Explanation[] }): ReactNode {
  // Where some agent has it, those that do not are of no interest.
  const distinct = new Map(why.map((each) => [each.agent + each.message, each]));
  const telling = [...distinct.values()].filter(({ reason }) => reason !== 'not_installed');
  return (
    <Panel title="Does it fire?" className={why.some(({ reason }) => reason === 'fires') ? undefined : 'early'}>
      <ul className="rows">
        {(telling.length > 0 ? telling : why).map((each, at) => (
          <li key={at}>
            <div className="inline spread">
              <strong>{each.agent}</strong>
              <Mark look={whyLook(each)} />
            </div>
            <p className="dim">
              <Prose text={each.message} />
            </p>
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

function Story({ report, agent }: { report: Report; agent: string | undefined }): ReactNode {
  const { name, versions, installs, verdicts } = report;
  const wanted = useParams().version;
  const version =
    versions.find(({ digest }) => digest === wanted) ?? versions.find(({ current }) => current) ?? versions[0];
  const latest = useApi<Run[]>('/runs', { skill: name, agent, limit: LATEST });
  const runs = (verdict?: string): string => withParams('/runs', { skill: name, agent, verdict });
  return (
    <>
      <div className="headline">
        <div className="inline">
          <h2>{name}</h2>
          {WORST_FIRST.filter((verdict) => verdicts[verdict] > 0).map((verdict) => (
            <Link key={verdict} href={runs(verdict)}>
              <Mark
                look={{ ...VERDICT_LOOKS[verdict], word: `${VERDICT_LOOKS[verdict].word} ${count(verdicts[verdict])}` }}
                badge
              />
            </Link>
          ))}
        </div>
        <p className="lead">{version?.description}</p>
      </div>
      <div className="with-side">
        <div className="stack">
          {version ? (
            <>
              <Expectations version={version} />
              <Versions skill={name} versions={versions} chosen={version} />
            </>
          ) : (
            <Panel title="Expectations">
              <p className="dim">No readable definition of it has been seen, so its runs are not checked.</p>
            </Panel>
          )}
          <Panel
            title="Latest runs"
            actions={report.runs > LATEST && <Link href={runs()}>All {count(report.runs)}</Link>}
          >
            <Answer to={latest} what="its runs">
              {(found) => (found.length > 0 ? <RunTable runs={found} /> : <p className="dim">It has never run.</p>)}
            </Answer>
          </Panel>
        </div>
        <div className="stack">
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
    </>
  );
}

export function SkillView({ name }: { name: string }): ReactNode {
  const { agent } = useParams();
  const answer = useApi<Report>(pathTo('skills', name), { agent }, { steady: true });
  const agents = <Choice name="agent" label="Agent" any="All agents" options={useNames().agents} />;
  return (
    <Page title={name} under={['Skills', '/skills']} actions={agents}>
      <Answer to={answer} what="this skill">
        {(report) => <Story report={report} agent={agent} />}
      </Answer>
    </Page>
  );
}
