// Types into an agent's terminal UI through tmux, for what the agent does only there.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launch } from './process.mjs';

/**
 * Starts `command`, waits until its screen matches `ready`, enters each line and then `quit`.
 * A line is `[text, done]`, where `done` is given the screen and says when the agent has dealt with the line.
 */
export async function inTerminal(command, { cwd, env, ready, lines, quit }) {
  const tmux = (...args) => launch(['tmux', '-S', join(env.TMPDIR, 'tmux'), ...args], { cwd, env }).done;
  const screen = async () => (await tmux('capture-pane', '-p')).stdout;

  async function waitFor(done) {
    for (const deadline = Date.now() + 80_000; !(await done(await screen())); await sleep(250)) {
      if (Date.now() > deadline) throw new Error(`The terminal still shows:\n${await screen()}`);
    }
    // The agents ignore keys for a moment after they have drawn a screen.
    await sleep(3000);
  }

  await tmux('new-session', '-d', '-x', '140', '-y', '50', ...command);
  await waitFor((shown) => ready.test(shown));
  for (const [text, done] of [...lines, [quit, async () => (await tmux('has-session')).code !== 0]]) {
    await tmux('send-keys', '-l', text);
    await sleep(1500);
    await tmux('send-keys', 'Enter');
    await waitFor(done);
  }
  return { code: 0, stdout: '', stderr: '' };
}
