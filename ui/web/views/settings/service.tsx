// The Privacy and Deployment tabs, which show the current settings.
import type { ReactNode } from 'react';
import { plural } from '../../../../core/util/lists.js';
import { POLLED } from '../../data/api.js';
import { useSettings } from '../../data/service.js';
import { fullTime } from '../../parts/format.js';
import { Facts, Panel } from '../../parts/layout.js';
import { Answer } from '../../parts/states.js';

export const Privacy = (): ReactNode => (
  <Answer to={useSettings(POLLED)} what="the settings">
    {({ privacy, exclusions, retention_days: days }) => (
      <div className="halves">
        <Panel title="What is kept">
          <Facts
            of={{
              'Never kept': 'Prompts, answers, tool output, error text, patches, credentials and the text of skills',
              Kept: "Names, paths, the shape of commands, exit codes, times and token counts; a skill's description",
              'Show source': privacy.show_source
                ? 'On. It reads one original line on demand, redacts it and keeps nothing'
                : "Off, as on every team's service",
            }}
          />
        </Panel>
        <Panel title="Redactors" note="run before anything is stored">
          <ul className="rows">
            {privacy.redactors.map(({ id, description }) => (
              <li key={id}>
                <code>{id}</code> <span className="sub">{description}</span>
              </li>
            ))}
            {privacy.redactors.length === 0 && <li className="dim">None. The allow-list of fields still holds.</li>}
          </ul>
        </Panel>
        <Panel title="Exclusions" note="nothing of these projects is kept">
          <ul className="rows">
            {exclusions.map((folder) => (
              <li key={folder}>
                <code>{folder}</code>
              </li>
            ))}
            {exclusions.length === 0 && (
              <li className="dim">
                <p>
                  None. The <code>exclude</code> redactor of the config takes a list of <code>projects</code>.
                </p>
              </li>
            )}
          </ul>
        </Panel>
        <Panel title="Retention">
          <p>
            {days === null ? 'Sessions are kept for ever.' : `A session is kept for ${plural(days, 'day')}.`}{' '}
            <span className="dim">
              <code>retention_days</code> in the config sets it. <code>sri forget</code> removes a project or a session
              permanently.
            </span>
          </p>
        </Panel>
      </div>
    )}
  </Answer>
);

const MODES = {
  workstation: 'Workstation: it listens on this machine only',
  team: 'Team service: every caller needs a token',
};

export const Deployment = (): ReactNode => (
  <Answer to={useSettings()} what="the settings">
    {({ deployment, config }) => (
      <>
        <Panel title="Deployment" note="where sri runs, whatever it exports">
          <Facts
            of={{
              Mode: MODES[deployment.mode],
              Address: location.origin,
              Release: deployment.version,
              'Running since': fullTime(deployment.started_at),
              Store: `${deployment.store_file} (${(deployment.store_bytes / 1e6).toFixed(1)} MB)`,
              Config: deployment.config_file,
            }}
          />
        </Panel>
        <Panel title="Current config" note="with secrets masked">
          <p className="dim">
            This page is read-only. Edit the file, which <code>sri config init</code> makes, and then run{' '}
            <code>sri restart</code>.
          </p>
          <details className="padded config">
            <summary>Show it</summary>
            <pre className="record">{JSON.stringify(config, null, 2)}</pre>
          </details>
        </Panel>
      </>
    )}
  </Answer>
);
