// The real service and the real sender, with the service killed or frozen under them.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { buildSender } from '../../pipelines/hooks/build-sender.js';
import { queueDepth } from '../../plugins/receivers/hooks/queue.js';
import { callService } from '../../ui/api/control-client.js';
import { PATIENT, SILENT, fireHook, storedCalls, toolEnd } from '../support/hooks.js';
import { Sandbox } from '../support/sandbox.js';
import { serve } from '../support/service.js';

test('across kill -9 in a stream of 500 hook events, none is lost or doubled', async () => {
  const box = new Sandbox();
  buildSender(box.host);
  const ask = (name, request) => callService(box.state, name, request);
  const count = async () => (await ask('sql', { sql: 'select count(*)::integer from events' })).rows[0][0];
  let starting = serve(box);
  await starting;
  for (let id = 0; id < 500; id++) {
    // A stop has no id of its own, so only its stamp tells a second copy from a second stop.
    const payload = id % 2 === 0 ? toolEnd(box, id) : toolEnd(box, id, { hook_event_name: 'Stop' });
    expect(await fireHook(box, payload)).toEqual(SILENT);
    if (id % 150 === 100) {
      const { child: service } = await starting;
      service.kill('SIGKILL');
      starting = service.exited.then(() => serve(box));
    }
    if (id % 150 === 50) await starting;
    await sleep(2);
  }
  await starting;
  await expect.poll(count, PATIENT).toBeGreaterThanOrEqual(500);
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(0);
  await ask('scan', {});
  expect(await count()).toBe(500);
  expect(await storedCalls(ask)).toEqual(Array.from({ length: 250 }, (_, at) => `call_${at * 2}`));
});

test('with the service frozen the hook returns, and its event is queued and then stored once', async () => {
  const box = new Sandbox();
  buildSender(box.host);
  const { child: service } = await serve(box);
  service.kill('SIGSTOP');
  const large = { hook_event_name: 'Stop', last_assistant_message: 'CANARY '.repeat(3_000_000) };
  for (const more of [{ hook_event_name: 'Stop' }, large])
    expect(await fireHook(box, toolEnd(box, 0, more))).toEqual(SILENT);
  expect((await box.json('doctor')).service.state).toBe('hung');
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(2);
  service.kill('SIGCONT');
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(0);
  expect(await box.json('sql', 'select type from events')).toEqual([{ type: 'turn.ended' }, { type: 'turn.ended' }]);
});
