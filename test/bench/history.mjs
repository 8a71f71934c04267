// Bare `sri` on a large history, beside its floor.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, SRI, median, report, timedAnswer, timedNode } from './measure.mjs';

/** The targets are for 500 MB. A smaller history is quicker to work with, but start-up weighs more in it. */
export const MEGABYTES = Number(process.env.BENCH_MEGABYTES ?? 500);

export const CLAUDE_TARGETS = { answer: 1.25, whole: 2.5, megabytes: 600 };

/** Each scan runs right after its floor and its peer, so that all meet the machine in the same mood. */
export async function firstScans({ home, folder, runs, rounds, peer }) {
  const scans = [];
  while (scans.length < rounds) {
    fs.rmSync(path.join(home, '.skill-runtime'), { recursive: true, force: true });
    const floor = timedNode([path.join(ROOT, 'test/bench/parse-floor.mjs'), path.join(home, folder)], home);
    const peerSeconds = peer?.();
    const { stdout, ...scan } = await timedAnswer([SRI], home);
    assert.match(stdout.replaceAll(',', ''), new RegExp(`^${runs} skill runs`));
    const [{ events }] = JSON.parse(
      timedNode([SRI, 'sql', 'select count(*)::integer as events from events', '--json'], home).stdout,
    );
    scans.push({ ...scan, floor, peer: peerSeconds, runs, events });
  }
  return scans;
}

export const medianOf = (scans, figure) => median(scans.map(figure));

export function reportScans(name, scans, { answer, whole, megabytes }) {
  const [{ runs, events }] = scans;
  const show = (label, unit, figure, more) => report(label, medianOf(scans, figure), unit, more);
  show(name, 's', (scan) => scan.seconds, { note: `all ${runs} runs, ${events} events` });
  show('  its first answer', 's', (scan) => scan.answerSeconds);
  show('  JSON.parse of every line', 's', (scan) => scan.floor.seconds);
  show('  the first answer beside that floor', 'times', (scan) => scan.answerSeconds / scan.floor.seconds, {
    atMost: answer,
  });
  show('  the whole scan beside that floor', 'times', (scan) => scan.seconds / scan.floor.seconds, { atMost: whole });
  show("  CPU time of all threads, beside the floor's", 'times', (scan) => scan.cpuSeconds / scan.floor.cpuSeconds);
  report('  peak memory', Math.max(...scans.map((scan) => scan.megabytes)), 'MB', { atMost: megabytes });
}
