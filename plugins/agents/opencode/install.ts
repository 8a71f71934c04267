// OpenCode loads every script in its global `plugins` folder, so installing is one file and no change to its config.
import path from 'node:path';
import {
  type Host,
  type Installer,
  isInstalled,
  MANAGED_HEADER,
  ManagedFile,
  rowSenderSource,
} from '../../../core/agents.js';
import { configFolder } from './folders.js';
import { opencodeHooks } from './hooks.js';
import { observer } from './observer.js';

/** OpenCode calls every export as a plugin, so there is only one. */
export const pluginSource = (sender: readonly string[]): string =>
  `${MANAGED_HEADER}
// It tells sri what OpenCode does with skills. It only observes: it changes no argument and writes no file.
export const SkillRuntimeObserver = observer(${rowSenderSource(sender, opencodeHooks.name)});

${observer.toString()}
`;

export function opencodeInstaller(host: Host): Installer {
  const read = (): ManagedFile =>
    new ManagedFile(path.join(configFolder(host), 'plugins', 'sri.js'), 'a plugin that only observes');
  return {
    detect: async () => isInstalled(host, configFolder(host), 'opencode'),
    install: async ({ sender }) =>
      read().install(pluginSource(sender), 'OpenCode loads plugins when it starts: restart any that is running.'),
    uninstall: async () => read().uninstall(),
    async inspect({ sender }) {
      const setup = read().inspect(pluginSource(sender));
      if (setup.configured && /^(1|true)$/i.test(host.env.OPENCODE_PURE ?? ''))
        setup.problems.push({ problem: 'OPENCODE_PURE is set, so OpenCode loads no plugin.', fix: 'Unset it.' });
      return [setup];
    },
  };
}
