// Writes to the terminal: results to stdout, notes to stderr, with colour and wrapping.
import picocolors from 'picocolors';
import type { Logger } from '../../core/plugin/host.js';
import { jsonPieces } from './json-pieces.js';
import type { GlobalOptions } from './options.js';

function wantsColor({ NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false;
  return FORCE_COLOR ? !['0', 'false'].includes(FORCE_COLOR) : Boolean(process.stdout.isTTY) && TERM !== 'dumb';
}

export const color = picocolors.createColors(wantsColor(process.env));

/** Replaces control characters, with which an untrusted name or path could control the terminal. */
export const plain = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** The width is unlimited in a pipe, where cutting would lose data. */
export const terminalWidth = (): number => (process.stdout.isTTY && process.stdout.columns) || Infinity;

/** A command may keep running to serve the web app only if a user is there to press Ctrl-C. */
export const isInteractive = ({ json }: GlobalOptions): boolean =>
  !json && !process.env.CI && Boolean(process.stdin.isTTY && process.stdout.isTTY);

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`);

export function printJson(value: unknown): void {
  if (process.stdout.isTTY) return print(JSON.stringify(value, null, 2) ?? 'null');
  // Text that waits for a slow reader would be copied again, all at once.
  for (const piece of jsonPieces(value)) process.stdout.write(Buffer.from(piece));
  print();
}

/** Prints a command's result: as JSON with --json, and otherwise as the text that `render` returns. */
export const printResult = <Value>({ json }: GlobalOptions, value: Value, render: (value: Value) => string): void =>
  json ? printJson(value) : print(render(value));

/** Prints progress, warnings and advice to stderr, apart from a command's result. */
export const note = (message: string): void =>
  void process.stderr.write(`${message.split('\n').map(plain).join('\n')}\n`);

export const terminalLog: Logger & { hasWarned: boolean } = {
  hasWarned: false,
  info: note,
  warn(message) {
    terminalLog.hasWarned = true;
    note(`warning: ${message}`);
  },
};

/** Breaks text between words to fit the terminal. */
export function wrap(text: string, indent = ''): string {
  const width = terminalWidth() - indent.length;
  const lines = Number.isFinite(width)
    ? plain(text).match(new RegExp(`\\S.{0,${Math.max(width, 20) - 1}}(?=\\s|$)|\\S+`, 'g'))
    : [plain(text)];
  return (lines ?? []).map((line) => indent + line).join('\n');
}
