import { type Command, Option } from 'commander';
import { parseCount } from '../arguments.js';
import { lazy } from '../lazy.js';

export function addSqlCommand(program: Command): void {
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
    .addOption(new Option('--trino <url>', "ask the fleet's lake, in Trino's SQL").conflicts(['recipe', 'recipes']))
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
}
