// Assembles the `sri` command from the groups in definitions/, in the order of `sri --help-all`.
import { Command, Help, Option } from 'commander';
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

const FIRST_COMMANDS = ['demo', 'runs', 'show', 'skills', 'ui', 'install'];

/** `sri --help` lists only the first commands. They are not hidden, or a mistyped one would get no suggestion. */
function shortenHelp(program: Command): void {
  const help = program.configureHelp();
  const shortHelp = (command: Command, helper: Help): string => {
    const first = FIRST_COMMANDS.map((name) => program.commands.find((each) => each.name() === name) as Command);
    const short: Partial<Help> = {
      visibleCommands: () => first,
      subcommandTerm: (each) => Help.prototype.subcommandTerm(each).replace(' [options]', ''),
      groupItems: (_, items) => new Map([[items[0] instanceof Command ? 'Start with:' : 'Options:', items]]),
    };
    const rest = `sri --help-all lists all ${program.commands.length} commands, and sri COMMAND --help describes one.`;
    return `${Help.prototype.formatHelp.call(Object.assign(helper, short), command, helper)}\n${helper.boxWrap(rest, helper.helpWidth ?? 80)}\n`;
  };
  program.configureHelp({ ...help, formatHelp: shortHelp });
  program
    .addOption(new Option('--help-all').hideHelp())
    .on('option:help-all', () => program.configureHelp(help).help());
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
  shortenHelp(program);
  return program;
}
