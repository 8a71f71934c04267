// A real service on a scratch home, and stores to put behind it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryOpenRuntime } from '../../dist/pipelines/runtime/open.js';
import { serviceStatus } from '../../dist/ui/api/control-client.js';
import { ROOT, SRI } from './measure.mjs';

const RECORDINGS = path.join(ROOT, 'test/fixtures/claude-code');

export async function until(passes, everyMs = 50) {
  const deadline = Date.now() + 600_000;
  for (;;) {
    const result = await passes();
    if (result) return result;
    assert.ok(Date.now() < deadline, 'timed out');
    await sleep(everyMs);
  }
}

/** Runs `work` once `sri serve` answers. Its first scan may still be under way. */
export async function withService(home, work) {
  const env = { HOME: home, PATH: process.env.PATH };
  const child = spawn(process.execPath, [SRI, 'serve', '--port', '0'], { env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const status = () => {
    assert.equal(child.exitCode, null, 'the service has ended');
    return serviceStatus(path.join(home, '.skill-runtime'));
  };
  try {
    const { url } = await until(status);
    const get = async (route, sent) => {
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(sent) };
      const response = await fetch(url + route, sent && post);
      assert.equal(response.status, 200, route);
      return response.json();
    };
    const scanned = () => until(async () => !(await status()).scanning);
    return await work({ pid: child.pid, url, get, status, scanned });
  } finally {
    child.kill('SIGTERM');
    await exited;
  }
}

/** The resident memory of a running process, in megabytes. */
export function memoryOf(pid) {
  const status = fs.readFileSync(`/proc/${pid}/status`, 'utf8');
  const [peak, megabytes] = [/VmHWM:\s+(\d+)/, /VmRSS:\s+(\d+)/].map((line) => (line.exec(status)[1] * 1024) / 1e6);
  return { peak, megabytes };
}

export async function withStore(home, work) {
  const runtime = await tryOpenRuntime({ host: { home, env: { HOME: home } }, log: console });
  try {
    return await work(runtime);
  } finally {
    await runtime.store.close();
  }
}

/** Lays out the project and the session files of Claude Code's recordings. */
export function layRecordings(home, scenarios) {
  const copy = (from, to) => {
    for (const name of fs.readdirSync(from, { recursive: true })) {
      if (!fs.statSync(path.join(from, name)).isFile()) continue;
      fs.mkdirSync(path.dirname(path.join(to, name)), { recursive: true });
      fs.writeFileSync(
        path.join(to, name),
        fs.readFileSync(path.join(from, name), 'utf8').replaceAll('/home/dev', home),
      );
    }
  };
  copy(path.join(RECORDINGS, 'project'), path.join(home, 'garden'));
  for (const scenario of scenarios) copy(path.join(RECORDINGS, scenario, 'home'), home);
}

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
