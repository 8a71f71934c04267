// Builds and recognises the shell command that installers put in an agent's hook settings.
import { MANAGED_MARKER } from '../plugin/installer.js';

export const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** The line that an agent gives to a shell. An agent may trust it by its hash, so it must not change between releases. */
export function hookCommand(sender: readonly string[], format: string, platform = process.platform): string {
  // The one form that cmd, PowerShell and Git Bash all read alike.
  if (platform === 'win32')
    return [sender[0], ...sender.slice(1).map((word) => `"${word.replaceAll('\\', '/')}"`), format].join(' ');
  // If the sender is gone, `cat` takes the payload, so that the agent meets no broken pipe and no exit code.
  return `${sender.map(shellQuote).join(' ')} ${format} >/dev/null 2>&1 || cat >/dev/null`;
}

const MANAGED = new RegExp(`/bin/${MANAGED_MARKER}(?:'|\\.mjs") [\\w-]+(?: >/dev/null 2>&1 \\|\\| cat >/dev/null)?$`);

/** True for the command of any installation of sri, and not for a user's own that only mentions it. */
export const isManagedCommand = (command: unknown): boolean => typeof command === 'string' && MANAGED.test(command);
