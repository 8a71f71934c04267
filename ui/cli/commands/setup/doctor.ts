// `sri doctor`: prints the state of the service and of each channel, with a fix for each problem.
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { isDamagedStore } from '../../../../core/store/db/damage.js';
import { UserError } from '../../../../core/util/errors.js';
import { locateConfig } from '../../../../pipelines/config/locate.js';
import { diskProblem } from '../../../../pipelines/operations/disk-health.js';
import { type ChannelHealth, type Diagnosis, diagnose } from '../../../../pipelines/operations/doctor.js';
import { loadAgents } from '../../agents.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { serviceStatus } from '../../../api/control-client.js';
import { findService } from '../../service/find.js';
import { type Column, table } from '../../table.js';
import { color, print, printJson, wrap } from '../../terminal.js';

const STATUS = { not_configured: 'Not configured', pending: 'Pending', live: 'Live', unknown: 'Unknown' };
const PAINT = { not_configured: color.dim, pending: color.yellow, live: color.green, unknown: color.dim };
const SENDER = { native: 'compiled', node: 'Node (with a C compiler, `sri install` builds a faster one)' };

const sum = (counts: Record<string, number>): number => Object.values(counts).reduce((a, b) => a + b, 0);

function nextStep({ agent, channel, status }: ChannelHealth): string {
  if (status === 'not_configured') return `sri install --agent ${agent}${channel === 'otel' ? ' --otel' : ''}`;
  if (status === 'pending') return channel === 'transcript' ? 'sri scan' : 'start a new session';
  return '';
}

const COLUMNS: Column<ChannelHealth>[] = [
  { title: 'AGENT', text: (row) => row.agent, whole: true },
  { title: 'CHANNEL', text: (row) => row.channel, whole: true },
  { title: 'STATUS', text: (row) => STATUS[row.status], paint: (text, row) => PAINT[row.status](text), whole: true },
  { title: 'EVENTS', text: (row) => String(row.events), right: true },
  { title: 'LAST (UTC)', text: (row) => row.last_event_at?.slice(0, 16).replace('T', ' ') ?? '' },
  { title: 'NEXT', text: nextStep, whole: true },
];

function unread({ agent, channel, rejected, unknown }: ChannelHealth): string[] {
  const kinds = Object.keys(unknown).slice(0, 5).join(', ');
  const parts = [rejected > 0 && `${rejected} rejected`, kinds && `${sum(unknown)} of unknown kinds (${kinds})`];
  const said = parts.filter(Boolean).join(', ');
  return said ? [wrap(`Records not read from ${agent}'s ${channel} channel: ${said}. A newer sri may know them.`)] : [];
}

function show({ service, sender, queue, channels, problems }: Diagnosis): void {
  print(
    `Service  ${service.state === 'running' ? `running at ${service.url}` : service.state}`,
    `Sender   ${sender ? SENDER[sender] : 'not installed'}`,
    `Queue    ${queue.depth} waiting, ${sum(queue.dropped)} dropped`,
    '',
    channels.length > 0 ? table(channels, COLUMNS) : 'No agent was found. Start one once, then run `sri install`.',
    '',
    ...channels.flatMap(unread),
    ...problems.flatMap(({ agent, problem, fix }) => [
      color.yellow(wrap(`! ${agent ? `${agent}: ` : ''}${problem}`)),
      wrap(fix, '  '),
    ]),
    ...(problems.length === 0 ? ['No problems found.'] : []),
  );
}

export async function doctor(options: GlobalOptions): Promise<void> {
  const host = currentHost();
  const [agents, service] = await Promise.all([loadAgents(options), findService(stateFolder(host))]);
  const input = { host, agents, service, config: service.config ?? locateConfig({ file: options.config, host }) };
  let failure: UserError | undefined;
  const asked = (): Promise<Diagnosis> =>
    withBackend(options, (ask) => diagnose({ ...input, ask })).catch((error: unknown) => {
      // The rest of the report is of most use when the store is what has failed.
      if (!(error instanceof UserError && (isDamagedStore(error) || error.message.startsWith('Cannot write'))))
        throw error;
      failure = error;
      process.exitCode = 1;
      return diagnose(input);
    });
  const diagnosis = await (service.state === 'hung' ? diagnose(input) : asked());
  const ofStore = failure
    ? { problem: failure.message, fix: failure.nextStep ?? '' }
    : diskProblem(stateFolder(host), service.write_error);
  if (ofStore) diagnosis.problems.unshift(ofStore);
  const due = service.state === 'running' && (await serviceStatus(stateFolder(host)))?.restart_due;
  if (due) diagnosis.problems.push({ problem: `The service is out of date. ${due}`, fix: 'Run `sri restart`.' });
  if (options.json) printJson(diagnosis);
  else show(diagnosis);
}
