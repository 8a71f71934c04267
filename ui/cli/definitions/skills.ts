// Defines the commands and flags under "Skills" in `sri --help-all`.
import { type Command, Option } from 'commander';
import { parseSince } from '../arguments.js';
import { lazy } from '../lazy.js';

export function addSkillCommands(program: Command): void {
  program.commandsGroup('Skills:');
  const skills = program
    .command('skills')
    .description('list the skills that are installed or have run, with their use and cost')
    .option('--agent <name>', 'only this agent')
    .option('--unused', 'only skills that no agent has used, costliest first')
    .option('--all', 'include removed skills')
    .action(lazy(() => import('../commands/skills/skills.js'), 'listSkills'));
  skills
    .command('show')
    .description("show a skill's versions, and how often each of its steps was followed")
    .argument('<name>')
    .option('--since <when>', 'only runs since an age (7d) or a date (2026-12-01)', parseSince)
    .option('--lines', "show SKILL.md with each step's record in the margin, and what is most worth fixing")
    .addOption(
      new Option('--at <version>', 'the lines of this version (default: the one in use)').implies({ lines: true }),
    )
    .action(lazy(() => import('../commands/skills/skills.js'), 'showSkill'));
  skills
    .command('draft')
    .description("have a model draft a skill's checks, and try them on its past runs")
    .argument('<name>')
    .option('--with <name>', 'claude, codex, or an openai explainer in the config (default: the first that is there)')
    .addOption(new Option('--endpoint <url>', 'an OpenAI-compatible API; its key is OPENAI_API_KEY').conflicts('with'))
    .option('--model <name>', 'the model to ask')
    .addOption(
      new Option('--print-prompt', 'print the prompt for any other model, and send nothing').conflicts([
        'from',
        'save',
      ]),
    )
    .addOption(
      new Option('--from <file>', "take a model's answer from a file, or with - from standard input").conflicts([
        'with',
        'endpoint',
      ]),
    )
    .option('-y, --yes', 'send the prompt without asking')
    .addOption(
      new Option('--save [where]', "save the draft: for you, in this project for a team, or in the skill's folder")
        .choices(['user', 'project', 'skill'])
        .preset('user'),
    )
    .option('--force', 'with --save: replace a file that is there')
    .action(lazy(() => import('../commands/skills/draft.js'), 'draftChecks'));
  skills
    .command('why')
    .description('explain why a skill does not fire, and list the turns that missed it')
    .argument('<name>')
    .option('--show-requests', 'print the start of each missed request, read from its session file')
    .action(lazy(() => import('../commands/skills/skills.js'), 'explainSkill'));
  skills
    .command('catalog')
    .description('print the list of skills that the model is shown, with its tokens')
    .option('--agent <name>', 'the agent whose list to print')
    .option('--project <dir>', 'the workspace (default: the one around the current folder)')
    .action(lazy(() => import('../commands/skills/catalog.js'), 'printCatalog'));
  skills
    .command('inspect')
    .description("print a skill's expectations and problems")
    .argument('<dir>')
    .action(lazy(() => import('../commands/skills/lint.js'), 'inspectSkill'));
  skills
    .command('lint')
    .description('check every skill below a folder, and exit non-zero on errors')
    .argument('[path]')
    .option('--schema', 'print the JSON Schema of expectations.yaml, for editors, and check nothing')
    .action(lazy(() => import('../commands/skills/lint.js'), 'lintSkills'));
}
