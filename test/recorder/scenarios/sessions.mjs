// Turns that are cut off, continued, forked or compacted.
import { setTimeout as sleep } from 'node:timers/promises';
import { ASK, act, FORECAST, say } from './stage.mjs';

const ORDER = 'Order the seeds. CANARY';
const cutShort = { executed: { [FORECAST]: 0 }, written: [], verification: 'not_run', verdict: 'incomplete' };

/** A turn that gets SIGINT soon after the model has been asked for `last`. */
function interrupted(prompt, steps, last) {
  const controller = new AbortController();
  const fuse = () => {
    setTimeout(() => controller.abort(), 2000);
    return last;
  };
  return { prompt, steps: [...steps, fuse], interrupt: controller.signal, cutOff: true };
}

export const sessions = {
  interrupted: {
    about: 'SIGINT ends two turns: the first while a command runs, the second while the model is awaited.',
    script: (s) => ({
      turns: [
        interrupted(ASK, [s.load, s.zones, s.forecast], s.shell('sleep 8')),
        interrupted(ORDER, [act(s.tools.load('seed-order'))], new Promise(() => {})),
      ],
      runs: [s.planRun(cutShort), s.run('seed-order', { verdict: 'incomplete' })],
    }),
  },
  'model-error': {
    about: 'The model API answers 400 after the forecast has run.',
    // Codex does not flush its logs when it exits on an error; the wait lets the earlier ones out.
    script: (s) => ({
      turns: [{ prompt: ASK, steps: [s.load, s.zones, s.forecast, () => sleep(2000, { status: 400 })], cutOff: true }],
      // Gemini CLI records no error when it runs headless.
      runs: [s.planRun({ ...cutShort, first_boundary: s.agent.name === 'gemini-cli' ? null : 'outcome' })],
    }),
  },
  'question-then-finish': {
    about: 'The skill asks a question. The next turn does the work without loading it again: one run.',
    script: (s) => ({
      turns: [
        { prompt: ORDER, steps: [act(s.tools.load('seed-order')), say('Which season is it for?')] },
        { prompt: 'Spring. CANARY', steps: s.order },
      ],
      runs: [s.orderRun()],
    }),
  },
  fork: {
    about: 'A run, then a fork of the session with a run of another skill. What the fork replays counts once.',
    script: (s) => ({
      turns: [
        { prompt: ASK, steps: [s.load, ...s.follow] },
        { prompt: `${ORDER} For spring.`, fork: true, steps: [act(s.tools.load('seed-order')), ...s.order] },
      ],
      runs: [s.planRun(), s.orderRun(s.unasked)],
    }),
  },
  compact: {
    about: 'A run, a compaction, then a turn that uses no skill.',
    detailed: true,
    script: (s) => ({
      turns: [
        { prompt: ASK, steps: [s.load, ...s.follow] },
        { compact: true },
        { prompt: 'How many beds are there? CANARY', steps: [s.shell('wc -l data/beds.csv'), say('Two.')] },
      ],
      runs: [s.planRun()],
    }),
  },
};
