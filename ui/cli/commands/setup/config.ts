// `sri config`: validates, prints and creates the config.
import fs from 'node:fs';
import path from 'node:path';
import YAML from 'yaml';
import { causeOf, codeOf, UserError } from '../../../../core/util/errors.js';
import { currentHost } from '../../../../core/plugin/host.js';
import { type Config, unusedComponents } from '../../../../pipelines/config/config.js';
import { editorSchema } from '../../../../pipelines/config/editor-schema.js';
import { effectiveConfig } from '../../../../pipelines/config/effective.js';
import { pipelineGraph } from '../../../../pipelines/config/graph.js';
import { availablePlugins, loadConfig } from '../../../../pipelines/config/load.js';
import {
  defaultConfig,
  locateConfig,
  overlookedConfigs,
  ownConfig,
  presetFile,
} from '../../../../pipelines/config/locate.js';
import { ConfigError } from '../../../../pipelines/config/problems.js';
import type { GlobalOptions } from '../../options.js';
import { color, note, plain, print, printJson, printResult, terminalLog } from '../../terminal.js';

const warningsOf = (config: Config): string[] =>
  unusedComponents(config).map(({ id, plugin }) => `the ${plugin.kind} ${id} has no effect, as no pipeline lists it`);

async function load(options: GlobalOptions): Promise<Config> {
  const host = currentHost();
  const file = locateConfig({ file: options.config, host });
  for (const other of options.config ? [] : overlookedConfigs(file, host, process.cwd())) {
    note(`${other} is not in use. If you trust it, name it with --config or SRI_CONFIG.`);
  }
  const config = await loadConfig({ file, host });
  for (const warning of warningsOf(config)) terminalLog.warn(warning);
  return config;
}

export async function validateConfig(options: GlobalOptions): Promise<void> {
  try {
    const config = await load(options);
    const names = config.pipelines.map(({ name }) => name).join(', ');
    if (options.json) printJson({ valid: true, file: config.file, problems: [], warnings: warningsOf(config) });
    else print(`${color.green('✓')} ${plain(`${config.file} is valid. Pipelines: ${names}`)}`);
  } catch (error) {
    if (!options.json || !(error instanceof ConfigError)) throw error;
    printJson({ valid: false, file: error.problems[0]?.file, problems: error.problems, warnings: [] });
    process.exitCode = 1;
  }
}

export async function showConfig(options: GlobalOptions): Promise<void> {
  const config = await load(options);
  note(`# ${config.file}`);
  if (options.json) return printJson(effectiveConfig(config));
  print(YAML.stringify(effectiveConfig(config), { singleQuote: true, lineWidth: 0 }).trimEnd());
}

export async function graphConfig(options: GlobalOptions): Promise<void> {
  const graph = pipelineGraph(await load(options));
  printResult(options, graph, () => graph.mermaid);
}

export async function configSchema(options: GlobalOptions): Promise<void> {
  const plugins = await availablePlugins({ file: options.config, host: currentHost() });
  print(JSON.stringify(editorSchema(plugins), null, 2));
}

/** Returns false if the file exists already. */
function create(file: string, content: string): boolean {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, content, { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST' && fs.existsSync(file)) return false;
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`, 'Set SRI_HOME to a folder that you can write to.');
  }
}

export function initConfig(options: GlobalOptions & { preset?: string }): void {
  const host = currentHost();
  const file = ownConfig(host);
  const created = create(file, defaultConfig(options.preset === undefined ? undefined : presetFile(options.preset)));
  const used = locateConfig({ file: options.config, host });
  if (used !== file) terminalLog.warn(`${used} is used instead while --config or SRI_CONFIG names it`);
  if (options.json) printJson({ file, created });
  else if (created) print(plain(`Wrote ${file}. Edit it, then run \`sri config validate\`.`));
  else print(plain(`${file} exists already, and was left as it is.`));
}
