import fs from 'node:fs';
import path from 'node:path';
import { restoreBackup, writeBackup } from '../../core/store/maintenance/backup.js';
import type { Counts } from '../../core/store/maintenance/forget.js';
import type { Runtime } from '../runtime.js';
import { noteEngineChange } from '../reconstruct/pending-sessions.js';

export interface BackupReport extends Counts {
  file: string;
  bytes: number;
}

/** `path` is absolute. In a folder, which a final separator also stands for, the file is named after the time. */
export async function backUp(runtime: Runtime, request: { path: string; force?: boolean }): Promise<BackupReport> {
  const stamp = new Date(runtime.clock()).toISOString().replace(/[-:]|\.\d+/g, '');
  const isFolder =
    request.path.endsWith(path.sep) || (fs.existsSync(request.path) && fs.statSync(request.path).isDirectory());
  const file = isFolder ? path.join(request.path, `sri-${stamp}.duckdb`) : request.path;
  await runtime.catchUp();
  const counts = await writeBackup(runtime.store, file, { replace: request.force === true, makeFolder: isFolder });
  return { file, bytes: fs.statSync(file).size, ...counts };
}

export interface RestoreReport extends Counts {
  file: string;
  /** Sessions of the backup that have been forgotten since, and were left out. */
  left_forgotten: number;
}

export function restore(runtime: Runtime, { path: file }: { path: string }): Promise<RestoreReport> {
  const { store, wiring } = runtime;
  return runtime.alone(async () => {
    const counts = await restoreBackup(store, file);
    await noteEngineChange({ store, routes: wiring.routes });
    return { file, ...counts };
  });
}
