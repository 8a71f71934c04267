// The child process: it does one task, answers, and is killed.
import fs from 'node:fs';
import os from 'node:os';
import { UserError, causeOf } from '../../../core/util/errors.js';
import { copyFiles } from '../../../core/store/team/snapshot.js';
import type { Reply, Task } from './child.js';

const WATCH_MS = 10;
const MAX_RESULT_BYTES = 32 * 2 ** 20;

/** An orderly exit would wait for the query. */
const die = (): void => void process.kill(process.pid, 'SIGKILL');

function yieldToTheService(): void {
  os.setPriority(Math.max(os.getPriority(), os.constants.priority.PRIORITY_BELOW_NORMAL));
  // If the machine runs out of memory first, Linux then ends this process.
  fs.writeFile('/proc/self/oom_score_adj', '1000', { flag: 'r+' }, () => undefined);
}

async function perform(task: Task): Promise<string> {
  if ('copy' in task) return JSON.stringify(copyFiles(task.copy) ?? null);
  const { file, sql, options, megabytes } = task;
  yieldToTheService();
  // DuckDB's own limit does not cover all that it allocates.
  setInterval(() => process.memoryUsage.rss() > megabytes * 2 ** 20 && die(), WATCH_MS);
  const [{ openCopy }, { runUserSql }] = await Promise.all([
    import('../../../core/store/store.js'),
    import('../../../core/store/read/user-sql.js'),
  ]);
  const json = JSON.stringify(await runUserSql(await openCopy(file, megabytes / 2), sql, options));
  if (Buffer.byteLength(json) <= MAX_RESULT_BYTES) return json;
  throw new UserError(`The result is over ${MAX_RESULT_BYTES / 2 ** 20} MiB.`, 'Select fewer rows or columns.');
}

const failure = (error: unknown): Reply => ({
  error: causeOf(error),
  next_step: error instanceof UserError ? error.nextStep : undefined,
});

process.on('disconnect', die).once('message', (task: Task) => {
  void perform(task)
    .then((json): Reply => ({ json }), failure)
    .then((reply) => process.send?.(reply));
});
