// The commands and their flags. Each action imports its own code, so that `sri --help` loads none of it.
import { Command, Option } from 'commander';
import { packageVersion } from '../../core/util/package-files.js';
import { parseCount, parseVerdicts, withRunFilters } from './arguments.js';
import { addAnalysisCommands } from './definitions/across-runs.js';
import { addCareCommands } from './definitions/store.js';
import { addExportCommands } from './groups/export.js';
import { addImportCommands } from './groups/import.js';
import { addInstallCommands } from './groups/install.js';
import { addServiceCommands } from './definitions/service.js';
import { addSkillCommands } from './definitions/skills.js';
import { addSqlCommand } from './groups/sql.js';
import { lazy } from './lazy.js';

function addRunCommands(program: Command): void {
  program.commandsGroup('Runs:');
  withRunFilters(program.command('runs').description('list skill runs, newest first'))
    .option('--verdict <verdicts>', 'only these: failed, incomplete, needs_review, ok', parseVerdicts)
    .option('--limit <n>', 'at most this many (a table shows 50 unless told)', parseCount)
    .action(lazy(() => import('./commands/runs/runs.js'), 'listRuns'));
  program
    .command('show')
    .description('show one run: its stages, checks and evidence')
    .argument('<run>', "the run's id, or the start of it")
    .option('--evidence', 'give the grade, link and source of each step')
    .action(lazy(() => import('./commands/runs/runs.js'), 'showRun'));
  program
    .command('explain')
    .description('suggest why a run went as it did, and what to try')
    .argument('<run>', "the run's id, or the start of it")
    .addOption(new Option('--refresh', 'ask a model again, although its answer is kept').conflicts('offline'))
    .option('--offline', 'ask no explainer that needs a network')
    .action(lazy(() => import('./commands/runs/explain.js'), 'explainRun'));
  withRunFilters(
    program.command('check').description('scan, then exit non-zero if a finished run falls short or none matches'),
  )
    .addOption(
      new Option('--fail-on <verdict>', 'the mildest verdict that fails')
        .choices(['failed', 'needs_review'])
        .default('failed'),
    )
    .option('--junit <file>', 'write a JUnit report')
    .option('--no-scan', 'judge only what is stored already')
    .action(lazy(() => import('./commands/check.js'), 'checkRuns'));
  program
    .command('verify')
    .description("attach an outside verifier's result to a run")
    .argument('<run>', "the run's id, or the start of it")
    .addOption(new Option('--passed', 'the outcome is right').conflicts('failed'))
    .option('--failed', 'the outcome is wrong')
    .requiredOption('--by <name>', 'who or what verified it')
    .action(lazy(() => import('./commands/runs/runs.js'), 'verifyRun'));
  addSqlCommand(program);
  program
    .command('mcp')
    .description("answer an agent's questions about runs, as a read-only MCP server on stdio")
    .option('--no-scan', 'answer only from what is stored already')
    .action(lazy(() => import('./commands/runs/mcp.js'), 'serveMcp'));
}

function addCollectionCommands(program: Command): void {
  program.commandsGroup('Collection:');
  program
    .command('scan')
    .description("read what is new in the agents' session files and skill folders")
    .action(lazy(() => import('./commands/scan.js'), 'scan'));
  addImportCommands(program);
  addExportCommands(program);
  program
    .command('rebuild')
    .description('recompute all relationships and findings from the stored evidence')
    .action(lazy(() => import('./commands/scan.js'), 'rebuild'));
  program
    .command('demo')
    .description('try sri on sample sessions, in a throwaway store')
    .argument('[run]', 'show this sample run')
    .action(lazy(() => import('./commands/collection/demo.js'), 'demo'));
}

function addSetupCommands(program: Command): void {
  program.commandsGroup('Set-up:');
  addInstallCommands(program);
  const config = program.command('config').description('check, show or start a configuration');
  const load = (): Promise<typeof import('./commands/setup/config.js')> => import('./commands/setup/config.js');
  config.command('validate').description('report every error in it').action(lazy(load, 'validateConfig'));
  config.command('show').description('print it with its defaults, secrets masked').action(lazy(load, 'showConfig'));
  config.command('graph').description('print its pipelines as Mermaid').action(lazy(load, 'graphConfig'));
  config.command('schema').description('print its JSON Schema, for editors').action(lazy(load, 'configSchema'));
  config
    .command('init')
    .description('copy the default one to where you can edit it')
    .option('--preset <name>', 'copy this instead: workstation, forwarding-workstation, team-server or import-to-otlp')
    .action(lazy(load, 'initConfig'));
  program
    .command('plugins')
    .description('list the plugins and their options')
    .action(lazy(() => import('./commands/setup/plugins.js'), 'listPlugins'));
  program
    .command('agents')
    .description("show what each agent's channels can and cannot see")
    .action(lazy(() => import('./commands/setup/agents.js'), 'listAgents'));
}

/** With an action of its own, a parent would call a mistyped command an extra argument, and suggest none. */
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
      'Did my skill run, did the agent follow it, and where did it first go wrong?\nWith no command, it scans and prints what needs attention.',
    )
    .version(packageVersion())
    .option('--json', 'print one JSON value')
    .option('--config <file>', 'the configuration to use')
    .option('--debug', 'show the stack trace of an error')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see what it takes.');
  addRunCommands(program);
  addAnalysisCommands(program);
  addSkillCommands(program);
  addCollectionCommands(program);
  addServiceCommands(program);
  addCareCommands(program);
  addSetupCommands(program);
  program.helpCommand(true).action(lazy(() => import('./commands/home.js'), 'home'));
  for (const command of [program, ...program.commands]) nameMistypedCommands(command);
  return program;
}
