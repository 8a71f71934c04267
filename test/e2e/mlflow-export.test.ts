// Exports to a real MLflow server on loopback, and reads the trace back through its API.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shortHash } from '../../core/model/ids.js';
import type { Loose } from '../support/otlp-backend.js';
import { freePorts } from '../support/ports.js';
import { Sandbox } from '../support/sandbox.js';

/** Where conda-forge's `mlflow` was installed. */
const { MLFLOW_PREFIX } = process.env;

async function startMlflow(prefix, home) {
  const [port] = await freePorts(1);
  const env = {
    HOME: home,
    PATH: path.join(prefix, 'bin'),
    MLFLOW_DISABLE_TELEMETRY: 'true',
    DO_NOT_TRACK: 'true',
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false',
  };
  const flags = `--host 127.0.0.1 --port ${port} --workers 1 --backend-store-uri sqlite:///mlflow.db`.split(' ');
  // The server runs in a child of the command, so the two get a process group of their own.
  const child = spawn(path.join(prefix, 'bin/mlflow'), ['server', ...flags], { env, cwd: home, detached: true });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    if (child.pid && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await closed;
  });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (log += chunk));
  const isOver = () => log.includes('Uvicorn running') || child.exitCode !== null;
  await vi.waitUntil(isOver, { timeout: 150_000, interval: 100 });
  expect(child.exitCode, log.slice(-3000)).toBeNull();
  return `http://127.0.0.1:${port}`;
}

test('a failed run is read back from MLflow with its steps, checks and findings', async ({ skip }) => {
  skip(!MLFLOW_PREFIX, 'it needs MLflow in MLFLOW_PREFIX');
  const box = new Sandbox().lay('claude-code', 'script-fails');
  const [url] = await Promise.all([startMlflow(MLFLOW_PREFIX, new Sandbox().home), box.json('scan')]);
  const [run] = await box.json('runs');

  const refused = await box.sri('export', '--otlp', url);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/422.*It said: .*x-mlflow-experiment-id/) });
  const sent = await box.json('export', '--otlp', url, '--header', 'x-mlflow-experiment-id=0');
  expect(sent).toMatchObject([{ runs: 1, rejected: 0, error: null }]);

  const reply = await fetch(`${url}/api/3.0/mlflow/traces/get?trace_id=tr-${shortHash(run.id, 32)}`);
  const { trace_info, spans } = ((await reply.json()) as Loose).trace;
  expect(trace_info.state).toBe('ERROR');
  const [root, ...others] = spans.filter((span) => !span.parent_span_id);
  expect([root.name, others]).toEqual([`skill ${run.skill}`, []]);
  const attribute = (name) => JSON.stringify(root.attributes.find(({ key }) => key === `skill.runtime.${name}`));
  expect(attribute('verdict')).toContain('failed');
  expect(attribute('findings')).toContain(run.findings[0].code);
  for (const { target } of run.checks) expect(attribute('checks')).toContain(target);
  const script = run.resources.find((use) => use.status === 'failed').path;
  expect(spans.find(({ name }) => name.startsWith(script))).toMatchObject({
    parent_span_id: root.span_id,
    status: { code: 'STATUS_CODE_ERROR' },
  });
}, 180_000);
