// Runs under runIsolated: the real OpenCode with the plugin that `sri install` wrote, with the service up and then down.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyFromNursery, plantProject } from '../../recorder/garden.mjs';
import { act, say } from '../../recorder/scenarios/stage.mjs';
import { opencode, startModel } from './index.mjs';
import { queuedTurn, sriIn, startService, until } from './sri.mjs';

const home = process.env.HOME;
const project = join(home, 'garden');
const skills = join(project, '.agents/skills');
const sri = sriIn(project);

async function turn(prompt, steps, subagent) {
  model.play(steps, subagent);
  const { code, stderr } = await agent.turn(prompt);
  return { code, stderr, unplayed: model.unplayed() };
}

plantProject('opencode', project);
copyFromNursery('data', join(project, 'data'));
const model = await startModel();
const agent = opencode({ home, project, model });
const { tools } = agent;
const plugin = join(home, '.config/opencode/plugins/sri.js');
await sri('install', '--yes', '--agent', 'opencode');
const installed = existsSync(plugin);

const service = await startService(project);
const turns = [
  await turn(
    'Plan the watering. CANARY',
    [act(tools.delegate('Plan the watering. CANARY')), say('It is planned.')],
    [
      act(tools.load('watering-plan')),
      act(tools.read(`${skills}/watering-plan/references/zones.md`)),
      act(tools.shell('TOKEN=CANARY .agents/skills/watering-plan/scripts/forecast.sh data/beds-raw.csv')),
      say('The forecast failed.'),
    ],
  ),
];
const ended = (runs) => runs[0]?.outcome.reported === 'completed';
const up = await until(
  () => sri('runs'),
  (runs) => ended(runs) && ['hook', 'transcript'].every((channel) => runs[0].channels.includes(channel)),
);
const log = await service.stop();

turns.push(
  await turn('/seed-order for spring CANARY', [
    act(tools.shell(`sh ${skills}/seed-order/scripts/shortfall.sh data/seeds.csv`)),
    act(tools.write('out/order.md', 'basil: 6 packets CANARY')),
    say('The order is drafted.'),
  ]),
);
model.close();
// Without OpenCode's own store, the second run can come only from the queue, down to the last row before the exit.
rmSync(join(home, '.local/share/opencode'), { recursive: true });
const queued = await queuedTurn('seed-order', 'order.md');
const down = await until(async () => {
  await sri('scan');
  return sri('runs', '--skill', 'seed-order');
}, ended);
await sri('uninstall', '--yes');
console.log(JSON.stringify({ installed, turns, up, queued, down, log, removed: !existsSync(plugin) }));
