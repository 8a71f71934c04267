import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { applyChange } from '../../../core/install/write.js';
import { locateConfig } from '../../../pipelines/config/locate.js';
import { diagnose } from '../../../pipelines/operations/doctor.js';
import { buildSender, senderArgv } from '../../../pipelines/hooks/build-sender.js';
import { claudeInstaller } from '../../../plugins/agents/claude-code/install.js';
import { codexInstaller } from '../../../plugins/agents/codex/install.js';
import { countLoss } from '../../../plugins/receivers/hooks/dropped-events.js';
import { PATIENT, fireHook, toolEnd, whileListening } from '../../support/hooks.js';
import { Sandbox } from '../../support/sandbox.js';

const URL = 'http://127.0.0.1:4319';
const read = (file) => fs.readFileSync(file, 'utf8');

async function carryOut(planning) {
  const { changes, notes } = await planning;
  for (const change of changes) if (change.before !== change.after) applyChange(change);
  return notes.join(' ');
}
const install = (installer, box, otlpUrl = URL) =>
  carryOut(installer.install({ sender: senderArgv(box.state), otlpUrl }));

test("Claude Code's telemetry logs no prompts, follows the port, and leaves with only sri's variables", async () => {
  const box = new Sandbox();
  const before = '{\n  "env": {\n    "CLAUDE_CODE_ENABLE_TELEMETRY": "1"\n  }\n}\n';
  const file = box.write('.claude/settings.json', before);
  await install(claudeInstaller(box.host), box, 'http://127.0.0.1:1');
  // As from inside a session of the agent, whose environment then holds sri's own variables.
  await install(claudeInstaller({ home: box.home, env: JSON.parse(read(file)).env }), box);
  expect(JSON.parse(read(file)).env.OTEL_EXPORTER_OTLP_LOGS_ENDPOINT).toBe(`${URL}/v1/logs`);
  expect(read(file)).not.toMatch(/PROMPTS|WorktreeCreate/);
  await carryOut(claudeInstaller(box.host).uninstall());
  expect(read(file)).toBe(before);
});

test.each([
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'https://collector.example' }, {}],
  [{ CLAUDE_CODE_ENABLE_TELEMETRY: '0' }, {}],
  [{}, { OTEL_METRICS_EXPORTER: 'prometheus' }],
])("Claude Code's telemetry is left alone with settings %j and environment %j", async (env, shell) => {
  const box = new Sandbox();
  const file = box.write('.claude/settings.json', JSON.stringify({ env }));
  expect(await install(claudeInstaller({ home: box.home, env: shell }), box)).toContain('left alone');
  expect(JSON.parse(read(file)).env).toEqual(env);
});

test.each([
  '',
  'model = "m"',
  '\ufeffmodel = "m" # mine\r\n\r\n[features]\r\napps = false\r\n',
  '[otel] # mine\nenvironment = "dev"\n\n[features]\napps = false\n',
])("Codex's telemetry is added to %j, and removed without a trace", async (before) => {
  const box = new Sandbox();
  const file = box.write('.codex/config.toml', before);
  const installer = codexInstaller(box.host);
  await install(installer, box, 'http://127.0.0.1:1');
  await install(installer, box);
  const { otel } = parse(read(file).replace('\ufeff', ''));
  expect(otel.exporter['otlp-http'].endpoint).toBe(`${URL}/v1/logs`);
  expect(otel.log_user_prompt).toBeUndefined();
  await carryOut(installer.uninstall());
  expect(read(file)).toBe(before);
});

test("what was added to Codex's config after sri's lines survives their removal", async () => {
  for (const later of ['environment = "dev"\n', '[hooks.state]\nx = 1\n']) {
    const box = new Sandbox();
    const file = box.write('.codex/config.toml', 'model = "m"');
    await install(codexInstaller(box.host), box);
    fs.appendFileSync(file, later);
    await carryOut(codexInstaller(box.host).uninstall());
    expect(read(file)).toBe(`model = "m"\n${later.startsWith('[') ? '' : '[otel]\n'}${later}`);
  }
});

test.each([
  '[otel]\nexporter = "none"\n',
  '[otel.exporter.otlp-http]\nendpoint = "https://collector.example"\n',
  'otel = { environment = "dev" }\n',
])("Codex's telemetry is left alone in %j", async (before) => {
  const box = new Sandbox();
  const file = box.write('.codex/config.toml', before);
  expect(await install(codexInstaller(box.host), box)).toContain('left alone');
  expect(read(file)).toBe(before);
});

test('doctor goes from not configured through pending to live, and names each problem with its fix', async () => {
  const box = new Sandbox();
  for (const folder of ['.claude', '.codex']) fs.mkdirSync(path.join(box.home, folder));
  await whileListening(box, async ({ ask, runtime }) => {
    const agents = runtime.wiring.routes.flatMap(({ adapter }) => adapter.agent ?? []);
    const look = () =>
      diagnose({
        host: box.host,
        agents,
        service: { state: 'running', url: URL },
        config: locateConfig({ host: box.host }),
        ask,
      });
    const hook = async () =>
      (await look()).channels.find((row) => row.agent === 'claude-code' && row.channel === 'hook');
    expect((await hook()).status).toBe('not_configured');
    for (const installer of [claudeInstaller, codexInstaller]) await install(installer(box.host), box);
    countLoss(box.state, 'queue_full', 3);
    expect((await look()).problems.map(({ problem, fix }) => `${problem} ${fix}`)).toEqual([
      expect.stringMatching(/not trusted.*Trust all/),
      expect.stringMatching(/sender that is not there.*sri install/),
      expect.stringMatching(/queue was full: 3.*sri start/),
    ]);
    buildSender(box.host);
    const payload = (id) => `${JSON.stringify(toolEnd(box, id))}\n`;
    const paths = [box.write('hooks.jsonl', payload(2)), '-'];
    const input = Readable.from([Buffer.from(payload(3))]);
    expect(await ask('import', { paths, profile: 'claude-code-hooks' }, { input })).toMatchObject({ new_events: 2 });
    expect((await hook()).status).toBe('pending');
    await fireHook(box, `${JSON.stringify(toolEnd(box, 1))}\n{"hook_event_name":"Novel"}\nbroken`);
    await expect.poll(hook, PATIENT).toMatchObject({ status: 'live', events: 1, rejected: 1, unknown: { Novel: 1 } });
  });
});
