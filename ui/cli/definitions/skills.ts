// Defines the commands and flags under "Skills" in `sri --help-all`.
import type { Command } from 'commander';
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
    .action(lazy(() => import('../commands/skills/skills.js'), 'showSkill'));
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
