import { expect, test } from 'vitest';
import { withRuntime } from '../../../support/in-process.js';
import { answer, backend, configWith, hang, importEvents, runEvents } from '../../../support/otlp-backend.js';
import { Sandbox } from '../../../support/sandbox.js';
import { eventually, serve } from '../../../support/service.js';

const fill = (box, sessions) =>
  withRuntime(box, ({ ask }) =>
    importEvents(
      box,
      ask,
      sessions.flatMap((session) => runEvents(session)),
    ),
  );

test('kill -9 in mid-export loses nothing, and repeats only the batch under way', async () => {
  const [box, sink] = [new Sandbox(), await backend(answer(200), hang)];
  const sessions = Array.from({ length: 120 }, (_, at) => `s${at}`);
  await fill(box, sessions);
  const child = box.spawn('export', '--otlp', sink.url);
  await eventually(() => expect(sink.requests).toHaveLength(2));
  child.kill('SIGKILL');
  await child.exited;
  expect(await box.json('export', '--otlp', sink.url)).toMatchObject([{ runs: 20, pending: 0 }]);
  expect(sink.sessions().sort()).toEqual(sessions.sort());
  expect(sink.requests[2].body).toEqual(sink.requests[1].body);
});

test('beside the service, the command sends its own headers, and none is kept or shown', async () => {
  const [box, sink] = [new Sandbox(), await backend(answer(401))];
  await fill(box, ['a']);
  box.env.OTEL_EXPORTER_OTLP_HEADERS = 'x-service=HUSH-0';
  const service = await serve(box);
  box.env.OTEL_EXPORTER_OTLP_HEADERS = 'x-env=HUSH%201';
  const url = `${sink.url.replace('//', '//me:HUSH-2@')}?key=HUSH-3`;
  const failed = await box.sri('export', '--otlp', url, '--header', 'x-flag=HUSH=4');
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/401 Unauthorized.*\n1 run not sent/) });
  expect(sink.requests[0].headers).toMatchObject({
    'x-env': 'HUSH 1',
    'x-flag': 'HUSH=4',
    authorization: `Basic ${btoa('me:HUSH-2')}`,
  });
  expect(sink.requests[0].headers).not.toHaveProperty('x-service');
  const status = await box.sri('status');
  expect(status.stdout).toMatch(/Exporter +http:.*failing, 0 runs sent, 1 pending\. .*401/);
  const sent = await box.sri('export', '--otlp', url);
  expect(sent).toMatchObject({ code: 0, stdout: `Sent 1 run to ${sink.url}/v1/traces.\n` });
  expect(JSON.stringify([failed, status, sent, service.log(), await service.ask('exporters')])).not.toContain('HUSH');
  await service.stop();
  expect(await box.placesHolding('HUSH')).toEqual([]);
});

test('the service feeds another sri and itself without a loop, past a silent backend', async () => {
  const [box, other, silent, mirror] = [new Sandbox(), new Sandbox(), await backend(), await backend(answer(503))];
  silent.otherwise = hang;
  const far = await serve(other);
  configWith(box, {
    'otlp/silent': { endpoint: silent.url, timeout_ms: 600_000 },
    'otlp/far': { endpoint: far.url },
    'otlp/self': { endpoint: mirror.url },
  });
  const near = await serve(box);
  mirror.otherwise = (response, { body }) =>
    fetch(`${near.url}/v1/traces`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-protobuf' },
      body,
    }).then(({ status }) => answer(status)(response));
  await near.post(runEvents('past'));
  await eventually(() => expect(mirror.sessions()).toEqual(['past']));
  // A run that has just ended is held for late channels, and must then go with nothing more to prompt it.
  await near.post(runEvents('now', { occurred_at: new Date().toISOString() }));
  await eventually(async () =>
    expect(await near.ask('exporters')).toMatchObject([
      { sent: 0, pending: 2 },
      { sent: 2, pending: 0 },
      { sent: 2, pending: 0 },
    ]),
  );
  expect(await far.ask('runs')).toEqual(await near.ask('runs'));
  expect(await near.ask('export')).toMatchObject([{ runs: 0 }, { runs: 0 }, { runs: 0 }]);
  expect(mirror.sessions()).toEqual(['past', 'now']);
  expect(await near.stop()).toBe(0);
});

test('a mistyped URL can be removed, by the name that the status shows', async () => {
  const [box, sink] = [new Sandbox(), await backend(answer(404))];
  await fill(box, ['a']);
  const failed = await box.sri('export', '--otlp', `${sink.url}/typo?tenant=1`);
  expect(failed.stderr).toContain(`sri export --otlp ${sink.url}/typo/v1/traces --remove`);
  await box.json('export', '--otlp', sink.url);
  const remove = ['export', '--otlp', `${sink.url}/typo/v1/traces`, '--remove'];
  expect(await box.json(...remove)).toEqual({ removed: `${sink.url}/typo/v1/traces` });
  expect((await box.json('status')).exporters).toMatchObject([{ exporter: `${sink.url}/v1/traces`, sent: 1 }]);
  expect(await box.sri(...remove)).toMatchObject({ code: 1, stderr: expect.stringContaining('is not a destination') });
  expect(sink.requests).toHaveLength(2);
});
