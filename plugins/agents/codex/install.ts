// Plans the hooks and telemetry that `sri install` adds to Codex's settings.
import fs from 'node:fs';
import path from 'node:path';
import {
  type Host,
  type Installer,
  addHooks,
  hookCommand,
  inspectHooks,
  isInstalled,
  JsonSettings,
  managedHooks,
  removeHooks,
} from '../../../core/agents.js';
import { fields, list } from '../../../core/index.js';
import { codexFolder } from './folder.js';
import { CODEX_HOOK_EVENTS } from './hooks.js';
import { type CodexConfig, addTelemetry, inspectTelemetry, readConfig, removeTelemetry } from './install-config.js';

const FORMAT = 'codex-hooks';
const TRUST_STEP = 'Start `codex` in a terminal, review the hooks that it lists, and choose "Trust all and continue".';
const UNTRUSTED = 'Codex skips new or changed hooks until you trust them, and `codex exec` does not say so.';
const MOVED = "Codex trusts hooks by their place in the file, so it will ask again about yours that followed sri's.";

/** Codex records trust under `FILE:snake_event:GROUP:INDEX`, with a hash that only it can check. */
function hasUntrusted(hooks: JsonSettings, config: CodexConfig): boolean {
  const state = Object.entries(fields(fields(config.values.hooks).state));
  return managedHooks(hooks).some(({ event, group, index }) => {
    const key = `hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}:${group}:${index}`;
    const folder = (name: string): string => name.slice(0, -key.length);
    return !state.some(
      ([name, entry]) =>
        name.endsWith(key) && isSameFolder(folder(name), path.dirname(hooks.file)) && fields(entry).trusted_hash,
    );
  });
}

const isSameFolder = (a: string, b: string): boolean => fs.existsSync(a) && fs.realpathSync(a) === fs.realpathSync(b);

export function codexInstaller(host: Host): Installer {
  const readHooks = (): JsonSettings => new JsonSettings(path.join(codexFolder(host), 'hooks.json'));
  const config = (): CodexConfig => readConfig(path.join(codexFolder(host), 'config.toml'));
  return {
    detect: async () => isInstalled(host, codexFolder(host), 'codex'),
    async install({ sender, otlpUrl }) {
      const hooks = readHooks();
      addHooks(hooks, CODEX_HOOK_EVENTS, hookCommand(sender, FORMAT));
      const change = hooks.change(`hooks for ${CODEX_HOOK_EVENTS.length} events`);
      const telemetry = otlpUrl ? addTelemetry(config(), otlpUrl) : { changes: [], notes: [] };
      const trust =
        change.before !== change.after || hasUntrusted(hooks, config()) ? [`${UNTRUSTED} ${TRUST_STEP}`] : [];
      return { changes: [change, ...telemetry.changes], notes: [...trust, ...telemetry.notes] };
    },
    async uninstall() {
      const hooks = readHooks();
      const moves = managedHooks(hooks).some(
        ({ event, group }) => group < list(hooks.get(['hooks', event])).length - 1,
      );
      removeHooks(hooks);
      return { changes: [hooks.change("remove sri's hooks"), removeTelemetry(config())], notes: moves ? [MOVED] : [] };
    },
    async inspect({ sender, otlpUrl }) {
      const hooks = readHooks();
      const setup = inspectHooks(hooks, CODEX_HOOK_EVENTS, hookCommand(sender, FORMAT));
      if (hasUntrusted(hooks, config()))
        setup.problems.push({ problem: "sri's hooks are not trusted yet, so Codex skips them.", fix: TRUST_STEP });
      return [setup, inspectTelemetry(config(), otlpUrl)];
    },
  };
}
