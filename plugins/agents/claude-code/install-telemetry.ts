// Claude Code's telemetry is set by environment variables, which `env` in its settings can hold.
import {
  type ChannelSetup,
  type Host,
  type JsonSettings,
  MANAGED_MARKER,
  telemetrySetup,
} from '../../../core/agents.js';
import { type Fields, fields, text } from '../../../core/index.js';

/** JSON has no comments, so a variable lists what sri added: `sri-hook NAME=VALUE ...`. */
const RECORD = 'SRI_MANAGED_ENV';
const ENDPOINT = 'OTEL_EXPORTER_OTLP_LOGS_ENDPOINT';
const DESTINATION = /^OTEL_(?:EXPORTER_OTLP_(?:\w+_)?ENDPOINT|(?:LOGS|METRICS|TRACES)_EXPORTER)$/;

const variablesFor = (url: string): Record<string, string> => ({
  CLAUDE_CODE_ENABLE_TELEMETRY: '1',
  OTEL_LOGS_EXPORTER: 'otlp',
  OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: 'http/json',
  [ENDPOINT]: `${url}/v1/logs`,
  // Without this variable, every skill is called custom_skill. Prompts are still not logged.
  OTEL_LOG_TOOL_DETAILS: '1',
});

/** The variables that sri added, and that still have the value it gave them. */
function managedIn(env: Fields): string[] {
  const recorded = text(env[RECORD])?.split(' ') ?? [];
  return Object.keys(env).filter((name) => recorded.includes(`${name}=${String(env[name])}`));
}

function unmanaged(env: Fields): Fields {
  const managed = managedIn(env);
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== '' && !managed.includes(name)));
}

/** Returns the reason if telemetry has to be left alone. */
export function addTelemetry(settings: JsonSettings, host: Host, url: string): string | undefined {
  const wanted = variablesFor(url);
  const own = unmanaged(fields(settings.get(['env'])));
  for (const [place, env] of [
    [settings.file, own],
    ['your environment', unmanaged(host.env)],
  ] as const) {
    const taken = Object.keys(env).find((name) =>
      Object.hasOwn(wanted, name) ? String(env[name]) !== wanted[name] : DESTINATION.test(name),
    );
    if (taken)
      return `Telemetry was left alone, as ${place} sets ${taken}. To use both, have your collector forward logs to ${url}.`;
  }
  const added = Object.entries(wanted).filter(([name]) => !(name in own));
  for (const [name, value] of added) settings.set(['env', name], value);
  if (added.length > 0)
    settings.set(['env', RECORD], [MANAGED_MARKER, ...added.map((pair) => pair.join('='))].join(' '));
  return undefined;
}

export function removeTelemetry(settings: JsonSettings): void {
  const env = fields(settings.get(['env']));
  if (env[RECORD] === undefined) return;
  for (const name of [RECORD, ...managedIn(env).toReversed()]) settings.remove(['env', name]);
  settings.removeIfEmpty(['env']);
}

export function inspectTelemetry(settings: JsonSettings, host: Host, url: string): ChannelSetup {
  const env = { ...host.env, ...fields(settings.get(['env'])) };
  const endpoint = text(env[ENDPOINT]) ?? `${text(env.OTEL_EXPORTER_OTLP_ENDPOINT)?.replace(/\/$/, '')}/v1/logs`;
  return telemetrySetup(endpoint, url, managedIn(env).includes(ENDPOINT));
}
