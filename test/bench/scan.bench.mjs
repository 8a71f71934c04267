import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeClaudeHistory } from './claude-history.mjs';
import { CLAUDE_TARGETS, MEGABYTES, firstScans, medianOf, reportScans } from './history.mjs';
import { SRI, median, report, timedNode, withScratch } from './measure.mjs';

const ROUNDS = 5;
const CCUSAGE = 'ccusage@20.0.24';

function installCcusage(home) {
  const prefix = path.join(home, 'peer');
  execFileSync('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--silent', CCUSAGE]);
  const command = [path.join(prefix, 'node_modules/ccusage/src/cli.js'), 'claude', 'daily', '--offline', '--json'];
  return () => timedNode(command, home).seconds;
}

async function usualSize(home) {
  const { runs } = writeClaudeHistory(home, MEGABYTES);
  const ccusage = installCcusage(home);
  const scans = await firstScans({ home, folder: '.claude', runs, rounds: ROUNDS, peer: ccusage });
  reportScans(`first scan of ${MEGABYTES} MB`, scans, CLAUDE_TARGETS);
  report(
    `  ${CCUSAGE}`,
    medianOf(scans, (scan) => scan.peer),
    's',
  );
  report(
    '  beside that peer',
    medianOf(scans, (scan) => scan.seconds / scan.peer),
    'times',
  );

  const repeat = (name, before, target) => {
    const rounds = Array.from({ length: ROUNDS }, () => (before(), { peer: ccusage(), ...timedNode([SRI], home) }));
    report(name, median(rounds.map(({ seconds }) => seconds)), 's');
    report('  beside that peer', median(rounds.map(({ seconds, peer }) => seconds / peer)), 'times', target);
  };
  repeat('bare sri again, nothing changed', () => timedNode([SRI], home), { atMost: 0.5 });
  const session = path.join(home, '.claude/projects/garden/session-1.jsonl');
  repeat('bare sri again, after a session has grown', () => fs.appendFileSync(session, '{"type":"progress"}\n'));
  const { size } = fs.statSync(path.join(home, '.skill-runtime/data/panorama.duckdb'));
  report('store size for each event', size / scans[0].events, 'bytes', { atMost: 200 });
  return medianOf(scans, (scan) => scan.seconds);
}

async function tenTimes(home, usualSeconds) {
  const { runs } = writeClaudeHistory(home, 10 * MEGABYTES);
  const scans = await firstScans({ home, folder: '.claude', runs, rounds: 1 });
  reportScans(`first scan of ${10 * MEGABYTES} MB`, scans, CLAUDE_TARGETS);
  report(`  beside the scan of ${MEGABYTES} MB`, scans[0].seconds / usualSeconds, 'times', { atMost: 11 });
}

export default async () => {
  const seconds = await withScratch(usualSize);
  await withScratch((home) => tenTimes(home, seconds));
};
