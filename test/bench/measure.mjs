import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const SRI = path.join(ROOT, 'dist/ui/cli/main.js');

const REPORT_USAGE = `data:text/javascript,import{writeSync}from'node:fs';process.on('exit',()=>writeSync(3,JSON.stringify(process.resourceUsage())))`;

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
export const median = (values) => percentile(values, 0.5);

const inScratch = (home) => ({
  cwd: home,
  env: { HOME: home, PATH: process.env.PATH },
  stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
});

function usageOf(args, began, status, [, stdout, stderr, usage]) {
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage);
  return {
    seconds: (performance.now() - began) / 1000,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: (maxRSS * 1024) / 1e6,
    stdout,
  };
}

/** Runs Node with a scratch home and nothing else in its environment. */
export function timedNode(args, home) {
  const began = performance.now();
  const { status, output } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ...args], {
    ...inScratch(home),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  return usageOf(args, began, status, output);
}

/** As `timedNode`, and also times the first output. */
export async function timedAnswer(args, home) {
  const began = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, ...args], inScratch(home));
  const output = child.stdio.map(() => '');
  let answerSeconds;
  child.stdout.once('data', () => (answerSeconds = (performance.now() - began) / 1000));
  child.stdio.forEach((stream, at) => stream?.on('data', (chunk) => (output[at] += chunk)));
  const [status] = await once(child, 'close');
  return { ...usageOf(args, began, status, output), answerSeconds };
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
