import picocolors from 'picocolors';
import type { Logger } from '../../core/plugin/host.js';

function wantsColor({ NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}

export const color = picocolors.createColors(wantsColor(process.env));

/** Names and paths come from outside. With control characters left in, they could drive the terminal. */
export const plain = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** Unbounded in a pipe, where cutting would lose data. */
export const terminalWidth = (): number => (process.stdout.isTTY && process.stdout.columns) || Infinity;

/** Only with someone there to press Ctrl-C may a command stay on to serve a page. */
export const hasPerson = ({ json }: { json?: boolean }): boolean =>
  !json && !process.env.CI && Boolean(process.stdin.isTTY && process.stdout.isTTY);

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0));

/** For progress, warnings and hints, which never mix with a command's result. */
export const note = (message: string): void =>
  void process.stderr.write(`${message.split('\n').map(plain).join('\n')}\n`);

export const terminalLog: Logger = { info: note, warn: (message) => note(`warning: ${message}`) };

/** Breaks text between words to fit the terminal. */
export function wrap(text: string, indent = ''): string {
  const width = terminalWidth() - indent.length;
  const lines = Number.isFinite(width)
    ? plain(text).match(new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?=\\s|$)|\\S+`, 'g'))
    : [plain(text)];
  return (lines ?? []).map((line) => indent + line).join('\n');
}
