// The installers of Gemini CLI, Copilot CLI and pi, in which a faulty hook before a tool would block the tool.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { applyChange } from '../../../core/install/write.js';
import { copilotInstaller } from '../../../plugins/agents/copilot-cli/install.js';
import { geminiInstaller } from '../../../plugins/agents/gemini-cli/install.js';
import { extensionSource, piInstaller } from '../../../plugins/agents/pi/install.js';
import { Sandbox } from '../../support/sandbox.js';
import { eventually } from '../../support/service.js';

const target = { sender: ["/it's gone/bin/sri-hook"], otlpUrl: 'http://127.0.0.1:4319' };

async function apply(plan) {
  const { changes } = await plan;
  for (const change of changes) if (change.before !== change.after) applyChange(change);
  return changes[0];
}

describe.each([
  ['Gemini CLI', geminiInstaller, 'GEMINI_CLI_HOME', 'moved/.gemini/settings.json'],
  ['Copilot CLI', copilotInstaller, 'COPILOT_HOME', 'moved/hooks/sri.json'],
  ['pi', piInstaller, 'PI_CODING_AGENT_DIR', 'moved/extensions/sri.js'],
])('%s', (_, create, variable, file) => {
  test('installs once, uses no event before a tool, notices a moved sender, and uninstalls', async () => {
    const box = new Sandbox();
    const installer = create({ home: box.home, env: { [variable]: '~/moved' } });
    const hooks = async (given = target) => (await installer.inspect(given))[0];
    expect([await installer.detect(), await hooks()]).toMatchObject([false, { configured: false }]);

    const { path, after } = await apply(installer.install(target));
    expect(path).toBe(`${box.home}/${file}`);
    expect(after).not.toMatch(/BeforeTool|PreToolUse|["']tool_call["']/);
    expect(await apply(installer.install(target))).toMatchObject({ before: after, after });
    expect([await installer.detect(), await hooks()]).toMatchObject([true, { configured: true, problems: [] }]);
    expect(await hooks({ ...target, sender: ['/other/bin/sri-hook'] })).toMatchObject({ problems: [{}] });

    expect((await apply(installer.uninstall())).after ?? '').not.toContain('sri-hook');
    expect(await hooks()).toMatchObject({ configured: false });
  });
});

test.each([
  ['.copilot/hooks/sri.json', copilotInstaller, '{"hooks": {"Stop": [{"bash": "echo sri-hook"}]}}'],
  ['.pi/agent/extensions/sri.js', piInstaller, 'export default () => "sri-hook";'],
])("someone else's %s is never replaced or removed", async (name, create, content) => {
  const box = new Sandbox();
  const file = box.write(name, content);
  await expect(create(box.host).install(target)).rejects.toThrow(`${file} was not written by sri`);
  expect((await create(box.host).uninstall()).changes).toEqual([]);
});

test.each([
  ['.gemini/settings.json', geminiInstaller, { hooksConfig: { enabled: false } }],
  ['.copilot/settings.json', copilotInstaller, { disableAllHooks: true }],
])('a %s that switches hooks off is reported', async (name, create, settings) => {
  const box = new Sandbox();
  box.write(name, JSON.stringify(settings));
  await apply(create(box.host).install(target));
  const [{ problems }] = await create(box.host).inspect(target);
  expect(problems).toMatchObject([{ problem: expect.stringContaining('hooks off') }]);
});

test("Gemini CLI's telemetry is set without prompts and taken back exactly, and the user's own is left alone", async () => {
  const box = new Sandbox();
  const before = '\ufeff{\r\n  // Mine.\r\n  "model": { "name": "a" }\r\n}\r\n';
  const file = box.write('.gemini/settings.json', before);
  const installer = geminiInstaller(box.host);
  expect((await apply(installer.install(target))).after).toContain('"logPrompts": false');
  const telemetry = async (otlpUrl) => (await installer.inspect({ ...target, otlpUrl }))[1];
  expect(await telemetry(target.otlpUrl)).toEqual({ channel: 'otel', configured: true, problems: [] });
  expect(await telemetry('http://127.0.0.1:1')).toMatchObject({ problems: [{ fix: 'Run `sri install --otel`.' }] });
  await apply(installer.uninstall());
  expect(fs.readFileSync(file, 'utf8')).toBe(before);

  box.write(file, '{"telemetry": {"enabled": true, "target": "gcp"}}');
  const { changes, notes } = await installer.install(target);
  expect(JSON.parse(changes[0].after!).telemetry).toEqual({ enabled: true, target: 'gcp' });
  expect(notes).toEqual([expect.stringContaining('Telemetry was left alone')]);
});

/** Loads pi's extension in a process of its own, and runs `script`, which can `fire` its events. */
function inPi(box, sender, script) {
  box.write('sri.mjs', extensionSource(sender));
  const main = `
    const handlers = {};
    (await import('./sri.mjs')).default({ on: (hook, handler) => (handlers[hook] = handler) });
    const session = { cwd: '/garden', sessionManager: { getSessionId: () => 's' } };
    function fire(hook, event, context = session) {
      if (handlers[hook](event, context) !== undefined) throw new Error('a handler gave pi an answer');
    }
    ${script}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, [box.write('main.mjs', main)], { encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

test("pi's extension forwards only what is read, even at a sudden exit", async () => {
  const box = new Sandbox();
  const log = `${box.home}/log`;
  const call = { type: 'toolCall', id: 'c', name: 'write', arguments: { path: 'a.md', content: 'unread' } };
  const messages = [
    { role: 'system', sections: { rules: 'unread', skills: 'the list' } },
    { role: 'assistant', timestamp: 5, content: [{ type: 'thinking', thinking: 'unread' }, call] },
    { role: 'toolResult', toolCallId: 'c', content: [{ type: 'image', data: 'unread' }], details: { diff: 'unread' } },
  ];
  const script = `for (const message of ${JSON.stringify(messages)}) fire('message_end', { message }); process.exit(0);`;
  const sender = ['/bin/sh', '-c', 'cat > "$0.$1"; mv "$0.$1" "$0"', log];
  expect(inPi(box, sender, script)).toEqual({ status: 0, output: '' });
  const sent = await eventually(() => fs.readFileSync(log, 'utf8'));
  expect(sent).not.toContain('unread');
  expect(JSON.parse(sent.split('\n')[2]).call).toEqual({ ...call, arguments: { path: 'a.md' }, response_at: 5 });
});

test("no event and no missing sender makes pi's extension throw, answer or speak", () => {
  const script = `
    const loop = {};
    loop.message = loop;
    for (const hook in handlers)
      for (const event of [undefined, null, 7, {}, loop, { message: { role: 'assistant', content: [null] } }, { big: 1n }])
        for (const context of [session, null]) fire(hook, event, context);`;
  expect(inPi(new Sandbox(), ['/no/such/sender'], script)).toEqual({ status: 0, output: '' });
});
