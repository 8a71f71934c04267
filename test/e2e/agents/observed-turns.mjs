// Runs under runIsolated: one agent plays the same turn without sri, with the service up, with it down, and with sri deleted.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyFromNursery } from '../../recorder/garden.mjs';
import { act, say } from '../../recorder/scenarios/stage.mjs';
import { agents, startModel } from './index.mjs';
import { queuedTurn, sriIn, startService, until } from './sri.mjs';

const SESSIONS = { 'gemini-cli': '.gemini/tmp', 'copilot-cli': '.copilot/session-state', pi: '.pi/agent/sessions' };
/** What differs from one session to the next: ids, times and process numbers. */
const CHANGING =
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.+Z]+|\w+day, \w+ \d+, \d{4}|PGID: \d+/g;

const [name] = process.argv.slice(2);
const home = process.env.HOME;
const project = join(home, 'garden');
const skill = join(project, '.agents/skills/watering-plan');
const state = join(home, '.skill-runtime');
const sri = sriIn(project);
// Gemini CLI lists several skills in any order, so there is only one.
copyFromNursery('skills/watering-plan', skill);
copyFromNursery('data', join(project, 'data'));
const model = await startModel();
const agent = agents[name]({ home, project, model });
const forgetSessions = () => rmSync(join(home, SESSIONS[name]), { recursive: true });

async function turn() {
  const { load, read, shell } = agent.tools;
  const calls = [
    load('watering-plan'),
    read(`${skill}/references/zones.md`),
    shell(`TOKEN=CANARY ${skill}/scripts/forecast.sh data/beds-raw.csv`),
  ];
  model.play([...calls.map((call, at) => act({ ...call, id: `call_${at}` })), say('The forecast failed.')]);
  const { code, stderr } = await agent.turn('Plan the watering. CANARY');
  const requests = model.requests.splice(0).map(({ body }) => JSON.stringify(body).replace(CHANGING, ''));
  return { code, complaints: stderr.match(/.*(hook|extension).*/gi), unplayed: model.unplayed(), requests };
}

const ended = (run) => run?.outcome.reported === 'completed';
const turns = { without: await turn() };
forgetSessions();

const { agents: installed } = await sri('install', '--yes', '--agent', name);
const service = await startService(project);
turns.up = await turn();
const up = await until(
  () => sri('runs'),
  ([run]) => ended(run) && ['hook', 'transcript'].every((channel) => run.channels.includes(channel)),
);
const doctor = await sri('doctor');
const log = await service.stop();
forgetSessions();

turns.down = await turn();
// Without the agent's own files, the second run can come only from the queue.
forgetSessions();
const queued = await queuedTurn('watering-plan', 'forecast.sh');
const down = await until(
  async () => {
    await sri('scan');
    return sri('runs');
  },
  (runs) => runs.length === 2 && runs.every(ended),
);

rmSync(join(state, 'bin'), { recursive: true });
turns.deleted = await turn();
model.close();
const { agents: uninstalled } = await sri('uninstall', '--yes', '--agent', name);
console.log(JSON.stringify({ installed, turns, up, doctor, queued, down, log, uninstalled }));
