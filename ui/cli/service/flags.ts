// Converts between the service's network options and the flags of `sri serve`.
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Placement } from '../../api/access/placement.js';

const fileFlag = (flag: string, file: string | undefined): string[] =>
  file === undefined ? [] : [flag, path.resolve(file)];

/** The flags that give another `sri serve` the same options, from any folder. The port is not among them. */
export const placementFlags = ({ host, remote, behindProxy, tlsCert, tlsKey, sqlMemory }: Placement): string[] => [
  ...(host === undefined ? [] : ['--host', host]),
  ...(remote ? ['--remote'] : []),
  ...(behindProxy ? ['--behind-proxy'] : []),
  ...fileFlag('--tls-cert', tlsCert),
  ...fileFlag('--tls-key', tlsKey),
  ...(sqlMemory === undefined ? [] : ['--sql-memory', String(sqlMemory)]),
];

/** The reverse of `placementFlags`. */
export function placementOf(flags: string[]): Placement {
  const [text, on] = [{ type: 'string' }, { type: 'boolean' }] as const;
  const options = { host: text, remote: on, 'behind-proxy': on, 'tls-cert': text, 'tls-key': text, 'sql-memory': text };
  const { values } = parseArgs({ args: flags, options });
  return {
    host: values.host,
    remote: values.remote,
    behindProxy: values['behind-proxy'],
    tlsCert: values['tls-cert'],
    tlsKey: values['tls-key'],
    sqlMemory: values['sql-memory'] === undefined ? undefined : Number(values['sql-memory']),
  };
}
