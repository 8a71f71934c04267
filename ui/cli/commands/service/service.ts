import { UserError } from '../../../../core/util/errors.js';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { packageFile, packageVersion } from '../../../../core/util/package-files.js';
import { checkPlacement } from '../../../api/access/placement.js';
import { serviceStatus } from '../../../api/control-client.js';
import type { ServiceStatus } from '../../../api/control-protocol.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { healthWords } from '../../render/export-health.js';
import { countWords, totalOf, whenWords, withTilde } from '../../render/words.js';
import { lackedAtLogin, loginUnit, removeLoginUnit, writeLoginUnit } from '../../service/at-login.js';
import { placementFlags, placementOf } from '../../service/flags.js';
import { type Launch, logFile, serveCommand, startService, stopService } from '../../service/process.js';
import { recordedService } from '../../service/record.js';
import { color, note, plain, print, printJson, terminalLog } from '../../terminal.js';

type ServiceOptions = GlobalOptions & Launch & { atLogin?: boolean };

/** As `systemctl status` has it. */
const NOT_RUNNING = 3;

const runningWords = ({ url, pid, scanning }: ServiceStatus): string =>
  `on ${url} (process ${pid})${scanning ? ', reading your history' : ''}`;

function announce(words: string, service: ServiceStatus, options: GlobalOptions): void {
  if (options.json) printJson({ running: true, ...service });
  else print(`${words} ${runningWords(service)}.`);
}

export async function start(options: ServiceOptions): Promise<void> {
  const host = currentHost();
  const state = stateFolder(host);
  const unit = options.atLogin ? loginUnit(host, serveCommand(options), logFile(state)) : undefined;
  const running = await serviceStatus(state);
  if (running && placementFlags(options).some((flag) => !running.flags.includes(flag)))
    throw new UserError('The service is running already, with other flags.', 'Give them to `sri restart`.');
  const service = running ?? (await startService(state, options));
  if (unit) {
    writeLoginUnit(unit);
    note(`Wrote ${withTilde(unit.file)}: the service will start at every login. \`sri stop --at-login\` removes it.`);
    const { configVariables } = await import('../../../../pipelines/config/load.js');
    const lacked = lackedAtLogin(configVariables({ file: options.config, host }));
    if (lacked.length > 0)
      terminalLog.warn(`At login the service will lack ${lacked.join(', ')}, which your config uses. ${unit.advice}`);
  }
  announce(running ? 'The service is running already,' : 'The service is running', service, options);
}

export async function stop(options: ServiceOptions): Promise<void> {
  const host = currentHost();
  if (options.atLogin) {
    removeLoginUnit(loginUnit(host, [], ''));
    note('The service will no longer start at login.');
  }
  const stopped = await stopService(stateFolder(host));
  if (options.json) printJson({ running: false, stopped: stopped !== undefined });
  else
    print(
      stopped ? 'The service has stopped. Hook events are queued until it runs again.' : 'The service was not running.',
    );
}

export async function restart(options: ServiceOptions): Promise<void> {
  const host = currentHost();
  const state = stateFolder(host);
  const before = recordedService(state);
  // The packaged config is only the last resort: one that the user has written since then takes over.
  const config =
    options.config ??
    (host.env.SRI_CONFIG || before?.config === packageFile('sri.config.yaml') ? undefined : before?.config);
  const port = options.port ?? (before && Number(new URL(before.url).port));
  // A team service must never come back without its tokens.
  const launch = { ...(before && !options.remote && placementOf(before.flags)), ...options, port, config };
  // A slip in the config or in a renewed certificate must not end a service that works.
  checkPlacement(launch, state);
  await (await import('../../../../pipelines/config/load.js')).loadConfig({ file: config, host });
  await stopService(state);
  announce('The service is running', await startService(state, launch), options);
}

export async function status(options: GlobalOptions): Promise<void> {
  const state = stateFolder(currentHost());
  const service = await serviceStatus(state);
  const { verdicts, exporters } = await withBackend(options, async (ask) => ({
    verdicts: await ask('verdicts', {}),
    exporters: await ask('exporters', {}),
  }));
  if (!service && !options.json) process.exitCode = NOT_RUNNING;
  if (options.json)
    return printJson({
      running: service !== undefined,
      ...service,
      state,
      runs: totalOf(verdicts),
      verdicts,
      exporters,
    });

  const stale =
    service && service.version !== packageVersion()
      ? ` It is release ${service.version}: \`sri restart\` runs this one.`
      : '';
  const rows = [
    [
      'Service',
      service
        ? `${color.green('running')} ${runningWords(service)}, since ${whenWords(service.started_at)}.${stale}`
        : 'not running. `sri start` starts it.',
    ],
    ['Receivers', service && plain(service.receivers.join(', '))],
    ['Config', service && plain(withTilde(service.config))],
    ['Store', `${plain(withTilde(state))}, with ${countWords(verdicts)}`],
    ...exporters.map((health) => ['Exporter', healthWords(health)]),
  ];
  print(...rows.flatMap(([name, value]) => (value ? [`${color.dim(name?.padEnd(11))}${value}`] : [])));
}
