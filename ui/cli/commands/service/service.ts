// `sri start`, `sri stop`, `sri restart` and `sri status`: control the background service.
import { UserError } from '../../../../core/util/errors.js';
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { packageFile, packageVersion } from '../../../../core/util/package-files.js';
import { checkPlacement } from '../../../api/access/placement.js';
import { serviceStatus } from '../../../api/control-client.js';
import { PROTOCOL, type ServiceStatus } from '../../../api/control-protocol.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { healthWords } from '../../render/export-health.js';
import { countWords, whenWords, withTilde } from '../../render/words.js';
import { lackedAtLogin, loginUnit, removeLoginUnit, writeLoginUnit } from '../../service/at-login.js';
import { placementFlags, placementOf } from '../../service/flags.js';
import { type Launch, logFile, serveCommand, startService, stopService } from '../../service/process.js';
import { recordedService } from '../../service/record.js';
import { color, note, plain, print, printJson, printResult, terminalLog } from '../../terminal.js';

type ServiceOptions = GlobalOptions & Launch & { atLogin?: boolean };

/** The exit code that `systemctl status` uses for a stopped service. */
const NOT_RUNNING = 3;

const runningWords = ({ url, pid, scanning }: ServiceStatus): string =>
  `on ${url} (process ${pid})${scanning ? ', reading your history' : ''}`;

function announce(words: string, service: ServiceStatus, options: GlobalOptions): void {
  printResult(options, { running: true, ...service }, () => `${words} ${runningWords(service)}.`);
}

export async function start(options: ServiceOptions): Promise<void> {
  const host = currentHost();
  const state = stateFolder(host);
  const loader = options.atLogin ? await import('../../../../pipelines/config/load.js') : undefined;
  const plugins = (await loader?.availablePlugins({ file: options.config, host })) ?? [];
  const unit = loader && loginUnit(host, serveCommand(options), logFile(state), plugins);
  const running = await serviceStatus(state);
  if (running && placementFlags(options).some((flag) => !running.flags.includes(flag)))
    throw new UserError('The service is running already, with other flags.', 'Give them to `sri restart`.');
  const service = running ?? (await startService(state, options));
  if (unit) {
    writeLoginUnit(unit);
    note(`Wrote ${withTilde(unit.file)}: the service will start at every login. \`sri stop --at-login\` removes it.`);
    const lacked = lackedAtLogin(loader.configVariables({ file: options.config, host }), plugins);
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
  // Validate first: an error in the config or in a renewed certificate must not stop a working service.
  checkPlacement(launch, state);
  await (await import('../../../../pipelines/config/load.js')).loadConfig({ file: config, host });
  await stopService(state);
  announce('The service is running', await startService(state, launch), options);
}

export async function status(options: GlobalOptions): Promise<void> {
  const state = stateFolder(currentHost());
  const service = await serviceStatus(state);
  // A service of another release is still reported, though it cannot be asked about its store.
  const canAsk = !service || service.protocol === PROTOCOL;
  const { totals, exporters } = canAsk
    ? await withBackend(options, async (ask) => ({
        totals: await ask('totals', {}),
        exporters: await ask('exporters', {}),
      }))
    : { totals: undefined, exporters: [] };
  if (!service && !options.json) process.exitCode = NOT_RUNNING;
  if (options.json)
    return printJson({
      running: service !== undefined,
      ...service,
      state,
      ...totals,
      exporters,
    });

  const stale =
    service && (!canAsk || service.version !== packageVersion())
      ? ` The service is release ${service.version}: \`sri restart\` runs this one.`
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
    ['Store', `${plain(withTilde(state))}${totals ? `, with ${countWords(totals)}` : ''}`],
    ...exporters.map((health) => ['Exporter', healthWords(health)]),
  ];
  print(...rows.flatMap(([name, value]) => (value ? [`${color.dim(name?.padEnd(11))}${value}`] : [])));
}
