import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WatchedReceiver } from '../../../pipelines/service/watched-receiver.js';
import { Sandbox } from '../../support/sandbox.js';

test('the periodic scan finds what a deaf watch missed and retries faults, but is mostly spared when nothing changed', async () => {
  const box = new Sandbox();
  const file = box.write('sessions/a/b/one.jsonl', '1');
  fs.symlinkSync(`${box.home}/sessions`, `${box.home}/sessions/a/loop`);
  vi.spyOn(fs, 'watch').mockImplementation(() => ({ on: () => ({ close() {} }) }) as never);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
  const runtime = { openIntake() {}, scanner: { scanOne: vi.fn(async () => ({ skipped: [] as object[] })) } };
  const wired = { id: 'r', receiver: { watches: async () => [`${box.home}/sessions`, `${box.home}/later`] } };
  const watched = new WatchedReceiver(runtime as never, wired as never, new AbortController().signal, {
    report() {},
    error() {},
  });
  await watched.start();
  const scansIn = async (rounds) => {
    runtime.scanner.scanOne.mockClear();
    for (let round = 0; round < rounds; round++) {
      watched.scanAll();
      await vi.advanceTimersByTimeAsync(1000);
    }
    return runtime.scanner.scanOne.mock.calls.length;
  };

  expect([await scansIn(9), await scansIn(1)]).toEqual([0, 1]);
  for (const change of [
    () => fs.appendFileSync(file, '2'),
    () => box.write('later/two.jsonl', ''),
    () => fs.rmSync(file),
  ]) {
    change();
    expect(await scansIn(3)).toBe(1);
  }
  box.write('sessions/three.jsonl', '');
  runtime.scanner.scanOne.mockRejectedValueOnce(new Error('the disk is full')).mockResolvedValueOnce({ skipped: [{}] });
  expect(await scansIn(5)).toBe(3);
  await watched.stop();
});
