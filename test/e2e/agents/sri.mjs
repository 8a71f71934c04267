// Runs the built sri from a script under runIsolated.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from './process.mjs';

const SRI = [process.execPath, resolve(import.meta.dirname, '../../../dist/ui/cli/main.js')];

/** Gives a function that runs a command in `cwd`, and resolves to its JSON. */
export const sriIn =
  (cwd) =>
  async (...args) => {
    const { code, stdout, stderr } = await launch([...SRI, ...args, '--json'], { cwd, env: process.env }).done;
    if (code !== 0) throw new Error(`sri ${args[0]} exited ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };

/** The last answer of `ask`, whether or not it became `ready` in time. */
export async function until(ask, ready) {
  for (const deadline = Date.now() + 20_000; ; await sleep(200)) {
    const answer = await ask();
    if (ready(answer) || Date.now() > deadline) return answer;
  }
}

/** The text of the hook queue, once it holds a whole turn. Hooks are queued in the background, and a scan empties the queue. */
export function queuedTurn(...names) {
  const file = join(process.env.HOME, '.skill-runtime/queue/events.jsonl');
  return until(
    () => (existsSync(file) ? readFileSync(file, 'utf8') : ''),
    (text) => [...names, 'turn.ended'].every((part) => text.includes(part)),
  );
}

/** `stop` resolves to the service's log. */
export async function startService(cwd) {
  const { child, done } = launch([...SRI, 'serve', '--port', '0'], { cwd, env: process.env });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  await until(
    () => log,
    () => log.includes('is listening on'),
  );
  return {
    async stop() {
      child.kill('SIGTERM');
      return (await done).stderr;
    },
  };
}
