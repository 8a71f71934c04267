// As `scan`, on real sessions: their skills are long and many, and their runs last for many turns.
import fs from 'node:fs';
import { CLAUDE_TARGETS, MEGABYTES, firstScans, reportScans } from './history.mjs';
import { SRI, timedNode, withScratch } from './measure.mjs';
import { REAL_RUNS, writeRealHistory } from './real-history.mjs';

export default async () => {
  if (!fs.existsSync(REAL_RUNS)) return console.log('skipped: there is no ../shared/real-runs');
  await withScratch(async (home) => {
    writeRealHistory(home, MEGABYTES);
    // The first answer must hold every run that a plain scan finds.
    const { runs } = JSON.parse(timedNode([SRI, 'scan', '--json'], home).stdout);
    const scans = await firstScans({ home, folder: '.claude', runs, rounds: 3 });
    reportScans(`first scan of ${MEGABYTES} MB`, scans, CLAUDE_TARGETS);
  });
};
