import type { Command } from 'commander';
import { lazy } from '../lazy.js';

const names = (value: string, earlier: string[] = []): string[] => [...earlier, ...value.split(',')];

const withConsent = (command: Command): Command =>
  command
    .option('--agent <name>', 'only this agent; repeat it for several', names)
    .option('--dry-run', 'show what would change, and change nothing')
    .option('-y, --yes', 'do not ask');

export function addInstallCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/setup/install.js')> => import('../commands/setup/install.js');
  withConsent(program.command('install').description("add sri's hooks to the agents on this machine"))
    .option('--otel', "also point the agents' telemetry at sri, unless it has a destination")
    .action(lazy(load, 'install'));
  withConsent(program.command('uninstall').description('remove what `sri install` added'))
    .option('--purge', 'also delete all that sri has collected')
    .action(lazy(load, 'uninstall'));
  program
    .command('doctor')
    .description('show which channels are live, and how to mend the others')
    .action(lazy(() => import('../commands/setup/doctor.js'), 'doctor'));
}
