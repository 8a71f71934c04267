import { type Command, InvalidArgumentError, Option } from 'commander';
import { lazy } from '../lazy.js';

function parsePort(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a port from 1 to 65535, or 0 for any free one.');
  return Number(value);
}

function parseMegabytes(value: string): number {
  if (!/^\d{3,7}$/.test(value) || Number(value) < 256) throw new InvalidArgumentError('Give 256 megabytes or more.');
  return Number(value);
}

const withPort = (command: Command): Command => command.option('--port <n>', 'the port (default: 4319)', parsePort);

const withPlacement = (command: Command): Command =>
  withPort(command)
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1); beyond loopback it needs --remote')
    .option('--remote', 'serve a team: ask every caller for a token')
    .option('--tls-cert <file>', 'with --remote: the certificate and its chain, as PEM')
    .option('--tls-key <file>', 'with --remote: its private key, as PEM')
    .option('--behind-proxy', 'with --remote: a proxy on this machine does the TLS')
    .option('--sql-memory <mb>', 'with --remote: the most that one query may take (default: 1024)', parseMegabytes);

function addTokenCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/service/token.js')> => import('../commands/service/token.js');
  const token = program.command('token').description("manage a team service's tokens");
  token
    .command('create')
    .description('make a token, and show it once')
    .argument('<name>', 'who or what will use it')
    .addOption(
      new Option('--role <role>', 'ingest only writes, viewer only reads, admin does both and deletes')
        .choices(['ingest', 'viewer', 'admin'])
        .makeOptionMandatory(),
    )
    .action(lazy(load, 'create'));
  token.command('list').description('list them').action(lazy(load, 'list'));
  token.command('revoke').description('end one at once').argument('<name>').action(lazy(load, 'revoke'));
}

export function addServiceCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/service/service.js')> => import('../commands/service/service.js');
  program.commandsGroup('The service:');
  withPort(program.command('ui').description('open the web app, and start the service if need be'))
    .argument('[run]', 'open at this run')
    .option('--no-open', 'only print the address')
    .action(lazy(() => import('../commands/service/ui.js'), 'ui'));
  withPlacement(program.command('serve').description('collect live, in the foreground')).action(
    lazy(() => import('../commands/service/serve.js'), 'serve'),
  );
  withPlacement(program.command('start').description('start it in the background'))
    .option('--at-login', 'and at every login, through systemd or launchd')
    .action(lazy(load, 'start'));
  program
    .command('stop')
    .description('stop it')
    .option('--at-login', 'and no longer start it at login')
    .action(lazy(load, 'stop'));
  withPlacement(program.command('restart').description('stop it and start it again')).action(lazy(load, 'restart'));
  program.command('status').description('tell whether it runs, and what is stored').action(lazy(load, 'status'));
  program
    .command('tail')
    .description('print minimized events and verdicts as they happen')
    .option('--runs', 'only verdicts')
    .action(lazy(() => import('../commands/service/tail.js'), 'tail'));
  addTokenCommands(program);
}
