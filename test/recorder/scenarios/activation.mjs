// The ways in which a skill is loaded, fails to load, or only seems to.
import { copyFromNursery, HOME, installPlugin } from '../garden.mjs';
import { ASK, act, say } from './stage.mjs';

export const activation = {
  typed: {
    about: 'The user names the skill with a slash or a dollar sign, and the agent injects it.',
    stream: true,
    script: (s) => ({
      turns: [{ prompt: `${s.agent.mention('watering-plan')} for this week CANARY`, steps: s.follow }],
      runs: [s.planRun({ mode: 'user' })],
    }),
  },
  'typed-again': {
    about:
      'The model follows the skill. In a resumed session the user types it, and the forecast then fails: two runs.',
    only: ['gemini-cli', 'copilot-cli', 'pi'],
    script: (s) => {
      const facts = { mode: 'user', executed: { 'scripts/forecast.sh': 3 }, written: [], verification: 'not_run' };
      return {
        turns: [
          { prompt: ASK, steps: [s.load, ...s.follow] },
          { prompt: `${s.agent.mention('watering-plan')} again CANARY`, steps: [s.zones, s.badForecast, s.done] },
        ],
        runs: [s.planRun(), s.planRun({ ...facts, verdict: 'failed', first_boundary: 'resources' })],
      };
    },
  },
  'unknown-skill': {
    about: 'The model tries to load a skill that does not exist.',
    script: (s) => ({
      turns: [{ prompt: 'Plan the pruning. CANARY', steps: [act(s.tools.load('pruning-plan')), say('I cannot.')] }],
      runs: [s.run('pruning-plan', { loaded: false, verdict: 'failed', first_boundary: 'activation' })],
    }),
  },
  'edit-only': {
    about: 'A SKILL.md is searched, read and edited as a plain file. The agent refuses the edit. No skill runs.',
    script: (s) => {
      const file = `${s.dir}/SKILL.md`;
      const steps = [
        s.shell(`grep -rn Watering ${s.agent.skillsDir} --include=SKILL.md`),
        act(s.tools.read(file)),
        act(s.tools.edit(file, '# Watering plan', '# Weekly watering CANARY')),
        say('I may not change that file.'),
      ];
      return { turns: [{ prompt: 'Reword the heading of the watering-plan skill. CANARY', steps }], runs: [] };
    },
  },
  'two-skills': {
    about: "A project skill, then one of the user's own, in one turn.",
    script: (s) => {
      const dir = `${HOME}/${s.agent.skillsDir}/garden-journal`;
      const journal = [
        act(s.tools.load('garden-journal', dir)),
        act(s.tools.read(`${dir}/references/entry.md`)),
        act(s.tools.write('out/journal.md', 'Herbs, planned the watering, dry. CANARY')),
      ];
      const steps = [s.load, s.zones, s.forecast, s.write, s.check, ...journal, s.done];
      return {
        prepare: () => copyFromNursery('personal/garden-journal', dir),
        turns: [{ prompt: `${ASK} Then note it in the journal.`, steps }],
        runs: [s.planRun(), s.run('garden-journal', { read: ['references/entry.md'], written: ['out/journal.md'] })],
      };
    },
  },
  plugin: {
    about: 'The model picks a skill that came with a plugin.',
    options: { plugins: true },
    script: (s) => {
      const skill = 'potting-shed:plant-label';
      // Claude Code uses a plugin of a local marketplace where it lies; Codex uses its own copy.
      const root = s.claude ? 'growers/potting-shed' : '.codex/plugins/cache/growers/potting-shed/1.2.0';
      const dir = `${HOME}/${root}/skills/plant-label`;
      const steps = [
        act(s.tools.load(skill, dir)),
        act(s.tools.read(`${dir}/references/wording.md`)),
        act(s.tools.write('out/label.txt', 'Basil, Ocimum basilicum, sun CANARY')),
        say('The label is ready.'),
      ];
      return {
        prepare: () => installPlugin(s.agent),
        turns: [{ prompt: 'Make a label for the basil. CANARY', steps }],
        runs: [s.run(skill, { read: ['references/wording.md'], written: ['out/label.txt'] })],
      };
    },
  },
  'symlinked-skill': {
    about:
      "The skill's folder is a symbolic link. Its reference is read through the link, its script by the real path.",
    script: (s) => {
      const link = `${HOME}/${s.agent.skillsDir}/soil-test`;
      const target = `${HOME}/skill-library/soil-test`;
      const steps = [
        act(s.tools.load('soil-test', link)),
        act(s.tools.read(`${link}/references/ranges.md`)),
        s.shell(`${target}/scripts/lime.sh 5.5`),
        say('Add lime.'),
      ];
      return {
        prepare: () => copyFromNursery('personal/soil-test', target),
        links: { [link]: target },
        turns: [{ prompt: 'The herb bed is at pH 5.5. CANARY', steps }],
        runs: [s.run('soil-test', { read: ['references/ranges.md'], executed: { 'scripts/lime.sh': 0 } })],
      };
    },
  },
  'builtin-command': {
    about: "/init and /model are the agent's own commands. No skill runs.",
    only: 'claude-code',
    script: (s) => ({
      turns: [
        { prompt: '/init', steps: [act(s.tools.write('CLAUDE.md', '# Garden CANARY')), say('CLAUDE.md is written.')] },
        { prompt: '/model sonnet' },
      ],
      runs: [],
    }),
  },
  'typed-then-refused': {
    about: 'The user types a skill that the model may not load. The model calls it too, is refused, and does the work.',
    only: 'claude-code',
    script: (s) => {
      const write = act(s.tools.write('out/season.md', 'A good year for basil. CANARY'));
      return {
        turns: [{ prompt: '/close-season CANARY', steps: [act(s.tools.load('close-season')), write, say('Closed.')] }],
        runs: [s.run('close-season', { mode: 'user', written: ['out/season.md'] })],
      };
    },
  },
  'malformed-call': {
    about: 'The model calls Skill with "name" in place of "skill", then calls it correctly: one clean run.',
    only: 'claude-code',
    script: (s) => ({
      turns: [{ prompt: ASK, steps: [act({ name: 'Skill', input: { name: 'watering-plan' } }), s.load, ...s.follow] }],
      runs: [s.planRun()],
    }),
  },
};
