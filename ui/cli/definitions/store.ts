// Defines the commands and flags under "The store" in `sri --help-all`.
import { type Command, Option } from 'commander';
import { parseCount, parseProject } from '../arguments.js';
import { lazy } from '../lazy.js';

export function addStoreCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/store/maintenance.js')> =>
    import('../commands/store/maintenance.js');
  program.commandsGroup('The store:');
  program
    .command('prune')
    .description('remove the sessions that are older than retention_days')
    .option('--days <n>', 'keep this many days instead', parseCount)
    .option('--dry-run', 'report what would be removed')
    .action(lazy(load, 'prune'));
  program
    .command('forget')
    .description("remove a project's or a session's evidence permanently")
    .addOption(
      new Option('--project <folder>', "a path, or its folder's name").argParser(parseProject).conflicts('session'),
    )
    .option('--session <id>', "a session's id, or its first 8 characters")
    .option('--dry-run', 'report what would be removed')
    .option('-y, --yes', 'do not ask')
    .action(lazy(load, 'forget'));
  program
    .command('backup')
    .description('write a copy of the store, also while the service runs')
    .argument('<path>', 'a file, or a folder in which to write a dated file')
    .option('--force', 'replace a file that exists')
    .action(lazy(load, 'backUp'));
  program
    .command('restore')
    .description('replace the store with a backup')
    .argument('<file>')
    .option('-y, --yes', 'do not ask')
    .action(lazy(load, 'restore'));
}
