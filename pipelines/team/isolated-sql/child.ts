// Runs one task in a child process, and kills it at its deadline.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '../../../core/util/errors.js';
import type { CopyRequest } from '../../../core/store/team/snapshot.js';
import type { SqlOptions } from '../../../core/store/read/user-sql.js';
import { packageFile } from '../../../core/util/package-files.js';

export type Task = { copy: CopyRequest } | { file: string; sql: string; options: SqlOptions; megabytes: number };

export type Reply = { json: string } | { error: string; next_step?: string };

/** Resolves once the process is gone: to its answer as JSON, or to undefined if it gave none. The signal kills it. */
export async function inChild(task: Task, signal: AbortSignal): Promise<string | undefined> {
  signal.throwIfAborted();
  const child = fork(packageFile('dist/pipelines/team/isolated-sql/child-main.js'), {
    // The service's environment holds the exporters' credentials.
    env: {},
    execArgv: 'megabytes' in task ? [`--max-old-space-size=${Math.ceil(task.megabytes / 2)}`] : [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
  });
  let reply: Reply | undefined;
  const kill = (): void => void child.kill('SIGKILL');
  signal.addEventListener('abort', kill);
  child.once('message', (message: Reply) => {
    reply = message;
    kill();
  });
  child.send(task, () => undefined);
  await once(child, 'exit').finally(() => signal.removeEventListener('abort', kill));
  if (reply && 'error' in reply) throw new UserError(reply.error, reply.next_step);
  return reply?.json;
}
