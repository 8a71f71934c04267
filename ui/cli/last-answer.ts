// Keeps the answer of bare `sri`, so that a repeat with nothing changed needs neither the store nor the plugins.
// The file lies in the store's scratch folder, so whatever opens the store, and so might change it, deletes the file first.
import fs from 'node:fs';
import path from 'node:path';
import { surveyOf } from '../../core/files/survey.js';
import { stableId } from '../../core/model/ids.js';
import { type Host, stateFolder } from '../../core/plugin/host.js';
import { storeFile } from '../../core/store/db/file-path.js';
import { scratchFolder } from '../../core/store/maintenance/compact.js';
import { packageFile } from '../../core/util/package-files.js';
import type { ScanInputs } from '../../pipelines/ingest/scan-inputs.js';

/** Agents' settings and git checkouts are not among a scan's listed inputs, so an answer does not hold for ever. */
const LIFETIME_MS = 20 * 60_000;

/** How sri was started. */
export interface Invocation {
  host: Host;
  cwd: string;
  /** The value of `--config`. */
  config: string | undefined;
}

interface Kept {
  answer: unknown;
  inputs: ScanInputs;
  digest: string;
  kept_at: number;
}

const keptFile = (host: Host): string => path.join(scratchFolder(storeFile(stateFolder(host))), 'last-answer.json');

function stateOf(
  { paths, variables }: ScanInputs,
  { host, cwd, config }: Invocation,
): [digest: string, changedAt: number] {
  const { checksum, changedAt } = surveyOf([packageFile('dist/ui/cli/main.js'), ...paths]);
  const store = fs.statSync(storeFile(stateFolder(host))).ino;
  const values = variables.map((name) => host.env[name]);
  return [stableId(JSON.stringify([checksum, store, host.home, cwd, config, values])), changedAt];
}

/** Call it while the store is still open. `scannedFrom` is a time before the scan began. */
export function keepAnswer(answer: unknown, inputs: ScanInputs, invocation: Invocation, scannedFrom: number): void {
  const [digest, changedAt] = stateOf(inputs, invocation);
  // The scan may have missed what changed while it ran.
  if (changedAt >= scannedFrom) return;
  const kept: Kept = { answer, inputs, digest, kept_at: Date.now() };
  const file = keptFile(invocation.host);
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, JSON.stringify(kept), { mode: 0o600 });
}

/** Undefined unless a scan would give the same answer again. */
export function lastAnswer(invocation: Invocation): unknown {
  try {
    const { answer, inputs, digest, kept_at } = JSON.parse(fs.readFileSync(keptFile(invocation.host), 'utf8')) as Kept;
    return Math.abs(Date.now() - kept_at) < LIFETIME_MS && stateOf(inputs, invocation)[0] === digest
      ? answer
      : undefined;
  } catch {
    // A file that is missing or half written only means a scan.
    return undefined;
  }
}
