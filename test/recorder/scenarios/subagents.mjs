// Work that is done in another thread.
import { setTimeout as sleep } from 'node:timers/promises';
import { HOME, copyFromNursery } from '../garden.mjs';
import { act, say } from './stage.mjs';

const DELEGATE = 'Have a subagent plan the watering. CANARY';
const TASK = 'Plan the watering. CANARY';
const relayed = say('The subagent has made the plan.');

function delegate(s, input) {
  if (s.tools.delegate) return [act(s.tools.delegate(TASK))];
  if (s.claude) {
    const task = { description: 'Plan watering CANARY', prompt: TASK, subagent_type: 'general-purpose' };
    return [act({ name: 'Agent', input: { ...task, run_in_background: false, ...input } })];
  }
  return [
    act({ namespace: 'collaboration', name: 'spawn_agent', input: { task_name: 'watering', message: TASK } }),
    act({ namespace: 'collaboration', name: 'wait_agent', input: { timeout_ms: 60_000 } }),
  ];
}

export const subagents = {
  subagent: {
    about: 'A subagent loads the skill and follows it.',
    stream: true,
    script: (s) => ({
      turns: [
        {
          prompt: DELEGATE,
          steps: [...delegate(s), relayed],
          subagent: [s.load, ...s.follow.slice(0, -1), s.tools.finish?.(s.done.say) ?? s.done],
        },
      ],
      runs: [s.planRun()],
    }),
  },
  'subagent-nested': {
    about: 'The main thread loads the skill. A subagent hands the work to a subagent of its own: one run.',
    only: 'copilot-cli',
    script: (s) => ({
      turns: [
        {
          prompt: DELEGATE,
          steps: [s.load, ...delegate(s), relayed],
          subagent: [...delegate(s), ...s.follow, relayed],
        },
      ],
      runs: [s.planRun()],
    }),
  },
  'subagent-background': {
    about: 'The main thread stops before its background subagent loads the skill, and is woken by a notification.',
    only: 'claude-code',
    script: (s) => ({
      turns: [
        {
          prompt: DELEGATE,
          steps: [...delegate(s, { run_in_background: true }), say('It has started.'), relayed],
          subagent: [() => sleep(1500, s.load), ...s.follow],
        },
      ],
      runs: [s.planRun()],
    }),
  },
  'subagent-inherits': {
    about: 'The user names the skill. A subagent inherits it with the history and does the work: one run.',
    only: 'codex',
    script: (s) => ({
      turns: [{ prompt: `$watering-plan ${DELEGATE}`, steps: [...delegate(s), relayed], subagent: s.follow }],
      runs: [s.planRun({ mode: 'user' })],
    }),
  },
  preload: {
    about: 'A custom subagent starts with the skill, which its definition lists.',
    only: 'claude-code',
    script: (s) => ({
      turns: [
        { prompt: DELEGATE, steps: [...delegate(s, { subagent_type: 'irrigator' }), relayed], subagent: s.follow },
      ],
      runs: [s.planRun({ mode: 'preload' })],
    }),
  },
  'review-skipped': {
    about: 'The skill asks a question, and in the next turn two implementers are dispatched, and no reviewer.',
    only: 'claude-code',
    script: (s) => {
      const dir = `${HOME}/.claude/skills/replant-beds`;
      const beds = ['herbs', 'tomatoes'];
      const implement = (bed) =>
        delegate(s, {
          description: `Implement the ${bed} bed CANARY`,
          prompt: `Implement the new layout of the ${bed} bed. CANARY`,
        });
      const layOut = (bed) => [
        act(s.tools.write(`beds/${bed}.md`, `${bed}: 3 rows CANARY`)),
        say('The bed is laid out.'),
      ];
      return {
        prepare: () => copyFromNursery('personal/replant-beds', dir),
        turns: [
          {
            prompt: 'Replant the garden for spring. CANARY',
            steps: [act(s.tools.load('replant-beds')), { say: 'CANARY. Which beds should I replant?' }],
          },
          {
            prompt: 'The herbs and the tomatoes. CANARY',
            steps: [...beds.flatMap(implement), s.shell(`${dir}/scripts/check.sh`), say('Both beds are replanted.')],
            subagent: beds.flatMap(layOut),
          },
        ],
        runs: [
          s.run('replant-beds', {
            executed: { 'scripts/check.sh': 0 },
            written: beds.map((bed) => `beds/${bed}.md`),
            verification: 'passed',
            verdict: 'needs_review',
            first_boundary: 'execution',
          }),
        ],
      };
    },
  },
  'context-fork': {
    about: 'A skill with "context: fork" is picked by the model in one turn and typed by the user in the next.',
    only: 'claude-code',
    script: (s) => {
      const traps = s.shell(`${s.dirOf('pest-scan')}/scripts/traps.sh data/traps.csv`);
      const found = say('The herbs have whitefly.');
      const write = act(s.tools.write('out/pests.md', 'herbs: whitefly CANARY'));
      const rewrite = s.shell("echo 'herbs: whitefly again CANARY' > out/pests.md");
      const facts = { executed: { 'scripts/traps.sh': 0 }, written: ['out/pests.md'] };
      return {
        turns: [
          {
            prompt: 'Any pests? CANARY',
            steps: [act(s.tools.load('pest-scan')), found],
            subagent: [traps, write, found],
          },
          // The requests of a typed fork do not say that they come from a subagent.
          { prompt: '/pest-scan CANARY', steps: [traps, rewrite, found] },
        ],
        runs: [s.run('pest-scan', facts), s.run('pest-scan', { ...facts, mode: 'user' })],
      };
    },
  },
};
