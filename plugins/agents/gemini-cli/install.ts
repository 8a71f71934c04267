// Plans the hooks and telemetry that `sri install` adds to Gemini CLI's settings.
import path from 'node:path';
import {
  type ChannelSetup,
  type Host,
  type Installer,
  addHooks,
  hookCommand,
  inspectHooks,
  isInstalled,
  JsonSettings,
  MANAGED_MARKER,
  removeHooks,
  telemetrySetup,
  texts,
} from '../../../core/agents.js';
import { type Fields, fields, text } from '../../../core/index.js';
import { geminiFolder } from './folder.js';
import { GEMINI_HOOK_EVENTS, geminiHooks } from './hooks.js';

/** A URL's fragment is never sent, so it can mark the endpoint as sri's. */
const MARK = `/#${MANAGED_MARKER}`;

const TELEMETRY_NOTE = 'With telemetry on, it prints connection errors while the service is down. Its hooks never do.';

/** Gemini CLI logs prompts unless it is told not to. */
const telemetryFor = (url: string): Fields => ({
  enabled: true,
  target: 'local',
  otlpEndpoint: url + MARK,
  otlpProtocol: 'http',
  logPrompts: false,
});

const endpointIn = (settings: JsonSettings): string | undefined => text(settings.get(['telemetry', 'otlpEndpoint']));
const isManaged = (settings: JsonSettings): boolean => endpointIn(settings)?.endsWith(MARK) ?? false;

/** Returns the reason if telemetry has to be left alone. */
function addTelemetry(settings: JsonSettings, host: Host, url: string): string | undefined {
  const variable = Object.keys(host.env).find((name) => /^GEMINI_TELEMETRY_|^OTEL_EXPORTER_OTLP_ENDPOINT$/.test(name));
  const isTaken = !isManaged(settings) && Object.keys(fields(settings.get(['telemetry']))).length > 0;
  if (variable !== undefined || isTaken) {
    const cause = isTaken ? `${settings.file} sets it` : `your environment sets ${variable}`;
    return `Telemetry was left alone, as ${cause}. To use both, have your collector forward logs to ${url}.`;
  }
  const wanted = isManaged(settings) ? { otlpEndpoint: url + MARK } : telemetryFor(url);
  for (const [key, value] of Object.entries(wanted)) settings.set(['telemetry', key], value);
  return undefined;
}

/** What the user has changed since stays. */
function removeTelemetry(settings: JsonSettings): void {
  if (!isManaged(settings)) return;
  const added = telemetryFor((endpointIn(settings) as string).slice(0, -MARK.length));
  for (const [key, value] of Object.entries(added).toReversed())
    if (settings.get(['telemetry', key]) === value) settings.remove(['telemetry', key]);
  settings.removeIfEmpty(['telemetry']);
}

function inspectGeminiHooks(settings: JsonSettings, command: string): ChannelSetup {
  const setup = inspectHooks(settings, GEMINI_HOOK_EVENTS, command);
  const { enabled, disabled } = fields(settings.get(['hooksConfig']));
  if (setup.configured && (enabled === false || texts(disabled).includes(command)))
    setup.problems.push({ problem: `${settings.file} switches sri's hooks off.`, fix: 'Change "hooksConfig" in it.' });
  return setup;
}

export function geminiInstaller(host: Host): Installer {
  const read = (): JsonSettings => new JsonSettings(path.join(geminiFolder(host), 'settings.json'));
  return {
    detect: async () => isInstalled(host, geminiFolder(host), 'gemini'),
    async install({ sender, otlpUrl }) {
      const settings = read();
      addHooks(settings, GEMINI_HOOK_EVENTS, hookCommand(sender, geminiHooks.name));
      const conflict = otlpUrl && addTelemetry(settings, host, otlpUrl);
      const summary = `hooks for ${GEMINI_HOOK_EVENTS.length} events`;
      return conflict || !otlpUrl
        ? { changes: [settings.change(summary)], notes: conflict ? [conflict] : [] }
        : { changes: [settings.change(`${summary}, and telemetry to ${otlpUrl}`)], notes: [TELEMETRY_NOTE] };
    },
    async uninstall() {
      const settings = read();
      removeTelemetry(settings);
      removeHooks(settings);
      return { changes: [settings.change("remove sri's entries")], notes: [] };
    },
    async inspect({ sender, otlpUrl }) {
      const settings = read();
      const base = settings.get(['telemetry', 'enabled']) === true ? endpointIn(settings) : undefined;
      const endpoint = base && `${base.replace(MARK, '').replace(/\/$/, '')}/v1/logs`;
      return [
        inspectGeminiHooks(settings, hookCommand(sender, geminiHooks.name)),
        telemetrySetup(endpoint, otlpUrl, endpoint !== undefined && isManaged(settings)),
      ];
    },
  };
}
