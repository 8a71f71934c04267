// The package as a stranger gets it: packed, and installed in a folder outside the checkout.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, SRI, Sandbox } from '../support/sandbox.js';
import { npm, pack, succeed } from './npm.js';

const { name: NAME, devDependencies } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sri-package-')));
const installed = path.join(folder, 'node_modules', NAME);
const packedSri = path.join(folder, 'node_modules/.bin/sri');

const run = (program, args, env) => succeed(program, args, env, folder);

beforeAll(() => {
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  const types = `@types/node@${devDependencies['@types/node']}`;
  npm(['install', '--ignore-scripts', '--prefix', folder, pack(folder), types], folder);
  // Each example names its file in its first line.
  const manual = fs.readFileSync(path.join(installed, 'docs/extend.md'), 'utf8');
  for (const [, language, code] of manual.matchAll(/^```(js|jsonl|yaml)\n(.*?)^```$/gms)) {
    const name = language === 'jsonl' ? 'session.jsonl' : code.match(/^(?:\/\/|#) ([\w.-]+)/)[1];
    fs.writeFileSync(path.join(folder, name), code);
  }
});

afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

test.each([
  ['the installed sri', packedSri],
  ['another copy of sri', SRI],
])("%s runs the docs' plugins from YAML", async (_, main) => {
  const box = new Sandbox();
  const sri = (...args) => run(process.execPath, [main, '--config', 'sri.config.yaml', ...args], box.env);
  const json = (...args) => JSON.parse(sri(...args, '--json').stdout);
  fs.appendFileSync(box.restore(path.join(folder, 'session.jsonl'), '.acme/sessions/s1.jsonl'), '{"kind":"done"}\n');
  box.write('.acme/skills/invoice/SKILL.md', '---\nname: invoice\ndescription: Bills.\n---\nRun `scripts/bill.sh`.\n');
  box.write('.acme/skills/invoice/scripts/bill.sh', 'exit 3\n');

  expect(json('agents')).toMatchObject([{ agent: 'acme', format: 'acme-log', exit_codes: true }]);
  expect(sri('scan').stderr).toContain('s1.jsonl:5: "id" is missing');
  expect(json('runs')).toMatchObject([
    {
      skill: 'invoice',
      agent: 'acme',
      verdict: 'failed',
      first_boundary: 'resources',
      resources: [{ path: 'scripts/bill.sh', action: 'executed', exit_code: 3 }],
      checks: [{ target: 'scripts/bill.sh' }],
    },
  ]);
  const [{ id }] = json('runs');
  expect(JSON.parse(fs.readFileSync(path.join(folder, 'runs', `${id}.json`), 'utf8'))).toMatchObject({ id });
  expect(json('explain', id).inferences).toContainEqual(expect.objectContaining({ code: 'vpn_down' }));
  expect(await box.placesHolding('customer.txt')).not.toEqual([]);
  for (const hidden of ['C123456', 'CANARY']) expect(await box.placesHolding(hidden)).toEqual([]);
});

test("a secret option stays masked when its schema comes from another copy's zod", () => {
  const box = new Sandbox();
  const plugin = path.join(folder, 'keyed.mjs');
  fs.writeFileSync(
    plugin,
    `import { z } from '${NAME}';
    const config = z.object({ key: z.string().meta({ secret: true }) });
    export default { kind: 'exporter', type: 'keyed', description: '', config, create() {} };`,
  );
  const configWith = (options) =>
    box.write(
      'own.yaml',
      `plugins: [${plugin}]\nexporters: { keyed: ${options} }\npipelines: { main: { receivers: [], adapters: [] } }`,
    );
  const show = (options) =>
    spawnSync(process.execPath, [SRI, 'config', 'show', '--config', configWith(options)], {
      env: box.env,
      encoding: 'utf8',
    });
  expect(show('{ key: hunter2 }').stdout).toContain("key: '***'");
  expect(show('{ key: a, kye: b }').stderr).toContain('unknown option "kye"');
});

test("the docs' plugins pass the contract kit, with no test runner", () => {
  expect(run(process.execPath, ['contract.mjs'], new Sandbox().env).stderr).toBe('');
});

test('sri demo runs, and the packaged config leads to a schema that is there', () => {
  const runs = JSON.parse(run(process.execPath, [packedSri, 'demo', '--json'], new Sandbox().env).stdout);
  expect(runs.map(({ verdict }) => verdict)).toEqual(expect.arrayContaining(['ok', 'failed']));
  const [, schema] = fs.readFileSync(path.join(installed, 'sri.config.yaml'), 'utf8').match(/\$schema=(\S+)/);
  expect(JSON.parse(fs.readFileSync(path.join(installed, schema), 'utf8')).title).toBe('sri.config.yaml');
});

test('TypeScript checks a plugin against the declarations', () => {
  fs.writeFileSync(
    path.join(folder, 'typed.ts'),
    `import { type Format, type RunDetail, definePlugin, parseCommand, text, z } from '${NAME}';
    import { checkAdapter, checkExporter } from '${NAME}/testing';

    const format: Format<{ cwd?: string }> = {
      name: 'typed', version: 1, agent: 'typed', channel: 'hook',
      capabilities: { stages: ['execution'], exit_codes: false, turn_ends: false, blind_spots: [] },
      begin: () => ({}),
      recognises: () => true,
      read(record, { state, emit }) {
        const steps = parseCommand(text(record.command) ?? '', state.cwd);
        emit({ key: 'a', session_id: 's', fact: { type: 'tool.started', steps } });
        // @ts-expect-error Prose has no field.
        emit({ key: 'b', session_id: 's', fact: { type: 'turn.started', prompt: 'words' } });
      },
    };
    const none = z.strictObject({});
    const adapter = definePlugin({ kind: 'adapter', type: 'a', description: '', config: none, create: () => ({ formats: [format] }) });
    const sent: RunDetail[] = [];
    const exporter = definePlugin({
      kind: 'exporter', type: 'e', description: '', config: z.strictObject({ most: z.int().default(9) }),
      create: ({ most }) => ({ export: async (runs) => void sent.push(...runs.slice(0, most)) }),
    });
    await checkAdapter(adapter, { samples: [] });
    await checkExporter(exporter, { delivered: () => sent.map(({ id }) => id), setDown() {} });
    // @ts-expect-error It is of another kind.
    await checkAdapter(exporter, { samples: [] });`,
  );
  const options = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
  expect(run(path.join(ROOT, 'node_modules/.bin/tsc'), [...options, 'typed.ts'], process.env).stdout).toBe('');
});
