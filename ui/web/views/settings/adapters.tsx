// The Adapters tab: each channel's status, and what it can show.
import { Check, Minus, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy, unique } from '../../../../core/util/lists.js';
import { CHANNEL_LABELS } from '../../../../core/model/run-detail.js';
import { STAGES, stageTitle } from '../../../../core/model/vocabulary.js';
import type { AgentChannel } from '../../../../pipelines/operations/component-status.js';
import { POLLED, useApi } from '../../data/api.js';
import { useIsTeam } from '../../data/service.js';
import { count, titled } from '../../parts/format.js';
import { Panel, Paragraph, Prose, When } from '../../parts/layout.js';
import { type Look, Mark, Shape, blank, good, unseen } from '../../parts/marks.js';
import { Answer, Empty } from '../../parts/states.js';
import { type Column, Table } from '../../parts/table.js';
import { Workstations } from './workstations.js';

const STATUSES = { live: good('Live'), pending: unseen('Pending'), not_configured: blank('Not set up') };
const CAN: Look = { icon: Check, tone: 'good', word: 'Can show it' };
const CANNOT: Look = { icon: Minus, tone: 'quiet', word: 'Cannot show it' };

/** What would make the channel live. */
function nextStep({ agent, channel, status }: AgentChannel): string {
  if (status === 'live') return '';
  if (channel === 'import') return '`sri import FILE`';
  if (status === 'pending')
    return channel === 'hook' || channel === 'otel' ? 'Start a new session' : 'Nothing has come yet';
  if (channel === 'otel') return '`sri install --otel`, or send its OTLP here';
  return channel === 'hook' ? `\`sri install --agent ${agent}\`` : 'The agent was not found';
}

/** A team service cannot tell whether an agent on another machine is set up. */
const statusLook = ({ status }: AgentChannel, isTeam: boolean): Look =>
  isTeam && status !== 'live' ? blank('Nothing received') : STATUSES[status];

const statusColumns = (isTeam: boolean): Column<AgentChannel>[] => [
  { title: 'Channel', className: 'fit', cell: ({ channel }) => titled(CHANNEL_LABELS[channel]) },
  { title: 'Status', className: 'fit', cell: (row) => <Mark look={statusLook(row, isTeam)} /> },
  { title: 'Events', className: 'fit number', cell: ({ events }) => count(events) },
  {
    title: 'Latest',
    className: 'fit dim wide',
    cell: ({ last_event_at }) => last_event_at && <When at={last_event_at} />,
  },
];

const NEXT: Column<AgentChannel> = {
  title: 'Next step',
  className: 'dim',
  cell: (row) => nextStep(row) !== '' && <Prose text={nextStep(row)} />,
};

const ability = (title: string, has: (row: AgentChannel) => boolean): Column<AgentChannel> => ({
  title,
  className: 'ability',
  cell: (row) => <Shape look={has(row) ? CAN : CANNOT} />,
});

const MATRIX: Column<AgentChannel>[] = [
  {
    title: 'Format',
    className: 'fit',
    cell: ({ format, unverified }) => (
      <>
        {format}{' '}
        {unverified && (
          <span className="tag" title="Written from the vendor's documents, not from a recording">
            unverified
          </span>
        )}
      </>
    ),
  },
  ...STAGES.map((stage) => ability(stageTitle(stage), ({ stages }) => stages.includes(stage))),
  ability('Exit codes', (row) => row.exit_codes),
  ability('Turn ends', (row) => row.turn_ends),
];

function Channels({ rows }: { rows: AgentChannel[] }): ReactNode {
  // A team's agents run on other machines.
  const isTeam = useIsTeam();
  const byAgent = groupBy(rows, ({ title }) => title);
  const leads = (row: AgentChannel): boolean => byAgent.get(row.title)?.[0] === row;
  const agent: Column<AgentChannel> = {
    title: 'Agent',
    className: 'fit agent',
    cell: (row) => <strong className={leads(row) ? undefined : 'unseen'}>{row.title}</strong>,
  };
  const sorted = [...byAgent.values()].flat();
  const rowClass = (row: AgentChannel): string | undefined => (leads(row) ? undefined : 'follows');
  return (
    <>
      {isTeam && <Workstations />}
      <Panel title="Adapters" note="A channel is Live once an event has come by it">
        <Table
          label="Channels"
          rows={sorted}
          columns={[agent, ...statusColumns(isTeam), ...(isTeam ? [] : [NEXT])]}
          rowClass={rowClass}
        />
      </Panel>
      <Panel title="Capability matrix" note="A stage that no channel of a run can show is unsupported, not failed.">
        <Table label="What each format can show" rows={sorted} columns={MATRIX} rowClass={rowClass} matrix />
      </Panel>
      <Panel title="Blind spots">
        <ul className="rows">
          {sorted
            .filter(({ blind_spots }) => blind_spots.length > 0)
            .map(({ format, blind_spots }) => (
              <li key={format}>
                <strong>{format}</strong>
                {unique(blind_spots).map((spot) => (
                  <Paragraph key={spot} className="dim" text={spot} />
                ))}
              </li>
            ))}
        </ul>
      </Panel>
    </>
  );
}

export function Adapters(): ReactNode {
  // `sri install` changes the agents' settings, of which the live stream knows nothing.
  const answer = useApi<AgentChannel[]>('/agents', {}, useIsTeam() ? {} : POLLED);
  return (
    <Answer to={answer} what="the adapters">
      {(rows) =>
        rows.length > 0 ? (
          <Channels rows={rows} />
        ) : (
          <Empty icon={Plug} title="The config has no working adapter">
            `sri plugins` lists the available adapters.
          </Empty>
        )
      }
    </Answer>
  );
}
