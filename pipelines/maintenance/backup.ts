// Runs `sri backup` and `sri restore`.
import fs from 'node:fs';
import path from 'node:path';
import { restoreBackup, writeBackup } from '../../core/store/maintenance/backup.js';
import type { Counts } from '../../core/store/maintenance/forget.js';
import type { Runtime } from '../runtime/runtime.js';
import { noteEngineChange } from '../reconstruct/pending-sessions.js';

type Parts = Pick<Runtime, 'clock' | 'store' | 'wiring' | 'scheduler' | 'scanner'>;

export interface BackupReport extends Counts {
  file: string;
  bytes: number;
}

/** `path` is absolute. In a folder, which a final separator also stands for, the file is named after the time. */
export async function backUp(runtime: Parts, request: { path: string; force?: boolean }): Promise<BackupReport> {
  const stamp = new Date(runtime.clock()).toISOString().replace(/[-:]|\.\d+/g, '');
  const isFolder =
    request.path.endsWith(path.sep) || (fs.existsSync(request.path) && fs.statSync(request.path).isDirectory());
  const file = isFolder ? path.join(request.path, `sri-${stamp}.duckdb`) : request.path;
  await runtime.scheduler.catchUp();
  const counts = await writeBackup(runtime.store, file, { replace: request.force === true, makeFolder: isFolder });
  return { file, bytes: fs.statSync(file).size, ...counts };
}

export interface RestoreReport extends Counts {
  file: string;
  /** Sessions of the backup that have been forgotten since, and were left out. */
  left_forgotten: number;
}

export function restore(runtime: Parts, { path: file }: { path: string }): Promise<RestoreReport> {
  const { store, wiring } = runtime;
  return runtime.scanner.runExclusive(async () => {
    const counts = await restoreBackup(store, file);
    await noteEngineChange(store, wiring.routes);
    return { file, ...counts };
  });
}
