// Decides which importer reads each input, before anything is written.
import fs from 'node:fs';
import { UserError, causeOf } from '../../core/util/errors.js';
import { excessOf } from '../../core/util/json-limits.js';
import { unique } from '../../core/util/lists.js';
import type { Adapter } from '../../core/plugin/adapter.js';
import type { StreamImporter } from '../../core/plugin/importer.js';
import { HEAD_BYTES } from '../../plugins/adapters/traces/containers/rows.js';
import { TRACES } from '../../plugins/adapters/traces/format.js';
import { profileImporter } from '../../plugins/adapters/traces/importer.js';
import { BASE, isProfilePath, loadProfile, profileNames } from '../../plugins/adapters/traces/profile/load.js';
import { filesBelow } from '../../core/files/walk.js';
import { type AgentImporter, agentImporters } from './agent-importers.js';
import { Input, STDIN } from './input.js';

export interface Plan {
  steps: [Input, StreamImporter][];
  refused: [file: string, reason: string][];
}

const SAMPLES = [HEAD_BYTES, 4 << 20, 64 << 20];
/**
 * A folder holds other files too. Only those that look like exports are worth a close look and a warning.
 * A `.meta.json` only describes the file beside it.
 */
const LIKE_AN_EXPORT = /(?<!\.meta)\.(jsonl?|ndjson|csv|tsv|parquet|pb|binpb)(\.\w+)?$/i;
/** Closing the store's file would drop this process's lock on it. */
const isStore = (file: string): boolean => /\.duckdb(\.wal)?$/.test(file);

export class Importers {
  readonly agents: AgentImporter[];
  readonly #hasProfiles: boolean;
  #profiles: StreamImporter[] | undefined;

  constructor(adapters: readonly Adapter[]) {
    this.agents = adapters.flatMap(agentImporters);
    this.#hasProfiles = adapters.some(({ formats }) => formats.includes(TRACES));
  }

  get profiles(): StreamImporter[] {
    this.#profiles ??= (this.#hasProfiles ? profileNames() : []).map((name) => profileImporter(loadProfile(name)));
    return this.#profiles;
  }

  named(reference: string): StreamImporter {
    const [name = '', pinned] = reference.toLowerCase().split(/@v?/);
    const own = this.agents.find((importer) => importer.name === name);
    // A later version of an agent's format reads the same records, so a command that pins an earlier one still works.
    if (own && (pinned === undefined || (/^[1-9]\d*$/.test(pinned) && Number(pinned) <= own.version))) return own;
    if (own) throw new UserError(`This release reads ${name} up to version ${own.version}.`, `Give --profile ${name}.`);
    if (!isProfilePath(reference) && (name === BASE || !profileNames().includes(name))) {
      const names = [...profileNames(), ...this.agents.map((importer) => importer.name)];
      throw new UserError(`There is no profile "${reference}".`, `The profiles are: ${names.join(', ')}.`);
    }
    if (this.#hasProfiles) return profileImporter(loadProfile(reference));
    throw new UserError(`The profile ${reference} needs the traces adapter.`, "Add `traces` to a pipeline's adapters.");
  }

  /** The names of those that plainly fit. The profiles are loaded only if no agent's format does. */
  async fitting(input: Input, sample: number): Promise<StreamImporter[]> {
    const among = async (importers: readonly StreamImporter[]): Promise<StreamImporter[]> => {
      const fitting: StreamImporter[] = [];
      for (const importer of importers) if ((await importer.fit(input, sample)) === 'own') fitting.push(importer);
      return fitting;
    };
    const agents = await among(this.agents);
    return agents.length > 0 ? agents : among(this.profiles);
  }
}

async function whyUnknown(input: Input, asked: StreamImporter | undefined): Promise<string> {
  const head = await input.head(HEAD_BYTES);
  if (input.readError) return input.readError;
  if (head.toString().trim() === '') return 'it is empty';
  if ((asked as AgentImporter | undefined)?.needsFile && !input.plainFile)
    return `${asked?.name} must be given as a file that is not compressed`;
  if (/^(fffe|feff)/.test(head.toString('hex', 0, 2))) return 'it is UTF-16 text: save it as UTF-8';
  if (/^[^{[\n,;\t]*[,;\t][^\n]*$/.test(head.toString('latin1', 0, HEAD_BYTES).trim()))
    return 'it has a header, and no rows';
  const hints = 'text must be in UTF-8, JSON Lines have one record on each line, and a table needs its header';
  return `${asked ? `it is not in the ${asked.name} format, and ` : ''}no profile knows its records (${hints})`;
}

/** The importer for an input, or why there is none. */
async function choose(
  input: Input,
  asked: StreamImporter | undefined,
  all: Importers,
  samples: readonly number[],
): Promise<StreamImporter | string> {
  for (const sample of samples) {
    if (asked && (await asked.fit(input, sample)) !== 'none') return asked;
    const fitting = await all.fitting(input, sample);
    const choices = fitting.map(({ name }) => `--profile ${name}`).join(' or ');
    if (choices && asked) return `it is not in the ${asked.name} format: try ${choices}`;
    if (choices) return fitting.length === 1 ? (fitting[0] as StreamImporter) : `several profiles fit: give ${choices}`;
    const head = await input.head(sample);
    const excess =
      /^\s*[{[]/.test(head.toString('utf8', 0, 1024)) && excessOf(head.toString('latin1').split('\n', 1)[0] ?? '');
    if (excess) return `it is ${excess}`;
    if (head.length < sample) return whyUnknown(input, asked);
  }
  return `${await whyUnknown(input, asked)}. Only its first ${(samples.at(-1) ?? 0) >> 20} MB were searched`;
}

export async function planImport(
  { paths, profile }: { paths: readonly string[]; profile?: string },
  all: Importers,
  stdin: AsyncIterable<Buffer> | undefined,
): Promise<Plan> {
  const asked = profile === undefined ? undefined : all.named(profile);
  const { steps, refused }: Plan = { steps: [], refused: [] };
  const seen = new Set<string>();
  const add = async (name: string, open: () => Promise<Input>, wanted: boolean): Promise<void> => {
    if (seen.has(name)) return;
    seen.add(name);
    try {
      const input = await open();
      const choice = await choose(input, asked, all, wanted ? SAMPLES : SAMPLES.slice(0, 1));
      input.rest();
      if (typeof choice !== 'string') steps.push([input, choice]);
      else if (wanted) refused.push([name, choice]);
    } catch (error) {
      if (wanted) refused.push([name, causeOf(error)]);
    }
  };
  for (const given of unique(paths)) {
    if (given === STDIN && stdin) await add('stdin', () => Input.ofStream(stdin), true);
    else if (!fs.existsSync(given)) refused.push([given, 'no such file or folder']);
    else if (fs.statSync(given).isFIFO()) refused.push([given, 'it is a pipe: give - and send it to standard input']);
    else {
      for (const found of filesBelow(
        given,
        (file) => !isStore(file),
        (file, reason) => refused.push([file, reason]),
      ))
        await add(found.file, () => Input.ofFile(found), found.file === given || LIKE_AN_EXPORT.test(found.file));
    }
  }
  if (steps.length > 0) return { steps, refused };
  const lines = refused.map(([file, reason]) => `Cannot import ${file}: ${reason}.`);
  throw new UserError(lines.join('\n') || `There is nothing to import in ${paths.join(', ')}.`);
}
