// What the scenarios share: the steps of the watering plan, and the run that following them gives.
import { PROJECT } from '../garden.mjs';

export const ZONES = 'references/zones.md';
export const FORECAST = 'scripts/forecast.sh';
export const CHECK = 'scripts/check.sh';
export const PLAN = 'out/plan.md';
export const ASK = 'Plan the watering for this week. CANARY';

export const act = (...calls) => ({ calls });
export const say = (text) => ({ say: `${text} CANARY` });

export function stageFor(agent) {
  const { tools } = agent;
  const claude = agent.name === 'claude-code';
  const dirOf = (skill) => `${PROJECT}/${agent.skillsDir}/${skill}`;
  const dir = dirOf('watering-plan');
  const shell = (command, options) => act(tools.shell(command, options));
  const steps = {
    load: act(tools.load('watering-plan')),
    zones: act(tools.read(`${dir}/${ZONES}`)),
    forecast: shell(`${dir}/${FORECAST} data/beds.csv`),
    badForecast: shell(`${dir}/${FORECAST} data/beds-raw.csv`),
    write: act(tools.write(PLAN, '# Watering CANARY\nherbs: 18 litres')),
    vagueWrite: act(tools.write(PLAN, '# Watering CANARY\nherbs: a good soak')),
    check: shell(`${dir}/${CHECK} ${PLAN}`),
    done: say('The plan is ready.'),
  };
  const run = (skill, facts) => ({
    skill,
    loaded: true,
    mode: ['codex', 'pi'].includes(agent.name) ? 'instruction_read' : 'tool',
    read: [],
    executed: {},
    written: [],
    verification: 'not_declared',
    violated: [],
    verdict: 'ok',
    first_boundary: null,
    ...facts,
  });
  const followed = { read: [ZONES], executed: { [FORECAST]: 0, [CHECK]: 0 }, written: [PLAN], verification: 'passed' };
  return {
    agent,
    claude,
    tools,
    dir,
    dirOf,
    shell,
    ...steps,
    follow: [steps.zones, steps.forecast, steps.write, steps.check, steps.done],
    order: [
      shell(`sh ${dirOf('seed-order')}/scripts/shortfall.sh data/seeds.csv`),
      act(tools.write('out/order.md', 'basil: 6 packets CANARY')),
      say('The order is drafted.'),
    ],
    run,
    planRun: (facts) => run('watering-plan', { ...followed, ...facts }),
    orderRun: (more) =>
      run('seed-order', { executed: { 'scripts/shortfall.sh': 0 }, written: ['out/order.md'], ...more }),
    /** For an order that is drafted without the skill's question. */
    unasked: { verdict: 'needs_review', first_boundary: 'execution' },
  };
}
