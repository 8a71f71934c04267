// OpenCode's scenarios: some that all agents play, and those that only it can.
import { PROJECT } from '../garden.mjs';
import { scenarios as common } from '../scenarios/index.mjs';
import { ASK, act, CHECK, FORECAST, PLAN, say, ZONES } from '../scenarios/stage.mjs';

const TASK = 'Plan the watering. CANARY';
const notLoaded = { loaded: false, verdict: 'failed', first_boundary: 'activation' };
const scriptFailed = { verification: 'not_run', verdict: 'failed', first_boundary: 'resources' };
const withId = (step) =>
  step.calls ? { ...step, calls: step.calls.map((call) => ({ ...call, id: 'call_0' })) } : step;

export const scenarios = {
  clean: { ...common.clean, telemetry: true, exported: true },
  typed: common.typed,
  'model-error': common['model-error'],
  fork: common.fork,
  'failed-loads': {
    about: 'The model asks for a skill that does not exist, and for one that a rule denies.',
    options: { config: { permission: { skill: { 'close-*': 'deny' } } } },
    script: (s) => ({
      turns: [
        {
          prompt: ASK,
          steps: [act(s.tools.load('pruning-plan')), act(s.tools.load('close-season')), say('I cannot.')],
        },
      ],
      runs: [s.run('pruning-plan', notLoaded), s.run('close-season', notLoaded)],
    }),
  },
  refused: {
    about: "The skill's script needs approval and is refused, which ends the turn.",
    options: { config: { permission: { bash: 'ask' } } },
    script: (s) => ({
      turns: [{ prompt: ASK, steps: [act(s.tools.load('seed-order')), s.order[0]] }],
      runs: [s.run('seed-order', { verdict: 'needs_review', first_boundary: 'resources' })],
    }),
  },
  subagent: {
    about:
      'The main thread loads one skill and a subagent does its work. That subagent then loads and follows another.',
    telemetry: true,
    exported: true,
    script: (s) => ({
      turns: [
        {
          prompt: ASK,
          steps: [s.load, act(s.tools.delegate(TASK)), s.done],
          subagent: [...s.follow.slice(0, -1), act(s.tools.load('seed-order')), ...s.order],
        },
      ],
      runs: [s.planRun(), s.orderRun(s.unasked)],
    }),
  },
  'repeated-ids': {
    about: 'Every call has the same id. The forecast script exits 3 in the first turn, and the second is clean.',
    script: (s) => ({
      turns: [
        { prompt: ASK, steps: [s.load, s.zones, s.badForecast, s.done].map(withId) },
        { prompt: ASK, steps: [s.load, ...s.follow].map(withId) },
      ],
      runs: [s.planRun({ ...scriptFailed, executed: { [FORECAST]: 3 }, written: [] }), s.planRun()],
    }),
  },
  'patch-and-workdir': {
    about: 'Commands use relative paths, one with a workdir. The plan is written by apply_patch.',
    options: { modelId: 'gpt-5-scripted' },
    script: (s) => {
      const patchText = `*** Begin Patch\n*** Add File: ${PLAN}\n+herbs: 18 litres CANARY\n*** End Patch`;
      const steps = [
        s.load,
        s.shell(`cat ${ZONES} && ./${FORECAST} ${PROJECT}/data/beds.csv`, { workdir: '.agents/skills/watering-plan' }),
        act({ name: 'apply_patch', input: { patchText } }),
        s.shell(`sh .agents/skills/watering-plan/${CHECK} ${PLAN}`),
        s.done,
      ];
      return { turns: [{ prompt: ASK, steps }], runs: [s.planRun()] };
    },
  },
  compacted: {
    about: 'The context fills up in the middle of a run. OpenCode compacts it and carries on.',
    script: (s) => {
      const full = { ...s.zones, tokens: { input: 99_000 } };
      return { turns: [{ prompt: ASK, steps: [s.load, full, ...s.follow.slice(1)] }], runs: [s.planRun()] };
    },
  },
};
