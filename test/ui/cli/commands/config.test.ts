import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import YAML from 'yaml';
import { packageFile } from '../../../../core/util/package-files.js';
import { BUILT_INS } from '../../../../plugins/builtins.js';
import {
  configSchema,
  graphConfig,
  initConfig,
  showConfig,
  validateConfig,
} from '../../../../ui/cli/commands/setup/config.js';
import { listPlugins } from '../../../../ui/cli/commands/setup/plugins.js';
import { folderWith, PIPELINE } from '../../../pipelines/config/support.js';

async function run(command, options = {}) {
  const printed = { stdout: '', stderr: '' };
  const spies = ['stdout', 'stderr'].map((name) =>
    vi.spyOn(process[name], 'write').mockImplementation((text) => Boolean((printed[name] += text))),
  );
  try {
    await command(options);
    return printed;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

const json = async (command, options = {}) => JSON.parse((await run(command, { ...options, json: true })).stdout);
const fileWith = (yaml) => path.join(folderWith({ 'sri.config.yaml': yaml }), 'sri.config.yaml');

beforeEach(() => vi.stubEnv('SRI_HOME', path.join(folderWith(), 'state')));
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

test('the packaged config is valid, with nothing unused', async () => {
  const file = packageFile('sri.config.yaml');
  expect(await json(validateConfig)).toEqual({ valid: true, file, problems: [], warnings: [] });
  expect((await json(graphConfig)).mermaid).toContain('engine lifecycle');
});

test("the manual's example is valid", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(
    fs.readFileSync(packageFile('docs/reference/configuration.md'), 'utf8'),
  );
  expect(await json(validateConfig, { config: fileWith(example) })).toMatchObject({ valid: true, warnings: [] });
});

test('validate gives problems as JSON with exit code 1, and warns of a redactor in no pipeline', async () => {
  const unused = await run(validateConfig, { config: fileWith(`redactors:\n  secrets:\n${PIPELINE}`) });
  expect(unused.stderr).toContain('the redactor secrets has no effect');
  expect(process.exitCode).toBeUndefined();
  const config = fileWith(`colour: red\n${PIPELINE}`);
  expect(await json(validateConfig, { config })).toMatchObject({ valid: false, problems: [{ file: config, line: 1 }] });
  expect(process.exitCode).toBe(1);
});

test('show gives the same as YAML and as JSON, without values of the environment', async () => {
  vi.stubEnv('OUT', 'hush');
  const config = fileWith(`exporters:\n  jsonl:\n    path: \${env:OUT}\n${PIPELINE}`);
  const shown = await json(showConfig, { config });
  expect(shown.exporters).toEqual({ jsonl: { path: '<env:OUT>', timeline: false } });
  expect(YAML.parse((await run(showConfig, { config })).stdout)).toEqual(shown);
});

test('a config in the current folder is hinted at and not loaded', async () => {
  const local = fileWith('plugins: [./missing.js]');
  vi.spyOn(process, 'cwd').mockReturnValue(path.dirname(local));
  const { stdout, stderr } = await run(validateConfig);
  expect(stdout).toContain(`${packageFile('sri.config.yaml')} is valid`);
  expect(stderr).toContain(`${local} is not in use`);
});

test('init writes a private copy that is then used, and never overwrites it', async () => {
  const { file, created } = await json(initConfig);
  expect(created).toBe(true);
  expect(fs.statSync(process.env.SRI_HOME).mode & 0o777).toBe(0o700);
  expect(await json(validateConfig)).toMatchObject({ valid: true, file });
  fs.writeFileSync(file, 'mine');
  expect(await json(initConfig)).toEqual({ file, created: false });
  expect(fs.readFileSync(file, 'utf8')).toBe('mine');
});

test('plugins and schema describe every built-in, even when the config has errors to mend', async () => {
  const config = fileWith('redactors: { patterns: { mach: [] } }');
  const plugins = await json(listPlugins, { config });
  expect(plugins).toHaveLength(BUILT_INS.length);
  expect(plugins.flatMap(({ options }) => options).filter(({ description }) => !description)).toEqual([]);
  expect((await run(listPlugins, { config })).stdout).toMatch(/replace .*string.*default "\[redacted\]"/);
  expect(Object.keys((await json(configSchema, { config })).$defs)).toHaveLength(BUILT_INS.length);
});
