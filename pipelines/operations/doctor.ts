// What is connected, what has arrived, and what stands in the way.
import fs from 'node:fs';
import { UserError } from '../../core/util/errors.js';
import { embedded, integer, text } from '../../core/util/json.js';
import type { Agent } from '../../core/plugin/agent.js';
import { type Host, stateFolder } from '../../core/plugin/host.js';
import type { ChannelSetup } from '../../core/plugin/installer.js';
import { LOSS_CAUSES, type LossCause, lossOf } from '../../plugins/receivers/hooks/dropped-events.js';
import { queueBytes, queueDepth } from '../../plugins/receivers/hooks/queue.js';
import { locateConfig } from '../config/locate.js';
import { installedSender, senderArgv } from '../hooks/build-sender.js';
import type { SenderSettings } from '../hooks/sender-settings.js';
import type { Client } from './index.js';

export interface DoctorProblem {
  agent?: string;
  problem: string;
  fix: string;
}

export interface ChannelHealth {
  agent: string;
  channel: string;
  /** Unknown while a hung service holds the store, or the store cannot be used. */
  status: 'not_configured' | 'pending' | 'live' | 'unknown';
  events: number;
  last_event_at: string | null;
  rejected: number;
  unknown: Record<string, number>;
}

export interface Diagnosis {
  service: { state: 'running' | 'stopped' | 'hung'; url: string; config?: string; write_error?: string };
  sender: SenderSettings['kind'] | null;
  queue: { depth: number; bytes: number; dropped: Record<LossCause, number> };
  channels: ChannelHealth[];
  problems: DoctorProblem[];
}

export interface DoctorInput {
  host: Host;
  agents: readonly Agent[];
  service: Diagnosis['service'];
  /** The file in use. */
  config: string;
  ask?: Client;
}

// An import does not show that a live channel works. The ids of its sources start with its own.
const ARRIVED = `
  with seen as (
    select agent, source_id as id, count(*) as events, max(occurred_at) as latest from events group by all)
  select agent, channel, sum(events)::integer, max(latest), coalesce(sum(rejected), 0)::integer,
    list(unknown) filter (unknown::varchar <> '{}')
  from seen join sources using (id)
  where channel = 'transcript' or not starts_with(id, 'i_') group by all`;

const RECENT_MS = 7 * 24 * 3600_000;
const LOSSES: Record<LossCause, [cause: string, fix: string]> = {
  queue_full: [
    'the queue was full',
    'Keep the service running with `sri start --at-login`, or run `sri scan` more often.',
  ],
  bad_config: [
    'the config could not be loaded from a hook',
    'Run `sri config validate`. Adapters and redactors must not need variables that the agent lacks.',
  ],
  corrupt: ['their entries in the queue were damaged', "Run `sri scan`, which reads the agents' own files."],
  no_adapter: [
    'no pipeline has their adapter',
    "List the agent's adapter beside the hooks receiver, or run `sri uninstall --agent NAME`.",
  ],
};

function sumKinds(tallies: unknown): Record<string, number> {
  const sum = new Map<string, number>();
  for (const tally of Array.isArray(tallies) ? tallies : [])
    for (const [kind, count] of Object.entries(embedded(tally)))
      sum.set(kind, (sum.get(kind) ?? 0) + (integer(count) ?? 0));
  return Object.fromEntries(sum);
}

type Setup = Omit<ChannelSetup, 'channel'> & { channel: string };

/** Empty for an agent that is not on this machine. */
async function setupOf(agent: Agent, { host, service }: DoctorInput): Promise<Setup[]> {
  const folders = await agent.sessionFolders();
  const files = folders.length > 0 ? [{ channel: 'transcript', configured: true, problems: [] }] : [];
  if (!(await agent.installer?.detect())) return folders.some(({ path }) => fs.existsSync(path)) ? files : [];
  try {
    const live = await agent.installer?.inspect({ sender: senderArgv(stateFolder(host)), otlpUrl: service.url });
    return [...(live ?? []), ...files];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const problems = [{ problem: error.message, fix: 'Fix the file, then run `sri install`.' }];
    return [{ channel: 'hook', configured: false, problems }, ...files];
  }
}

function senderProblem(sender: SenderSettings | undefined, config: string): string | undefined {
  if (!sender) return 'The hooks call a sender that is not there.';
  if (!fs.existsSync(sender.entry)) return `The sender cannot queue events, as ${sender.entry} is gone.`;
  const used = locateConfig({ file: sender.config, host: { home: sender.home, env: { SRI_HOME: sender.state } } });
  return used === config ? undefined : `The sender redacts what it queues by ${used}, not by ${config}.`;
}

export async function diagnose(input: DoctorInput): Promise<Diagnosis> {
  const { host, agents, service, config, ask } = input;
  const state = stateFolder(host);
  const rows = (await ask?.('sql', { sql: ARRIVED }))?.rows ?? [];
  const channels: ChannelHealth[] = [];
  const problems: DoctorProblem[] = [];
  for (const agent of agents) {
    for (const { channel, configured, problems: own } of await setupOf(agent, input)) {
      const [, , events, latest, rejected, unknown] =
        rows.find((row) => row[0] === agent.name && row[1] === channel) ?? [];
      channels.push({
        agent: agent.name,
        channel,
        status: !configured ? 'not_configured' : !ask ? 'unknown' : events ? 'live' : 'pending',
        events: integer(events) ?? 0,
        last_event_at: text(latest) ?? null,
        rejected: integer(rejected) ?? 0,
        unknown: sumKinds(unknown),
      });
      problems.push(...own.map((problem) => ({ agent: agent.name, ...problem })));
    }
  }

  const connected = channels.filter(({ channel, status }) => channel !== 'transcript' && status !== 'not_configured');
  const sender = installedSender(state);
  const ofSender = connected.some(({ channel }) => channel === 'hook') && senderProblem(sender, config);
  if (ofSender)
    problems.push({ problem: ofSender, fix: 'Run `sri install`, with the same --config as the service, if any.' });
  if (service.state === 'hung') problems.push({ problem: 'The service does not answer.', fix: 'Run `sri restart`.' });
  if (connected.length > 0 && service.state === 'stopped')
    problems.push({
      problem: 'The service is not running: hook events wait in the queue, and telemetry is lost.',
      fix: 'Run `sri start`, or `sri start --at-login`.',
    });
  const dropped = {} as Record<LossCause, number>;
  for (const cause of LOSS_CAUSES) {
    const { count, last_at } = lossOf(state, cause);
    const [reason, fix] = LOSSES[cause];
    dropped[cause] = count;
    if (last_at && Date.now() - Date.parse(last_at) < RECENT_MS)
      problems.push({
        problem: `Hook payloads were dropped because ${reason}: ${count}, the last at ${last_at}.`,
        fix,
      });
  }
  const queue = { depth: queueDepth(state), bytes: queueBytes(state), dropped };
  return { service, sender: sender?.kind ?? null, queue, channels, problems };
}
