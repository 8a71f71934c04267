// `sri agents`: prints what each agent's channels can show.
import { type CapabilityRow as Row, capabilityMatrix } from '../../../../core/analysis/capabilities.js';
import { unique } from '../../../../core/util/lists.js';
import { CHANNEL_LABELS } from '../../../../core/model/run-detail.js';
import { STAGES, type Stage, stageTitle } from '../../../../core/model/vocabulary.js';
import { loadAdapters } from '../../agents.js';
import type { GlobalOptions } from '../../options.js';
import { type Column, table } from '../../table.js';
import { color, plain, print, printJson, wrap } from '../../terminal.js';

const ability = (title: string, has: (row: Row) => boolean): Column<Row> => ({
  title,
  text: (row) => (has(row) ? '●' : '–'),
  paint: (text, row) => (has(row) ? text : color.dim(text)),
  whole: true,
});

const short = (stage: Stage): string => stageTitle(stage).slice(0, 3);

const COLUMNS: Column<Row>[] = [
  { title: 'agent', text: (row) => row.title },
  { title: 'format', text: (row) => row.format + (row.unverified ? ' *' : ''), whole: true },
  { title: 'channel', text: (row) => CHANNEL_LABELS[row.channel], paint: color.dim },
  ...STAGES.map((stage) => ability(short(stage), (row) => row.stages.includes(stage))),
  ability('Exit', (row) => row.exit_codes),
  ability('End', (row) => row.turn_ends),
];

const LEGEND = `● the channel can show this, – it cannot. The stages are ${STAGES.map(stageTitle).join(', ')}. Exit: exit codes. End: the end of a turn.`;

export async function listAgents(options: GlobalOptions): Promise<void> {
  const rows = capabilityMatrix(await loadAdapters(options));
  if (options.json) return printJson(rows);
  if (rows.length === 0) return print('The config has no working adapter. `sri plugins` lists the available adapters.');
  print(table(rows, COLUMNS), '', color.dim(wrap(LEGEND)));
  if (rows.some((row) => row.unverified))
    print(color.dim(wrap("* unverified: written from the vendor's documents, not from a recording.")));
  const blind = rows.filter((row) => row.blind_spots.length > 0);
  if (blind.length > 0) print('', color.bold('Blind spots'));
  for (const row of blind)
    print(`  ${color.cyan(plain(row.format))}`, ...unique(row.blind_spots).map((spot) => wrap(spot, '    ')));
}
