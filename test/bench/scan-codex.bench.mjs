import { writeCodexHistory } from './codex-history.mjs';
import { MEGABYTES, firstScans, reportScans } from './history.mjs';
import { withScratch } from './measure.mjs';

export default () =>
  withScratch(async (home) => {
    const { runs } = writeCodexHistory(home, MEGABYTES);
    const scans = await firstScans({ home, folder: '.codex', runs, rounds: 3 });
    reportScans(`first scan of ${MEGABYTES} MB`, scans, { answer: 2, whole: 4, megabytes: 600 });
  });
