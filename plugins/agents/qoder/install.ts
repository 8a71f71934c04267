// Plans the hooks that `sri install` adds to Qoder's settings.
import path from 'node:path';
import {
  type Host,
  type Installer,
  addHooks,
  hookCommand,
  inspectHooks,
  isInstalled,
  JsonSettings,
  removeHooks,
} from '../../../core/agents.js';
import { qoderFolder } from './folder.js';
import { QODER_HOOK_EVENTS, qoderHooks } from './hooks.js';

const FORMAT = qoderHooks.name;

export function qoderInstaller(host: Host): Installer {
  const folder = qoderFolder(host);
  const read = (): JsonSettings => new JsonSettings(path.join(folder, 'settings.json'));
  return {
    detect: async () => isInstalled(host, folder, 'qodercli'),
    async install({ sender }) {
      const settings = read();
      addHooks(settings, QODER_HOOK_EVENTS, hookCommand(sender, FORMAT));
      return {
        changes: [settings.change(`hooks for ${QODER_HOOK_EVENTS.length} events`)],
        notes: ["Support for Qoder is unverified: it follows Qoder's documented payloads, not a recording."],
      };
    },
    async uninstall() {
      const settings = read();
      removeHooks(settings);
      return { changes: [settings.change("remove sri's hooks")], notes: [] };
    },
    inspect: async ({ sender }) => [inspectHooks(read(), QODER_HOOK_EVENTS, hookCommand(sender, FORMAT))],
  };
}
