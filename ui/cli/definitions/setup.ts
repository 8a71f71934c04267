// Defines the commands and flags under "Set-up" in `sri --help-all`.
import type { Command } from 'commander';
import { lazy } from '../lazy.js';

const names = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(',')];

const withInstallOptions = (command: Command): Command =>
  command
    .option('--agent <name>', 'only this agent; repeat it for several', names)
    .option('--dry-run', 'show what would change, and change nothing')
    .option('-y, --yes', 'do not ask');

export function addSetupCommands(program: Command): void {
  program.commandsGroup('Set-up:');
  const load = (): Promise<typeof import('../commands/setup/install.js')> => import('../commands/setup/install.js');
  withInstallOptions(program.command('install').description("add sri's hooks to the agents on this machine"))
    .option('--otel', "also point the agents' telemetry at sri, unless it has a destination")
    .action(lazy(load, 'install'));
  withInstallOptions(program.command('uninstall').description('remove what `sri install` added'))
    .option('--purge', 'also delete all that sri has collected')
    .action(lazy(load, 'uninstall'));
  program
    .command('doctor')
    .description('show which channels are live, and how to fix the others')
    .action(lazy(() => import('../commands/setup/doctor.js'), 'doctor'));
  const config = program.command('config').description('check, show or create a configuration');
  const loadConfig = (): Promise<typeof import('../commands/setup/config.js')> => import('../commands/setup/config.js');
  config.command('validate').description('report every error in the config').action(lazy(loadConfig, 'validateConfig'));
  config
    .command('show')
    .description('print the config with its defaults, secrets masked')
    .action(lazy(loadConfig, 'showConfig'));
  config.command('graph').description('print the pipelines as Mermaid').action(lazy(loadConfig, 'graphConfig'));
  config
    .command('schema')
    .description("print the config's JSON Schema, for editors")
    .action(lazy(loadConfig, 'configSchema'));
  config
    .command('init')
    .description('copy the default config to where you can edit it')
    .option('--preset <name>', 'copy this instead: workstation, forwarding-workstation, team-server or import-to-otlp')
    .action(lazy(loadConfig, 'initConfig'));
  program
    .command('plugins')
    .description('list the plugins and their options')
    .action(lazy(() => import('../commands/setup/plugins.js'), 'listPlugins'));
  program
    .command('agents')
    .description("show what each agent's channels can and cannot see")
    .action(lazy(() => import('../commands/setup/agents.js'), 'listAgents'));
}
