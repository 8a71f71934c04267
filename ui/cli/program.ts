// Assembles the `sri` command from the groups in definitions/, in the order of `sri --help`.
import { Command } from 'commander';
import { packageVersion } from '../../core/util/package-files.js';
import { addAcrossRunsCommands } from './definitions/across-runs.js';
import { addCollectionCommands } from './definitions/collection.js';
import { addRunCommands } from './definitions/runs.js';
import { addServiceCommands } from './definitions/service.js';
import { addSetupCommands } from './definitions/setup.js';
import { addSkillCommands } from './definitions/skills.js';
import { addStoreCommands } from './definitions/store.js';
import { lazy } from './lazy.js';

/** Commander reports a mistyped subcommand as an extra argument, with no suggestion, if its parent has an action. */
function nameMistypedCommands(parent: Command): void {
  if (parent.commands.length === 0) return;
  parent.allowExcessArguments().hook('preAction', (_, command) => {
    if (command === parent && parent.args.length > 0)
      (parent as Command & { unknownCommand(): never }).unknownCommand();
  });
}

export function createProgram(): Command {
  const program = new Command('sri')
    .description(
      'Did my skill run, did the agent follow it, and where did it first go wrong?\nWith no command, sri scans and prints what needs attention.',
    )
    .version(packageVersion())
    .option('--json', 'print one JSON value')
    .option('--config <file>', 'the configuration to use')
    .option('--debug', 'show the stack trace of an error')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see the usage.');
  addRunCommands(program);
  addAcrossRunsCommands(program);
  addSkillCommands(program);
  addCollectionCommands(program);
  addServiceCommands(program);
  addStoreCommands(program);
  addSetupCommands(program);
  program.helpCommand(true).action(lazy(() => import('./commands/home.js'), 'home'));
  for (const command of [program, ...program.commands]) nameMistypedCommands(command);
  return program;
}
