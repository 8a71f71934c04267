// A skill that a test edits and runs, in a sandbox, through Claude Code's session files.
import { Sandbox } from './sandbox.js';
import { Transcript } from './transcript.js';

export const STEPS = [
  'Run `make dig` to open the bed.',
  'Run `make mulch` over the zqmarker roots.',
  'Water it all well.',
];

const numbered = (steps) => steps.map((step, at) => `${at + 1}. ${step}\n`).join('');

/** The first step is on line 5. */
export class EditedSkill {
  box = new Sandbox();
  body = '';
  sessions = 0;

  constructor(
    public name = 'beds',
    public dir = `${this.box.project}/.claude/skills/beds`,
  ) {
    this.write(STEPS);
  }

  write(steps) {
    this.body = numbered(steps);
    this.box.write(`${this.dir}/SKILL.md`, `---\nname: beds\ndescription: Makes beds.\n---\n${this.body}`);
    return this;
  }

  /** One session that loads the skill as it is now, and runs these commands. One that ends in `!` fails. */
  run(...commands: string[]) {
    return this.runIn(this.box.project, ...commands);
  }

  runIn(cwd, ...commands: string[]) {
    const id = `s${this.sessions++}`;
    const file = new Transcript(id, { cwd }, Date.now() + this.sessions * 100).user('Go.');
    file.tool('Skill', { skill: this.name }, `Launching skill: ${this.name}`).instructions(this.dir, this.body);
    for (const each of commands) file.sh(each.replace(/!$/, ''), each.endsWith('!') ? 'Exit code 3' : undefined);
    this.box.write(`.claude/projects/p/${id}.jsonl`, String(file.say()));
    return this;
  }
}

export const entries = (...items) => `expectations:\n${items.map((item) => `  - { ${item} }\n`).join('')}`;
