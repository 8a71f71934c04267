// Validates the service's host, port and TLS options, and refuses any combination that is not clearly safe.
import { X509Certificate, createPrivateKey } from 'node:crypto';
import fs from 'node:fs';
import { isIPv4 } from 'node:net';
import { UserError, causeOf, messageOf } from '../../../core/util/errors.js';
import { listTokens } from '../../../pipelines/team/tokens.js';

export interface Placement {
  host?: string;
  port?: number;
  remote?: boolean;
  tlsCert?: string;
  tlsKey?: string;
  behindProxy?: boolean;
  /** Megabytes for each remote query. */
  sqlMemory?: number;
}

export interface Certificate {
  cert: Buffer;
  key: Buffer;
}

export const DEFAULT_HOST = '127.0.0.1';

export const isLoopback = (host: string): boolean =>
  isIPv4(host) ? host.startsWith('127.') : /^(localhost|::1|\[::1\])$/i.test(host);

export function checkPlacement(placement: Placement, state: string): void {
  const { host = DEFAULT_HOST, remote, tlsCert, tlsKey, behindProxy } = placement;
  const tls = tlsCert !== undefined || tlsKey !== undefined;
  if (!remote) {
    if (!isLoopback(host))
      throw new UserError(
        `"${host}" is not a loopback address.`,
        'To serve a team, add --remote, with tokens and TLS.',
      );
    if (tls || behindProxy)
      throw new UserError(`${tls ? 'TLS' : '--behind-proxy'} is for a team service.`, 'Add --remote.');
    return;
  }
  if (!tls && !behindProxy) {
    throw new UserError(
      '--remote would send tokens in the clear.',
      'Give --tls-cert and --tls-key, or --behind-proxy if a proxy on this machine does the TLS.',
    );
  }
  if (behindProxy && !isLoopback(host))
    throw new UserError(`--behind-proxy listens on loopback only, not on "${host}".`, 'Leave out --host.');
  if (listTokens(state).length === 0)
    throw new UserError(`--remote needs a token, and ${state} has none.`, 'Run `sri token create NAME --role ROLE`.');
  certificateOf(placement);
}

function readPem(flag: string, file: string | undefined): Buffer {
  if (file === undefined) throw new UserError(`${flag} is missing.`, 'Give both --tls-cert and --tls-key.');
  try {
    return fs.readFileSync(file);
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}.`, `Give ${flag} a PEM file that this user can read.`);
  }
}

export function certificateOf({ tlsCert, tlsKey }: Placement): Certificate | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  const certificate = { cert: readPem('--tls-cert', tlsCert), key: readPem('--tls-key', tlsKey) };
  try {
    if (!new X509Certificate(certificate.cert).checkPrivateKey(createPrivateKey(certificate.key)))
      throw new Error('they do not match');
  } catch (error) {
    throw new UserError(
      `${tlsCert} and ${tlsKey} are not a certificate and its key: ${messageOf(error)}`,
      'Give both as PEM, the key without a passphrase.',
    );
  }
  return certificate;
}
