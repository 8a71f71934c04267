// The service at rest, after it has read 10,000 session files. The time watched holds one of its periodic looks at them all.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { appendLines, sessionFile, sessionLines } from './long-session.mjs';
import { report, withScratch } from './measure.mjs';
import { layRecordings, memoryOf, until, withService } from './served.mjs';

const FILES = 10_000;
const PROJECT_FOLDERS = 100;
const LINES = 15;
/** V8 keeps the heap of the first scan until it finds the process idle, which can take it 100 s. */
const SETTLING_SECONDS = 120;
const SECONDS = 120;
const SAMPLES = 12;

export function writeSessions(home) {
  layRecordings(home, []);
  for (let at = 0; at < FILES; at++) {
    const { dir, base } = path.parse(sessionFile(home, `s${at}`));
    appendLines(path.join(`${dir}-${at % PROJECT_FOLDERS}`, base), sessionLines(home, `s${at}`), LINES);
  }
}

/** From outside, since a service that is asked for its metrics is not at rest. Linux counts time in hundredths. */
function usageOf(pid) {
  const stat = fs.readFileSync(`/proc/${pid}/stat`, 'utf8');
  const [user, system] = stat.split(') ')[1].split(' ').slice(11, 13).map(Number);
  return { seconds: (user + system) / 100, ...memoryOf(pid) };
}

export default () =>
  withScratch(async (home) => {
    writeSessions(home);
    await withService(home, async ({ pid, get, scanned }) => {
      await scanned();
      report('peak memory of the first scan', usageOf(pid).peak, 'MB', { atMost: 600 });
      await sleep(SETTLING_SECONDS * 1000);
      const samples = [usageOf(pid)];
      for (let at = 0; at < SAMPLES; at++)
        samples.push(await sleep((SECONDS / SAMPLES) * 1000).then(() => usageOf(pid)));
      report('CPU at rest', (100 * (samples.at(-1).seconds - samples[0].seconds)) / SECONDS, '%', { atMost: 1 });
      report('memory at rest, the most seen', Math.max(...samples.map((each) => each.megabytes)), 'MB', {
        atMost: 300,
      });

      // It was watching all the while.
      assert.equal((await get('/api/overview')).runs, FILES);
      appendLines(sessionFile(home, 'late'), sessionLines(home, 'late'), LINES);
      const began = performance.now();
      await until(async () => (await get('/api/runs?session=late')).length > 0, 20);
      report('a new session file, until its run is served', performance.now() - began, 'ms');
    });
  });
