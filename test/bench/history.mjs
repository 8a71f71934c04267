// Scans of a large history, each beside its floor.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT, SRI, median, report, timedNode } from './measure.mjs';

export const GENERATOR = path.join(ROOT, '../shared/tools/make-history.mjs');

export const writeClaudeHistory = (home, megabytes) =>
  JSON.parse(timedNode([GENERATOR, home, String(megabytes)], home).stdout);

/** Each scan runs right after its floor and its peer, so that all meet the machine in the same mood. */
export function firstScans({ home, folder, runs, rounds, peer }) {
  return Array.from({ length: rounds }, () => {
    fs.rmSync(path.join(home, '.skill-runtime'), { recursive: true, force: true });
    const floor = timedNode([path.join(ROOT, 'test/bench/parse-floor.mjs'), path.join(home, folder)], home).seconds;
    const peerSeconds = peer?.();
    const { stdout, ...scan } = timedNode([SRI, 'scan', '--json'], home);
    const found = JSON.parse(stdout);
    assert.equal(found.runs, runs);
    return { ...scan, floor, peer: peerSeconds, runs, events: found.new_events };
  });
}

export const medianOf = (scans, figure) => median(scans.map(figure));

export function reportScans(name, scans, { megabytes }) {
  const [{ runs, events }] = scans;
  report(
    name,
    medianOf(scans, (scan) => scan.seconds),
    's',
    { note: `all ${runs} runs, ${events} events` },
  );
  report(
    '  JSON.parse of every line',
    medianOf(scans, (scan) => scan.floor),
    's',
  );
  report(
    '  beside that floor',
    medianOf(scans, (scan) => scan.seconds / scan.floor),
    'times',
    { atMost: 2 },
  );
  report(
    '  CPU time of all threads, beside that floor',
    medianOf(scans, (scan) => scan.cpuSeconds / scan.floor),
    'times',
  );
  report('  peak memory', Math.max(...scans.map((scan) => scan.megabytes)), 'MB', { atMost: megabytes });
}
