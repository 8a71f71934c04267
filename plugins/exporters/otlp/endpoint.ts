// Resolves the OTLP endpoint from the config and the standard variables.
import { UserError } from '../../../core/util/errors.js';
import type { Host } from '../../../core/plugin/host.js';

/** Reads the OTLP variable for traces, or else the general one. */
export const otlpVariable = (env: Host['env'], name: string): string | undefined =>
  env[`OTEL_EXPORTER_OTLP_TRACES_${name}`]?.trim() || env[`OTEL_EXPORTER_OTLP_${name}`]?.trim() || undefined;

export function httpUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? url : undefined;
}

/** The URL as it may be shown and stored: a user name, a password or a query may be a credential. */
export const publicName = (url: URL): string => url.origin + url.pathname;

/** Where the spans go: the given endpoint, else that of the standard variables. */
export function tracesUrl(given: string | undefined, env: Host['env']): URL {
  const endpoint = given ?? otlpVariable(env, 'ENDPOINT');
  if (endpoint === undefined)
    throw new UserError('No OTLP endpoint is set.', 'Give a URL, or set OTEL_EXPORTER_OTLP_ENDPOINT.');
  if (given === undefined && otlpVariable(env, 'PROTOCOL') === 'grpc')
    throw new UserError(
      'The OTEL_EXPORTER_OTLP_* variables name a gRPC endpoint, and sri sends OTLP over HTTP.',
      "Give the URL of the backend's HTTP port, which is usually 4318.",
    );
  const url = httpUrl(endpoint);
  if (!url)
    throw new UserError('The OTLP endpoint is not an http or https URL.', 'Write it like http://127.0.0.1:4318.');
  const isExact = given === undefined && Boolean(env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim());
  if (!isExact) url.pathname = url.pathname.replace(/(\/v1\/traces)?\/*$/, '/v1/traces');
  return url;
}
