// Hook events and the API during the first scan of a large history, beside the same service once it rests.
// An agent never waits for any of this: the hook benchmark times its command against a service that hangs.
import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { socketPath } from '../../dist/core/util/sockets.js';
import { frame } from '../../dist/plugins/receivers/hooks/message.js';
import { acknowledged } from '../../dist/plugins/receivers/hooks/socket.js';
import { writeClaudeHistory } from './claude-history.mjs';
import { MEGABYTES } from './history.mjs';
import { median, report, withScratch } from './measure.mjs';
import { timed, until, withService } from './served.mjs';

const ROUNDS_AT_REST = 20;
const PAUSE_MS = 100;

function probesOf(home, get) {
  const socket = socketPath(path.join(home, '.skill-runtime'), 'hook');
  let session = 0;
  const hook = async () => {
    const load = { tool_name: 'Skill', tool_input: { skill: 'live' }, tool_use_id: `call-${++session}` };
    const payload = {
      hook_event_name: 'PostToolUse',
      session_id: `live-${session}`,
      prompt_id: 'p',
      cwd: home,
      ...load,
    };
    const message = {
      format: 'claude-code-hooks',
      stamp: Date.now() * 1000,
      body: Buffer.from(JSON.stringify(payload)),
    };
    assert.ok(await acknowledged(socket, frame(message), 60_000));
  };
  const served = async () => (await get(`/api/runs?session=live-${session}`)).length > 0;
  return {
    'a hook event made durable': hook,
    'then its run served': () => until(served, 20),
    'the run list': () => get('/api/runs'),
    'the overview': () => get('/api/overview'),
  };
}

async function sample(probes, goesOn) {
  const rounds = [];
  for (; await goesOn(rounds.length); await sleep(PAUSE_MS)) {
    const times = [];
    for (const probe of probes) times.push(await timed(probe));
    rounds.push(times);
  }
  return rounds;
}

export default () =>
  withScratch(async (home) => {
    writeClaudeHistory(home, MEGABYTES);
    await withService(home, async ({ get, status }) => {
      const probes = probesOf(home, get);
      const began = performance.now();
      const busy = await sample(Object.values(probes), async () => (await status()).scanning);
      report(`the scan of ${MEGABYTES} MB`, (performance.now() - began) / 1000, 's', {
        note: `${busy.length} rounds meanwhile`,
      });
      const rest = await sample(Object.values(probes), (rounds) => rounds < ROUNDS_AT_REST);
      for (const [at, name] of Object.keys(probes).entries()) {
        const [during, after] = [busy, rest].map((rounds) => rounds.map((times) => times[at]));
        const note = `(slowest ${Math.max(...during).toFixed(0)} ms; ${median(after).toFixed(0)} ms at rest)`;
        report(`${name}, during it`, median(during), 'ms', { atMost: 500, note });
      }
    });
  });
