import type { Command } from 'commander';
import { lazy } from '../lazy.js';

export function addImportCommands(program: Command): void {
  program
    .command('import')
    .description('read traces or sessions from files, folders or standard input')
    .argument('<paths...>', 'files or folders; - is standard input')
    .option('--profile <name>', 'a name, NAME@VERSION or a YAML file (default: the one that fits)')
    .option('--dry-run', 'report what would be imported, and store nothing')
    .action(lazy(() => import('../commands/collection/import.js'), 'importFiles'));

  const imports = program
    .command('imports')
    .description('list past imports, or undo one')
    .action(lazy(() => import('../commands/imports.js'), 'listImports'));
  imports
    .command('undo')
    .description('remove the events that only this import holds')
    .argument('<id>', "an import's id, or the start of it")
    .action(lazy(() => import('../commands/imports.js'), 'undoImport'));

  const list = lazy(() => import('../commands/collection/profiles.js'), 'listProfiles');
  const profiles = program.command('profiles').description('list, show and test import profiles').action(list);
  profiles.command('list').description('list the formats that `sri import` reads').action(list);
  profiles
    .command('show')
    .description("print a profile's YAML")
    .argument('<profile>')
    .action(lazy(() => import('../commands/collection/profiles.js'), 'showProfile'));
  profiles
    .command('test')
    .description('check a profile, and try it on files without storing anything')
    .argument('<profile>')
    .argument('[paths...]')
    .option('--expect <skills>', 'fail unless exactly these skills have runs (comma-separated)')
    .action(lazy(() => import('../commands/collection/profiles.js'), 'testProfile'));
}
