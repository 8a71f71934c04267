// Asks the user before a command changes or deletes something.
import { createInterface } from 'node:readline/promises';
import { UserError } from '../../core/util/errors.js';

/** Throws unless the user agrees or gave --yes. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY)
    throw new UserError('Nothing was changed, as there is no terminal to ask on.', 'Run it again with --yes.');
  if (!(await agrees(question))) throw new UserError('Nothing was changed.');
}

/** Asks on the terminal. Anything but a yes is a no. */
export async function agrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('close', () => resolve(''));
    terminal.question(`${question} [y/N] `).then(resolve, () => resolve(''));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
