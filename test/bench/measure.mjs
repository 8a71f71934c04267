import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SRI = path.join(ROOT, 'dist/ui/cli/main.js');

const REPORT_USAGE = `data:text/javascript,import{writeSync}from'node:fs';process.on('exit',()=>writeSync(3,JSON.stringify(process.resourceUsage())))`;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
export const median = (values) => percentile(values, 0.5);

/** Runs Node with a scratch home and nothing else in its environment. */
export function timedNode(args, home) {
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ...args], {
    cwd: home,
    env: { HOME: home, PATH: process.env.PATH },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${output[2]}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]);
  return {
    seconds: (performance.now() - began) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: (maxRSS * 1024) / 1e6,
    stdout: output[1],
  };
}

export async function withScratch(work) {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sri-bench-')));
  try {
    return await work(home);
  } finally {
    fs.rmSync(home, { recursive: true, force: true });
  }
}

/** Prints one figure, beside its target if it has one. */
export function report(name, value, unit, { atMost, note = '' } = {}) {
  const verdict = atMost === undefined ? '' : `${value <= atMost ? 'meets' : 'MISSES'} ${atMost} ${unit}`;
  console.log(
    `  ${name.padEnd(52)} ${value.toFixed(value < 100 ? 2 : 0).padStart(8)} ${unit.padEnd(6)} ${verdict} ${note}`.trimEnd(),
  );
}
