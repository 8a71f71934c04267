import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { opencodeInstaller, pluginSource } from '../../../../plugins/agents/opencode/install.js';
import { Sandbox } from '../../../support/sandbox.js';
import { eventually } from '../../../support/service.js';

const target = { sender: ["/it's a/sri-hook"], otlpUrl: 'http://127.0.0.1:4319' };

test('the plugin is written, kept up to date and removed', async () => {
  const box = new Sandbox();
  const installer = opencodeInstaller({ home: box.home, env: { XDG_CONFIG_HOME: path.join(box.home, 'xdg') } });
  expect(await installer.detect()).toBe(false);
  const [change] = (await installer.install(target)).changes;
  expect(change).toMatchObject({ path: path.join(box.home, 'xdg/opencode/plugins/sri.js'), before: undefined });
  expect(change.after).not.toMatch(/\b(import|require|await)\b/);
  box.write(change.path, change.after);
  expect(await installer.detect()).toBe(true);
  expect(await installer.inspect(target)).toEqual([{ channel: 'hook', configured: true, problems: [] }]);
  expect(await installer.inspect({ ...target, sender: ['/moved'] })).toMatchObject([
    { problems: [{ fix: 'Run `sri install`.' }] },
  ]);
  expect((await installer.uninstall()).changes).toMatchObject([{ path: change.path, after: undefined }]);
});

test("someone else's file is never replaced or removed, even if it mentions the sender", async () => {
  const box = new Sandbox();
  const file = box.write('.config/opencode/plugins/sri.js', 'export const mine = () => run("sri-hook");\n');
  const installer = opencodeInstaller(box.host);
  await expect(installer.install(target)).rejects.toThrow(`${file} was not written by sri`);
  expect((await installer.uninstall()).changes).toEqual([]);
  expect(await installer.inspect(target)).toMatchObject([{ configured: false, problems: [{}] }]);
});

/** Loads the plugin in a process of its own, and runs `script` with its `hooks`. */
function host(box, sender, script) {
  box.write('sri.mjs', pluginSource(sender));
  const main = `
    const [plugin, ...others] = Object.values(await import('./sri.mjs'));
    if (others.length > 0) throw new Error('more than one export');
    const hooks = await plugin({ directory: '/garden' });
    const frozen = (value) => JSON.parse(JSON.stringify(value), (_, each) => Object.freeze(each));
    const event = (type, properties) => hooks.event(frozen({ event: { type, properties } }));
    const tool = (tool, state) => event('message.part.updated', { part: { id: tool, sessionID: 's', type: 'tool', tool, state } });
    ${script}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [box.write('main.mjs', main)], { encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

test('it forwards only what is read, and hands all of it over at a sudden exit', async () => {
  const box = new Sandbox();
  const log = path.join(box.home, "the sender's log");
  // This sender reads nothing until the host has gone.
  const sender = ['/bin/sh', '-c', 'until [ -e "$0.go" ]; do sleep 0.05; done; cat > "$0.$1"; mv "$0.$1" "$0"', log];
  const result = host(
    box,
    sender,
    `event('message.part.delta', { delta: 'unread' });
    event('message.part.updated', { part: { type: 'text', text: 'unread' } });
    event('message.updated', { info: { sessionID: 's', role: 'assistant', parentID: 'm1', time: {} } });
    for (const status of ['pending', 'running', 'running']) tool('bash', { status });
    tool('bash', { status: 'completed', output: 'x'.repeat(2e6) });
    tool('write', { status: 'completed', input: { filePath: 'a', content: 'unread' }, output: 'unread' });
    const system = ['unread\\n<available_skills>\\n</available_skills>\\nunread'];
    for (const _ of [1, 2]) hooks['experimental.chat.system.transform']({ sessionID: 's' }, frozen({ system }));
    process.exit(0);`,
  );
  expect(result).toEqual({ status: 0, output: '' });
  box.write(`${log}.go`, '');
  const sent = await eventually(() => fs.readFileSync(log, 'utf8'));
  const rows = sent
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(sent).not.toContain('unread');
  expect(rows.map((row) => row.input.event?.properties.part.state.status)).toEqual([
    'running',
    'completed',
    'completed',
    undefined,
  ]);
  expect(rows[1].input.event.properties.part.state.output).toHaveLength(2e6);
  for (const row of rows) expect(row).toMatchObject({ directory: '/garden', turn: 'm1' });
});

test("of the model's words it forwards only a turn's last message", async () => {
  const box = new Sandbox();
  const log = path.join(box.home, 'log');
  const script = `
    for (const [id, finish] of [['m1', 'tool-calls'], ['m2', 'stop']]) {
      event('message.part.updated', { part: { sessionID: 's', messageID: id, type: 'text', text: 'Text of ' + id } });
      event('message.updated', { info: { id, sessionID: 's', role: 'assistant', finish, time: { completed: 1 } } });
    }`;
  host(box, ['/bin/sh', '-c', 'cat > "$0.$1"; mv "$0.$1" "$0"', log], script);
  const sent = await eventually(() => fs.readFileSync(log, 'utf8'));
  expect(sent.match(/"\w+":"Text of \w+"/g)).toEqual(['"answer":"Text of m2"']);
});

test('no argument and no missing sender makes it throw or speak', () => {
  const script = `
    const loop = { sessionID: 's' };
    loop.self = loop;
    for (const hook of Object.values(hooks))
      for (const value of [undefined, null, 7, {}, loop, { event: {} }, { sessionID: 's', big: 1n }]) await hook(value, value);
    await tool('bash', { status: 'running' });
    await hooks.dispose();
    await plugin();`;
  expect(host(new Sandbox(), ['/no/such/sender'], script)).toEqual({ status: 0, output: '' });
});
