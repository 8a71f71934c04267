import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { socketPath } from '../../../../core/util/sockets.js';
import { buildSender } from '../../../../pipelines/hooks/build-sender.js';
import { lossOf } from '../../../../plugins/receivers/hooks/dropped-events.js';
import { queueDepth } from '../../../../plugins/receivers/hooks/queue.js';
import { PATIENT, SILENT, fireHook, openHook, storedCalls, toolEnd, whileListening } from '../../../support/hooks.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

function installed(kind, state = `it's "my" $tate é`) {
  const box = new Sandbox();
  box.state = box.env.SRI_HOME = path.join(box.home, state);
  const env = { ...box.env, ...(kind === 'node' && { CC: 'false' }) };
  return { box, sender: buildSender({ home: box.home, env }) };
}

const replayed = (box) =>
  withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    return storedCalls(ask);
  });

// Where there is no C compiler, both rounds test the Node sender.
describe.each(['native', 'node'])('the %s sender', (kind) => {
  test('delivers one payload, a batch and a stream, in order, from a home too long for a socket', async () => {
    const { box } = installed(kind, `it's "my" $tate ${'é'.repeat(50)}`);
    await whileListening(box, async ({ ask }) => {
      expect(fs.statSync(socketPath(box.state, 'hook')).mode & 0o777).toBe(0o600);
      const line = (id) => `${JSON.stringify(toolEnd(box, id))}\n`;
      expect(await fireHook(box, JSON.stringify(toolEnd(box, 1), null, 2))).toEqual(SILENT);
      expect(await fireHook(box, `${line(2)}not JSON\r\n\n${line(3)}`)).toEqual(SILENT);
      const { child, done } = openHook(box);
      child.stdin.write(line(4) + line(5).slice(0, 30));
      await expect.poll(() => storedCalls(ask), PATIENT).toHaveLength(4);
      child.stdin.end(line(5).slice(30));
      expect(await done).toEqual(SILENT);
      await expect.poll(() => storedCalls(ask), PATIENT).toEqual([1, 2, 3, 4, 5].map((id) => `call_${id}`));
      expect((await ask('sql', { sql: 'select records, rejected from sources' })).rows).toEqual([[6, 1]]);
    });
    expect(queueDepth(box.state)).toBe(0);
  });

  test('queues minimized events when the service is stopped, even if the agent ends its process group', async () => {
    const { box } = installed(kind);
    const secrets = [
      `AKIA${'Q'.repeat(16)}`,
      'postgres://admin:hunter2pass@db.example/prod',
      `eyJhbGciOiJIUzI1NiJ9.${'e'.repeat(30)}.${'s'.repeat(30)}`,
      `-----BEGIN PRIVATE KEY-----\n${'M'.repeat(64)}\n-----END PRIVATE KEY-----`,
    ];
    const failure = { hook_event_name: 'PostToolUseFailure', error: `Exit code 1\n${secrets.join('\n')}` };
    const { child, done } = openHook(box);
    child.stdin.end(JSON.stringify(toolEnd(box, 1, failure)));
    expect(await done).toEqual(SILENT);
    expect(() => process.kill(-Number(child.pid), 'SIGKILL')).toThrow('ESRCH');
    await expect.poll(() => queueDepth(box.state), PATIENT).toBe(1);
    const queued = fs.readFileSync(path.join(box.state, 'queue/events.jsonl'), 'utf8');
    expect(await replayed(box)).toEqual(['call_1']);
    expect(queueDepth(box.state)).toBe(0);
    for (const text of ['CANARY', 'AKIAQ', 'hunter2pass', 'eyJhbGci', 'MMMMMMMM']) {
      expect(queued).not.toContain(text);
      expect(await box.placesHolding(text)).toEqual([]);
    }
  });

  test('stays silent and takes the whole payload once sri is deleted', async () => {
    const { box } = installed(kind);
    fs.rmSync(box.state, { recursive: true });
    expect(await fireHook(box, 'x'.repeat(2 ** 20))).toEqual(SILENT);
    expect(fs.existsSync(box.state)).toBe(false);
  });
});

test('returns while a hung service still holds the payload, and queues it when that service dies', async () => {
  const { box, sender } = installed('native');
  const server = net.createServer().listen(sender.service_socket);
  onTestFinished(() => void server.close());
  const connected = once(server, 'connection');
  expect(await fireHook(box, toolEnd(box, 1))).toEqual(SILENT);
  const [socket] = await connected;
  expect(queueDepth(box.state)).toBe(0);
  socket.destroy();
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(1);
});

test('keeps a payload of 20 MB and a file of base64, minimized', async () => {
  const { box } = installed('native');
  const content = Buffer.alloc(45_000, 'CANARY').toString('base64');
  const written = { tool_name: 'Write', tool_input: { file_path: path.join(box.project, 'a.txt'), content } };
  await whileListening(box, async ({ ask }) => {
    await fireHook(box, toolEnd(box, 1, { tool_response: { stdout: 'CANARY '.repeat(3_000_000) } }));
    await fireHook(box, toolEnd(box, 2, written));
    await expect.poll(() => storedCalls(ask), PATIENT).toEqual(['call_1', 'call_2']);
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
  expect(await box.placesHolding(content.slice(0, 16))).toEqual([]);
});

test('a burst loads the config once, a broken config keeps nothing, and a mended one is noticed', async () => {
  const { box } = installed('native');
  const starts = path.join(box.home, 'starts');
  const config = (plugin) => `plugins: [${plugin}]
receivers: { hooks: {} }
adapters: { claude-code: {} }
pipelines: { main: { receivers: [hooks], adapters: [claude-code] } }`;
  box.write(
    'mark.mjs',
    `import fs from 'node:fs'; fs.appendFileSync(${JSON.stringify(starts)}, 'x'); throw new Error('broken');`,
  );
  const file = box.write('named.yaml', config('./mark.mjs'));
  const { kind } = buildSender(box.host, file);
  await Promise.all(Array.from({ length: 20 }, (_, id) => fireHook(box, toolEnd(box, id))));
  await expect.poll(() => lossOf(box.state, 'bad_config').count, PATIENT).toBe(20);
  if (kind === 'native') expect(fs.readFileSync(starts, 'utf8')).toBe('x');
  box.write('named.yaml', config(''));
  await fireHook(box, toolEnd(box, 'after'));
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(1);
});
