// Edits Codex's config.toml by whole lines, each marked, because Codex adds tables of its own around them.
import { parse } from 'smol-toml';
import {
  type ChannelSetup,
  type FileChange,
  type InstallPlan,
  MANAGED_MARKER,
  readExactly,
  UserError,
  telemetrySetup,
} from '../../../core/agents.js';
import { type Fields, fields, integer, text } from '../../../core/index.js';

export interface CodexConfig {
  file: string;
  text: string | undefined;
  values: Fields;
}

const MARK = `# managed by ${MANAGED_MARKER}`;
const MANAGED_EXPORTER = new RegExp(`\\r?\\nexporter = .* ${MARK}(?=\\r?$)`, 'm');
const MANAGED_HEADER = new RegExp(`(?:^|\\r?\\n)\\[otel\\] ${MARK}(?:\\r?\\n|$)`);
const HEADER = /^\ufeff?[ \t]*\[[ \t]*otel[ \t]*\][^\r\n]*/m;

const valuesOf = (toml = ''): Fields => parse(toml.replace(/^\ufeff/, ''), { integersAsBigInt: 'asNeeded' });

const endpointOf = (values: Fields): string | undefined =>
  text(fields(fields(fields(values.otel).exporter)['otlp-http']).endpoint);

export function readConfig(file: string): CodexConfig {
  const toml = readExactly(file);
  try {
    return { file, text: toml, values: valuesOf(toml) };
  } catch (error) {
    // The parser's own message quotes the file, which may hold credentials.
    const place = `${file}:${integer(fields(error).line) ?? 1}`;
    throw new UserError(`${place}: it is not valid TOML.`, 'The file was not changed. Fix it, and run this again.');
  }
}

function sendsTo(toml: string, endpoint: string): boolean {
  try {
    return endpointOf(valuesOf(toml)) === endpoint;
  } catch {
    return false;
  }
}

export function addTelemetry({ file, text: before, values }: CodexConfig, url: string): InstallPlan {
  const toml = before ?? '';
  const endpoint = `${url}/v1/logs`;
  const leave = (note?: string): InstallPlan => ({ changes: [], notes: note ? [note] : [] });
  if (endpointOf(values) === endpoint) return leave();
  if (fields(values.otel).exporter !== undefined && !MANAGED_EXPORTER.test(toml))
    return leave(
      `Telemetry was left alone, as ${file} sets otel.exporter. To use both, have your collector forward logs to ${url}.`,
    );
  const newline = toml.includes('\r\n') ? '\r\n' : '\n';
  const setting = `exporter = { otlp-http = { endpoint = "${endpoint}", protocol = "json" } }`;
  const line = `${newline}${setting} ${MARK}`;
  const after = HEADER.test(toml)
    ? toml.replace(MANAGED_EXPORTER, '').replace(HEADER, (header) => header + line)
    : `${toml}${toml && newline}[otel] ${MARK}${line}${newline}`;
  if (!sendsTo(after, endpoint))
    return leave(`Telemetry was left alone, as ${file} has no plain [otel] table. Add this to otel: ${setting}`);
  return {
    changes: [{ path: file, before, after, summary: `telemetry to ${url}` }],
    notes: [
      "Codex's telemetry always carries commands and their output. It goes to loopback, and sri stores no output.",
    ],
  };
}

export function removeTelemetry({ file, text: before }: CodexConfig): FileChange {
  const rest = before?.replace(MANAGED_EXPORTER, '');
  // The header stays if the user has put settings of their own under it.
  const shared = Object.keys(fields(valuesOf(rest).otel)).length > 0;
  const after = rest?.replace(MANAGED_HEADER, (header: string, at: number) => {
    if (shared) return header.replace(` ${MARK}`, '');
    const between = at > 0 && rest[at - 1] !== '\n' && at + header.length < rest.length;
    return between ? (/^\r?\n/.exec(header)?.[0] ?? '') : '';
  });
  return { path: file, before, after, summary: "remove sri's telemetry" };
}

export function inspectTelemetry({ text: toml = '', values }: CodexConfig, url: string): ChannelSetup {
  return telemetrySetup(endpointOf(values), url, MANAGED_EXPORTER.test(toml));
}
