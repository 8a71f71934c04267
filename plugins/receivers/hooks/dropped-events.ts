// Counts of payloads that were dropped. They are kept in files, since the spooler cannot open the store.
import fs from 'node:fs';
import path from 'node:path';
import { fields, integer, text } from '../../../core/util/json.js';

export const LOSS_CAUSES = ['queue_full', 'bad_config', 'corrupt', 'no_adapter'] as const;
export type LossCause = (typeof LOSS_CAUSES)[number];

export interface Loss {
  count: number;
  last_at: string | null;
}

export const lossFolder = (state: string): string => path.join(state, 'dropped');

const fileOf = (state: string, cause: LossCause): string => path.join(lossFolder(state), `${cause}.json`);

export function lossOf(state: string, cause: LossCause): Loss {
  try {
    const saved = fields(JSON.parse(fs.readFileSync(fileOf(state, cause), 'utf8')));
    return { count: integer(saved.count) ?? 0, last_at: text(saved.last_at) ?? null };
  } catch {
    return { count: 0, last_at: null };
  }
}

export function countLoss(state: string, cause: LossCause, count: number): void {
  if (count === 0) return;
  const loss: Loss = { count: lossOf(state, cause).count + count, last_at: new Date().toISOString() };
  const fresh = `${fileOf(state, cause)}.${process.pid}`;
  fs.mkdirSync(lossFolder(state), { recursive: true, mode: 0o700 });
  fs.writeFileSync(fresh, JSON.stringify(loss), { mode: 0o600 });
  fs.renameSync(fresh, fileOf(state, cause));
}
