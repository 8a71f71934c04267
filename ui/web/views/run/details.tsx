// The Details panel of the run page.
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { groupBy, plural } from '../../../../core/util/lists.js';
import type { RunDetail } from '../../../../core/model/run-detail.js';
import type { Tokens } from '../../../../core/model/run.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import type { ActivationMode } from '../../../../core/model/vocabulary.js';
import { VERSION_BASES } from '../../../shared/run-words.js';
import { pathTo, withParams } from '../../data/address.js';
import { count, insideProject, titled } from '../../parts/format.js';
import { Facts, Panel } from '../../parts/layout.js';
import { OneLine } from '../../parts/one-line.js';

const ACTIVATIONS: Record<ActivationMode, string> = {
  tool: 'By the model',
  user: 'By the user',
  preload: 'Preloaded',
  instruction_read: 'By reading SKILL.md',
  unknown: 'Not known how',
};

export const tokenWords = ({ input, output }: Tokens): string | undefined =>
  input + output > 0 ? `${count(input)} in, ${count(output)} out` : undefined;

const eventCount = (sources: RunDetail['sources']): number => sources.reduce((sum, { events }) => sum + events, 0);

export function Details({ run }: { run: RunDetail }): ReactNode {
  const { activation, version } = run;
  const attempts = activation.failed_attempts.map((reason) => reason.replaceAll('_', ' '));
  return (
    <Panel title="Details">
      <Facts
        of={{
          Activated: run.loaded && `${ACTIVATIONS[activation.mode]} (${activation.grade})`,
          'Failed loads': titled(attempts.join(', ')),
          Version: version && (
            <>
              <code>{shortVersion(version.digest)}</code>
              <span className="sub">{titled(VERSION_BASES[version.basis])}</span>
            </>
          ),
          Agent: [run.agent, run.agent_version].filter(Boolean).join(' '),
          'Sent by': run.sender && <Link href={withParams('/runs', { sender: run.sender })}>{run.sender}</Link>,
          Model: run.model,
          Tokens: tokenWords(run.tokens),
          Session: (
            <Link className="clip block" href={withParams(pathTo('sessions', run.session_id), { agent: run.agent })}>
              {run.session_id}
            </Link>
          ),
          Folder: run.skill_path && <OneLine text={insideProject(run.skill_path, run.project)} />,
          Sources: [...groupBy(run.sources, ({ label }) => label)].map(([label, sources]) => (
            <div key={label} title={sources.map(({ uri }) => uri).join('\n')}>
              {label} <span className="dim">· {plural(eventCount(sources), 'event')}</span>
            </div>
          )),
        }}
      />
    </Panel>
  );
}
