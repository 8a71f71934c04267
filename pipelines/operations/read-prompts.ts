// Reads prompts again from the agents' session files. They stay in memory, for one answer.
import fs from 'node:fs';
import type { Prompts } from '../../core/analysis/why/missed/find.js';
import type { SessionFolder } from '../../core/plugin/agent.js';
import { fileOf } from '../../core/plugin/receiver.js';
import { promptHasher } from '../../core/privacy/prompt-hash.js';
import type { Reader } from '../../core/store/db/connection.js';
import { type PromptPlace, promptPlaces } from '../../core/store/read/prompt-places.js';
import { groupBy, plural } from '../../core/util/lists.js';
import { isWithin, resolvePath } from '../../core/util/paths.js';
import { redactSecrets } from '../../plugins/redactors/secrets/index.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Route } from '../runtime/wiring.js';
import { type Capture, capturingIntake, readLines } from './reread.js';

const MAX_BYTES = 1e9;
/** A request says what it wants at its start. The rest is mostly pasted logs and plans. */
const PROMPT_LENGTH = 2000;

const CAUSES = {
  no_file: 'there is no session file on this machine',
  gone: 'the session file is gone, unreadable or changed',
  too_much: `only the latest ${MAX_BYTES / 1e9} GB of session files are read`,
};

export interface PromptRequest {
  route: Route;
  hashes: readonly string[];
  signal?: AbortSignal;
}

/** Only a prompt whose keyed hash is wanted is kept, so nothing comes from a session that was excluded or forgotten. */
export async function readPrompts(
  { paths, openIntake }: Pick<Runtime, 'paths' | 'openIntake'>,
  db: Reader,
  { route, hashes, signal }: PromptRequest,
): Promise<Prompts> {
  const { redaction, adapter } = route;
  const texts = new Map<string, string>();
  if (!adapter.agent || hashes.length === 0) return { texts, problems: [] };
  const causes = new Map<string, keyof typeof CAUSES>(hashes.map((hash) => [hash, 'no_file']));
  const hashPrompt = promptHasher(paths.state);
  const capture: Capture = (prompt) => {
    const hash = hashPrompt(prompt);
    // Text is cut only after it is redacted.
    if (causes.delete(hash)) texts.set(hash, redactSecrets(redaction.once(prompt)).slice(0, PROMPT_LENGTH));
    return hash;
  };
  const unread = (places: readonly PromptPlace[]): PromptPlace[] => places.filter(({ hash }) => causes.has(hash));
  const read = async (file: string, folder: SessionFolder, places: readonly PromptPlace[]): Promise<void> => {
    if (folder.read) {
      const wanted = new Set([file, ...places.map(({ uri }) => uri)]);
      return folder.read(file, capturingIntake(openIntake([route]), wanted, capture), { signal });
    }
    // Most formats need no more than their first line to read a prompt, and parsing the rest takes many times longer.
    await readLines(file, folder.format, capture, new Set([0, ...places.map(({ locator }) => locator)]));
    if (unread(places).length > 0) await readLines(file, folder.format, capture);
  };

  const folders = await adapter.agent.sessionFolders();
  const places = (await promptPlaces(db, adapter.agent.name, hashes)).filter(
    ({ project }) => project === null || !redaction.excludes(project),
  );
  let bytes = 0;
  for (const [file, inFile] of groupBy(places, ({ uri }) => fileOf(uri))) {
    signal?.throwIfAborted();
    const due = unread(inFile);
    const folder = folders.find(
      (each) =>
        each.format.name === due[0]?.adapter &&
        isWithin(resolvePath(file), resolvePath(each.path)) &&
        each.includes(file),
    );
    if (!folder || redaction.excludes(file)) continue;
    for (const { hash } of due) causes.set(hash, bytes < MAX_BYTES ? 'gone' : 'too_much');
    if (bytes >= MAX_BYTES) continue;
    try {
      const stat = fs.statSync(file);
      bytes += stat.size;
      if (stat.isFile()) await read(file, folder, due);
    } catch {
      // Its prompts are reported as gone. The error is not passed on, since an adapter's message may quote the file.
    }
  }
  const problems = [...groupBy(causes.values(), (cause) => cause)].map(
    ([cause, { length }]) => `${plural(length, 'request')} could not be read, as ${CAUSES[cause]}.`,
  );
  return { texts, problems };
}
