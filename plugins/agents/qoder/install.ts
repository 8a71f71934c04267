import path from 'node:path';
import { isInstalled } from '../../../core/install/detect.js';
import { hookCommand } from '../../../core/install/hook-command.js';
import { addHooks, inspectHooks, removeHooks } from '../../../core/install/hook-entries.js';
import { JsonSettings } from '../../../core/install/json-settings.js';
import type { Host } from '../../../core/plugin/host.js';
import type { Installer } from '../../../core/plugin/installer.js';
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
