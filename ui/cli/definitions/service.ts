// Defines the commands and flags under "The service" in `sri --help-all`.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parsePort } from '../arguments.js';
import { lazy } from '../lazy.js';

function parseMegabytes(value: string): number {
  if (!/^\d{3,7}$/.test(value) || Number(value) < 256) throw new InvalidArgumentError('Give 256 megabytes or more.');
  return Number(value);
}

const withPort = (command: Command): Command => command.option('--port <n>', 'the port (default: 4319)', parsePort);

const withListenOptions = (command: Command): Command =>
  withPort(command)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1); beyond loopback it needs --remote')
    .option('--remote', 'serve a team: ask every caller for a token')
    .option('--tls-cert <file>', 'with --remote: the certificate and its chain, as PEM')
    .option('--tls-key <file>', 'with --remote: its private key, as PEM')
    .option('--behind-proxy', 'with --remote: a proxy on this machine does the TLS')
    .option('--sql-memory <mb>', 'with --remote: the memory limit of one query (default: 1024)', parseMegabytes);

function addTokenCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/service/token.js')> => import('../commands/service/token.js');
  const token = program.command('token').description("manage a team service's tokens");
  token
    .command('create')
    .description('create a token, and show it once')
    .argument('<name>', 'who or what will use it')
    .addOption(
      new Option('--role <role>', 'ingest only writes, viewer only reads, admin does both and deletes')
        .choices(['ingest', 'viewer', 'admin'])
        .makeOptionMandatory(),
    )
    .action(lazy(load, 'create'));
  token.command('list').description('list the tokens').action(lazy(load, 'list'));
  token.command('revoke').description('revoke a token immediately').argument('<name>').action(lazy(load, 'revoke'));
}

export function addServiceCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/service/service.js')> => import('../commands/service/service.js');
  program.commandsGroup('The service:');
  withPort(program.command('ui').description('open the web app, and start the service if needed'))
    .argument('[run]', 'open at this run')
    .option('--no-open', 'only print the address')
    .action(lazy(() => import('../commands/service/ui.js'), 'ui'));
  withListenOptions(program.command('serve').description('collect live, in the foreground')).action(
    lazy(() => import('../commands/service/serve.js'), 'serve'),
  );
  withListenOptions(program.command('start').description('start the service in the background'))
    .option('--at-login', 'also start it at every login, through systemd or launchd')
    .action(lazy(load, 'start'));
  program
    .command('stop')
    .description('stop the service')
    .option('--at-login', 'also stop starting it at login')
    .action(lazy(load, 'stop'));
  withListenOptions(program.command('restart').description('stop the service and start it again')).action(
    lazy(load, 'restart'),
  );
  program
    .command('status')
    .description('show whether the service is running, and what is stored')
    .action(lazy(load, 'status'));
  program
    .command('tail')
    .description('print minimized events and verdicts as they happen')
    .option('--runs', 'only verdicts')
    .action(lazy(() => import('../commands/service/tail.js'), 'tail'));
  addTokenCommands(program);
}
