// Defines the commands and flags under "Across runs" in `sri --help-all`.
import { type Command, Option } from 'commander';
import { parseCount, withRunFilters } from '../arguments.js';
import { lazy } from '../lazy.js';

const withArmOptions = (command: Command): Command =>
  command
    .option('--control <arm>', 'the arm to compare with (default: one named like control, baseline or no-skill)')
    .option('--skill <name>', 'the skill under test (default: the one that most sets the arms apart)');

function addExperimentCommands(program: Command): void {
  const load = (): Promise<typeof import('../commands/across-runs/experiment.js')> =>
    import('../commands/across-runs/experiment.js');
  const experiment = program.command('experiment').description("measure a skill's effect, from trials that you ran");
  withArmOptions(experiment.command('import'))
    .description('store trials from CSV or JSON Lines, with the columns task, arm, passed and session_id')
    .argument('<files...>')
    .option('--name <name>', "the experiment's name (default: the first file's)")
    .option('--replace', 'drop stored trials that the files do not have')
    .action(lazy(load, 'importTrials'));
  experiment.command('list').description('list the experiments').action(lazy(load, 'listExperiments'));
  withArmOptions(experiment.command('report'))
    .description('give the paired difference in pass rate, and how often the skill loaded')
    .argument('<name>')
    .option('--paired-only', 'leave out the tasks that only one arm has')
    .action(lazy(load, 'reportExperiment'));
  experiment
    .command('remove')
    .description('delete an experiment and its trials')
    .argument('<name>')
    .action(lazy(load, 'removeExperiment'));
}

export function addAcrossRunsCommands(program: Command): void {
  program.commandsGroup('Across runs:');
  withRunFilters(program.command('overview').description('what needs attention, and verdicts by skill, agent and time'))
    .option('--limit <n>', 'at most this many findings (default: 10 in a table)', parseCount)
    .action(lazy(() => import('../commands/across-runs/overview.js'), 'showOverview'));
  withRunFilters(program.command('compare'))
    .description("find where two runs first differ, or compare a skill's versions, agents or models")
    .usage('<run-a> <run-b> [--same-task] | --skill <name> [--by <what>]')
    .argument('[run-a]', "a run's id, or the start of it")
    .argument('[run-b]', 'the run to compare it with')
    .addOption(
      new Option('--by <what>', "how to group the skill's runs (default: version)").choices([
        'version',
        'agent',
        'model',
      ]),
    )
    .option('--same-task', 'the two runs had the same task, though their prompts differ')
    .action(lazy(() => import('../commands/across-runs/compare.js'), 'compare'));
  addExperimentCommands(program);
}
