import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { socketPath } from '../../../core/util/sockets.js';
import { frame } from '../../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../../plugins/receivers/hooks/socket.js';
import { whileListening } from '../../support/hooks.js';
import { withRuntime } from '../../support/in-process.js';
import { answer, backend, configWith, importEvents, runEvents } from '../../support/otlp-backend.js';
import { Sandbox } from '../../support/sandbox.js';
import { layProject, sessionNumber } from '../../support/traffic.js';

const DAY_MS = 86_400_000;

/** Returns the way to move this process's wall clock. */
function movableClock() {
  const real = Date.now;
  let shift = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => real() + shift);
  onTestFinished(() => spy.mockRestore());
  return (ms) => (shift += ms);
}

test('with the clock set back a day, hooks and files are still read, once, and no verdict changes', async () => {
  const box = new Sandbox();
  const move = movableClock();
  layProject(box);
  await whileListening(box, async ({ ask }) => {
    let tick = 0;
    async function collect(number) {
      for (const payload of sessionNumber(box, number).hooks) {
        const message = { format: 'claude-code-hooks', stamp: Date.now() * 1000 + tick++, body: Buffer.from(payload) };
        expect(await acknowledged(socketPath(box.state, 'hook'), frame(message), 30_000)).toBe(true);
      }
      const { id, transcript } = sessionNumber(box, number + 1);
      const lines = transcript.split(/(?<=\n)/);
      const file = box.write(`.claude/projects/garden/${id}.jsonl`, lines.slice(0, 20).join(''));
      await ask('scan', {});
      move(-DAY_MS);
      fs.appendFileSync(file, lines.slice(20).join(''));
      fs.utimesSync(file, Date.now() / 1000, Date.now() / 1000);
      await ask('scan', {});
    }
    await collect(1);
    await collect(3);
    expect((await ask('runs', {})).map((run) => run.outcome.verification)).toEqual(Array(4).fill('passed'));
    expect((await ask('totals', {})).verdicts.ok).toBe(4);
    const sql = 'select distinct channel, count(*) from events group by session_id, channel';
    expect((await ask('sql', { sql })).rows).toHaveLength(2);
  });
});

test('with the clock set back a day, neither a backoff nor a run that is settling waits for that day', async () => {
  const box = new Sandbox();
  const move = movableClock();
  const collector = await backend();
  configWith(box, { otlp: { endpoint: collector.url } });
  await withRuntime(box, async ({ ask, runtime }) => {
    const inBackground = () => runtime.destinations[0].sendInBackground(new AbortController().signal);
    await importEvents(box, ask, runEvents('settling', { occurred_at: new Date(Date.now()).toISOString() }));
    await inBackground();
    await importEvents(box, ask, runEvents('old'));
    collector.otherwise = answer(503, { 'retry-after': '120' });
    await inBackground();
    expect([collector.requests.length, collector.sessions()]).toEqual([1, []]);

    collector.otherwise = answer(200);
    move(-DAY_MS);
    await inBackground();
    expect(collector.sessions().sort()).toEqual(['old', 'settling']);
  });
});
