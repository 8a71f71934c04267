// pi loads every script in its `extensions` folder, so installing is one file and no change to its settings.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Host, type Installer, MANAGED_HEADER, ManagedFile, rowSenderSource } from '../../../core/agents.js';
import { piFolder } from './folder.js';
import { piHooks } from './hooks.js';
import { observer } from './observer.js';

export const extensionSource = (sender: readonly string[]): string =>
  `${MANAGED_HEADER}
// It tells sri what pi does with skills. It only observes: it changes no message and writes no file.
export default (pi) => (${observer.toString()})(${rowSenderSource(sender, piHooks.name)}, pi);
`;

export function piInstaller(host: Host): Installer {
  const read = (): ManagedFile =>
    new ManagedFile(path.join(piFolder(host), 'extensions', 'sri.js'), 'an extension that only observes');
  return {
    // Other programs are called `pi` too, so one on the PATH proves nothing.
    detect: async () => existsSync(piFolder(host)),
    install: async ({ sender }) =>
      read().install(
        extensionSource(sender),
        'pi loads extensions when it starts: type /reload in any that is running.',
      ),
    uninstall: async () => read().uninstall(),
    inspect: async ({ sender }) => [read().inspect(extensionSource(sender))],
  };
}
