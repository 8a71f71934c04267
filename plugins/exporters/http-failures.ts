// Classifies failed requests as retryable or permanent, for the exporters that use HTTP.
import { ExportFailure } from '../../core/plugin/exporter.js';

export const RETRYABLE_STATUSES: ReadonlySet<number> = new Set([429, 502, 503, 504]);

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was dropped',
  EPIPE: 'the connection was dropped',
  ETIMEDOUT: 'it did not answer in time',
  ENOTFOUND: 'its name is not known',
  ERR_BUFFER_TOO_LARGE: 'its reply is too large',
  EPROTO: 'it does not speak TLS',
  CERT_HAS_EXPIRED: 'its certificate has expired',
  ERR_TLS_CERT_ALTNAME_INVALID: 'its certificate is for another name',
  ERR_INVALID_HTTP_TOKEN: "a header's name is not valid",
  ERR_INVALID_CHAR: "a header's value has a character that HTTP does not allow",
};

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;

/** `advice` is text that the exporter appends to two of the causes. */
export function connectionFailure(
  code: string | undefined,
  name: string,
  advice: { untrusted: string; not_http?: string },
): ExportFailure {
  const isPermanent = /^(ERR_|HPE_|EPROTO)|CERT|SIGNATURE/.test(code ?? '');
  let cause = CAUSES[code ?? ''] ?? code ?? 'the request failed';
  if (UNTRUSTED.test(code ?? '')) cause = `its certificate is not trusted${advice.untrusted}`;
  if (code === 'HPE_INVALID_CONSTANT') cause = `it does not speak HTTP/1.1${advice.not_http ?? ''}`;
  return new ExportFailure(isPermanent ? 'permanent' : 'retryable', `Cannot reach ${name}: ${cause}.`);
}

/** Parses a Retry-After header, which holds seconds or a date. */
export function retryAfterMs(value: string | undefined): number | undefined {
  const ms = /^\d+$/.test(value ?? '') ? Number(value) * 1000 : Date.parse(value ?? '') - Date.now();
  return ms > 0 ? ms : undefined;
}
