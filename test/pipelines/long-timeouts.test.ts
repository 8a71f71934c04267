import { expect, test } from 'vitest';
import { IsolatedSql } from '../../pipelines/team/isolated-sql/isolated-sql.js';
import { withRuntime } from '../support/in-process.js';
import { answer, backend, configWith, importEvents, runEvents } from '../support/otlp-backend.js';
import { Sandbox } from '../support/sandbox.js';

const BEYOND_A_TIMER = 2 ** 31;

test.each([
  ['the config', { timeout_ms: BEYOND_A_TIMER }, {}],
  ['the environment', {}, { OTEL_EXPORTER_OTLP_TIMEOUT: String(BEYOND_A_TIMER) }],
])('an export waits under a time-out from %s that no timer can hold', async (_, options, env) => {
  const slow = await backend((response) => setTimeout(answer(200), 50, response));
  const box = new Sandbox();
  Object.assign(box.env, env);
  configWith(box, { otlp: { endpoint: slow.url, ...options } });
  await withRuntime(box, ({ ask }) => importEvents(box, ask, runEvents('s1')));
  expect(await box.sri('export', '--retry-for', '0')).toMatchObject({ code: 0 });
  expect([slow.requests.length, slow.sessions()]).toEqual([1, ['s1']]);
});

test('so does a query in a process of its own', () =>
  withRuntime(new Sandbox(), async ({ runtime }) => {
    const { signal } = new AbortController();
    const isolated = new IsolatedSql(runtime, signal);
    const result = await isolated.run({ sql: 'select 1', timeout_ms: BEYOND_A_TIMER }, signal);
    await isolated.discard();
    expect(result.rows).toEqual([[1]]);
  }));
