// `sri plugins`: lists the plugins and their options.
import { currentHost } from '../../../../core/plugin/host.js';
import { KINDS } from '../../../../pipelines/config/config.js';
import { availablePlugins } from '../../../../pipelines/config/load.js';
import { type OptionSummary, shapeOf, summariseOptions } from '../../../../pipelines/config/option-schema.js';
import { BUILT_INS } from '../../../../plugins/builtins.js';
import type { GlobalOptions } from '../../options.js';
import { type Column, table } from '../../table.js';
import { color, plain, print, printJson } from '../../terminal.js';

function need(option: OptionSummary): string {
  if (option.required) return 'required';
  return option.default === null ? 'optional' : `default ${JSON.stringify(option.default)}`;
}

const COLUMNS: Column<OptionSummary>[] = [
  { title: 'option', text: (option) => option.name, whole: true },
  { title: 'type', text: (option) => option.type + (option.secret ? ', secret' : ''), paint: color.dim },
  { title: 'default', text: need, paint: color.dim },
  { title: 'description', text: (option) => option.description },
];

export async function listPlugins(options: GlobalOptions): Promise<void> {
  const available = await availablePlugins({ file: options.config, host: currentHost() });
  const plugins = KINDS.flatMap((kind) => available.filter((plugin) => plugin.kind === kind)).map((plugin) => ({
    kind: plugin.kind,
    type: plugin.type,
    description: plugin.description,
    built_in: BUILT_INS.includes(plugin),
    options: summariseOptions(shapeOf(plugin)),
  }));
  if (options.json) return printJson(plugins);
  for (const [at, plugin] of plugins.entries()) {
    if (plugin.kind !== plugins[at - 1]?.kind) print(...(at > 0 ? [''] : []), color.bold(`${plugin.kind}s`));
    const origin = plugin.built_in ? '' : color.dim(' (third-party)');
    print(`  ${color.cyan(plugin.type)}${origin}  ${plain(plugin.description)}`);
    if (plugin.options.length > 0) print(table(plugin.options, COLUMNS, { header: false, indent: '      ' }));
  }
}
