// Plans the hooks and telemetry that `sri install` adds to Claude Code's settings.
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
import { claudeFolder } from './folder.js';
import { CLAUDE_HOOK_EVENTS } from './hooks.js';
import { addTelemetry, inspectTelemetry, removeTelemetry } from './install-telemetry.js';

const FORMAT = 'claude-code-hooks';

export function claudeInstaller(host: Host): Installer {
  const read = (): JsonSettings => new JsonSettings(path.join(claudeFolder(host), 'settings.json'));
  return {
    detect: async () => isInstalled(host, claudeFolder(host), 'claude'),
    async install({ sender, otlpUrl }) {
      const settings = read();
      addHooks(settings, CLAUDE_HOOK_EVENTS, hookCommand(sender, FORMAT));
      const conflict = otlpUrl && addTelemetry(settings, host, otlpUrl);
      const telemetry = otlpUrl && !conflict ? `, and telemetry to ${otlpUrl}` : '';
      return {
        changes: [settings.change(`hooks for ${CLAUDE_HOOK_EVENTS.length} events${telemetry}`)],
        notes: conflict ? [conflict] : [],
      };
    },
    async uninstall() {
      const settings = read();
      removeHooks(settings);
      removeTelemetry(settings);
      return { changes: [settings.change("remove sri's entries")], notes: [] };
    },
    async inspect({ sender, otlpUrl }) {
      const settings = read();
      return [
        inspectHooks(settings, CLAUDE_HOOK_EVENTS, hookCommand(sender, FORMAT)),
        inspectTelemetry(settings, host, otlpUrl),
      ];
    },
  };
}
