// Defines the commands and flags under "Runs" in `sri --help-all`.
import { type Command, Option } from 'commander';
import { parseAdherence, parseCount, parseVerdicts, withRunFilters } from '../arguments.js';
import { lazy } from '../lazy.js';

export function addRunCommands(program: Command): void {
  program.commandsGroup('Runs:');
  withRunFilters(program.command('runs').description('list skill runs, newest first'))
    .option('--verdict <verdicts>', 'only these: failed, incomplete, needs_review, ok', parseVerdicts)
    .option('--adherence <values>', 'only these: followed, deviated, unchecked', parseAdherence)
    .option('--limit <n>', 'at most this many (default: 50 in a table)', parseCount)
    .action(lazy(() => import('../commands/runs/runs.js'), 'listRuns'));
  program
    .command('show')
    .description('show one run: its stages, checks and evidence')
    .argument('<run>', "the run's id, or the start of it")
    .option('--evidence', 'list every check and step, with the grade, link and source of each step')
    .action(lazy(() => import('../commands/runs/runs.js'), 'showRun'));
  program
    .command('explain')
    .description('suggest why a run went as it did, and what to try')
    .argument('<run>', "the run's id, or the start of it")
    .addOption(new Option('--refresh', 'ask the model again, instead of using its stored answer').conflicts('offline'))
    .option('--offline', 'skip the explainers that need a network')
    .action(lazy(() => import('../commands/runs/explain.js'), 'explainRun'));
  withRunFilters(
    program.command('check').description('scan, then exit non-zero if a finished run fails or none matches'),
  )
    .addOption(
      new Option('--fail-on <status>', 'the least severe status that fails the check')
        .choices(['failed', 'needs_review', 'unchecked'])
        .default('failed'),
    )
    .option('--junit <file>', 'write a JUnit report')
    .addOption(
      new Option(
        '--expectations <file>',
        'with --skill: try this file on the stored runs, and change nothing',
      ).conflicts('junit'),
    )
    .option('--no-scan', 'check only what is stored already')
    .action(lazy(() => import('../commands/runs/check.js'), 'checkRuns'));
  program
    .command('verify')
    .description("attach an outside verifier's result to a run")
    .argument('<run>', "the run's id, or the start of it")
    .addOption(new Option('--passed', 'the outcome is right').conflicts('failed'))
    .option('--failed', 'the outcome is wrong')
    .requiredOption('--by <name>', 'who or what verified it')
    .action(lazy(() => import('../commands/runs/runs.js'), 'verifyRun'));
  program
    .command('sql')
    .description('run one SELECT across all runs')
    .argument('[query]')
    .option('--file <file>', 'read the query from a file, or from standard input with -')
    .option('--recipe <name>', 'run a ready-made query')
    .option('--recipes [name]', 'list the ready-made queries, or print the SQL of one')
    .option('--schema [view]', 'list the views and their columns')
    .option('--csv', 'print CSV')
    .addOption(new Option('--output <file>', 'write a .parquet, .csv or .json file').conflicts('csv'))
    .addOption(
      new Option('--trino <url>', "query the fleet's Parquet lake, in Trino's SQL").conflicts(['recipe', 'recipes']),
    )
    .option('--timeout <seconds>', 'stop the query after this long (default: 60)', parseCount)
    .action(lazy(() => import('../commands/runs/sql.js'), 'runSql'));
  program
    .command('lake')
    .description("set up SQL over a fleet's Parquet files")
    .command('init')
    .description('create the table and the views in Trino')
    .requiredOption('--trino <url>', 'such as https://trino.example:8443/hive/sri, with the catalog and the schema')
    .option('--location <uri>', "the lake as Trino sees it (default: the parquet exporter's path)")
    .action(lazy(() => import('../commands/runs/lake.js'), 'initLake'));
  program
    .command('mcp')
    .description("answer an agent's questions about runs, as a read-only MCP server on stdio")
    .option('--no-scan', 'answer only from what is stored already')
    .action(lazy(() => import('../commands/runs/mcp.js'), 'serveMcp'));
}
