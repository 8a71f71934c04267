// Copilot CLI loads every file in its `hooks` folder, so installing is one file and no change to its settings.
import path from 'node:path';
import {
  type Host,
  type Installer,
  hookCommand,
  isInstalled,
  isManagedCommand,
  JSONC_SYNTAX,
  ManagedFile,
  settingsReader,
} from '../../../core/agents.js';
import { embedded, fields, list } from '../../../core/index.js';
import { copilotFolder } from './folder.js';
import { COPILOT_HOOK_EVENTS, copilotHooks } from './hooks.js';

const ENDPOINT = 'OTEL_EXPORTER_OTLP_ENDPOINT';

function hooksFile(sender: readonly string[]): string {
  const shell = process.platform === 'win32' ? 'powershell' : 'bash';
  const hook = { type: 'command', [shell]: hookCommand(sender, copilotHooks.name) };
  const hooks = Object.fromEntries(COPILOT_HOOK_EVENTS.map((event) => [event, [hook]]));
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

/** JSON has no comments, so the file is sri's if all its hooks are. */
function holdsOnlyManagedHooks(content: string): boolean {
  const hooks = Object.values(fields(embedded(content.trim()).hooks))
    .flatMap(list)
    .map(fields);
  return hooks.length > 0 && hooks.every(({ bash, powershell }) => isManagedCommand(bash ?? powershell));
}

export function copilotInstaller(host: Host): Installer {
  const home = copilotFolder(host);
  const summary = `hooks for ${COPILOT_HOOK_EVENTS.length} events`;
  const read = (): ManagedFile => new ManagedFile(path.join(home, 'hooks', 'sri.json'), summary, holdsOnlyManagedHooks);
  return {
    detect: async () => isInstalled(host, home, 'copilot'),
    async install({ sender, otlpUrl }) {
      const plan = read().install(
        hooksFile(sender),
        'Hooks are loaded at the start: restart any Copilot that is running.',
      );
      if (otlpUrl) plan.notes.push(`Only a variable turns its telemetry on. Start it with ${ENDPOINT}=${otlpUrl}.`);
      return plan;
    },
    uninstall: async () => read().uninstall(),
    async inspect({ sender, otlpUrl }) {
      const hooks = read().inspect(hooksFile(sender));
      const settings = path.join(home, 'settings.json');
      if (hooks.configured && settingsReader()(settings, JSONC_SYNTAX).disableAllHooks === true)
        hooks.problems.push({
          problem: `${settings} switches all hooks off.`,
          fix: 'Remove "disableAllHooks" from it.',
        });
      const endpoint = host.env[ENDPOINT]?.replace('//localhost:', '//127.0.0.1:').replace(/\/$/, '');
      return [hooks, { channel: 'otel', configured: endpoint === otlpUrl, problems: [] }];
    },
  };
}
