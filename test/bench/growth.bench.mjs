// One line is added to a session file, and is read, stored and judged, as when the service's watch notices it.
import assert from 'node:assert/strict';
import { localClient } from '../../dist/pipelines/operations/index.js';
import { appendLines, sessionFile, sessionLines } from './long-session.mjs';
import { median, report, withScratch } from './measure.mjs';
import { layRecordings, timed, withStore } from './served.mjs';

const ROUNDS = 40;
const EVENTS = { short: 50, long: 50_000 };
const EVENTS_TO_A_LINE = 1.35;

const withSession = (name, work) =>
  withScratch((home) => {
    const [file, lines] = [sessionFile(home, name), sessionLines(home, name)];
    layRecordings(home, []);
    appendLines(file, lines, Math.ceil(EVENTS[name] / EVENTS_TO_A_LINE));
    return withStore(home, async (runtime) => {
      const { new_events: events } = await runtime.scanner.scan();
      assert.ok(events >= EVENTS[name], `only ${events} events`);
      const grow = async () => {
        appendLines(file, lines, 1);
        const { new_events } = await runtime.scanner.scanOne('sessions', { changed: new Set([file]) });
        assert.ok(new_events > 0);
      };
      return work({ ask: localClient(runtime), events, grow, times: [] });
    });
  });

async function compare(short, long) {
  for (let round = 0; round < ROUNDS; round++)
    for (const { times, grow } of [short, long]) times.push(await timed(grow));
  const resumed = await long.ask('runs', {});
  const whole = await timed(() => long.ask('rebuild', {}));
  assert.deepEqual(resumed, await long.ask('runs', {}));

  report(`one line added to a session of ${short.events} events`, median(short.times), 'ms');
  report(`one line added to a session of ${long.events} events`, median(long.times), 'ms', {
    note: `(slowest ${Math.max(...long.times).toFixed(0)} ms)`,
  });
  report('  beside the short one', median(long.times) / median(short.times), 'times', { atMost: 3 });
  report(`  all of its ${resumed.length} runs made again`, whole, 'ms');
}

export default () => withSession('short', (short) => withSession('long', (long) => compare(short, long)));
