// Chooses the proxy for a URL from HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
import { BlockList, isIP } from 'node:net';
import { ExportFailure } from '../../core/plugin/exporter.js';
import type { Host } from '../../core/plugin/host.js';

const variable = (env: Host['env'], name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();

const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$|\.$/g, '');

const isLoopback = (url: URL): boolean => /^(localhost|127\.[\d.]+|::1)$/.test(hostOf(url));

function isInRange(address: string, range: string): boolean {
  const [start = '', bits = ''] = range.split('/');
  const version = isIP(address);
  if (version === 0 || version !== isIP(start) || !/^\d+$/.test(bits)) return false;
  if (Number(bits) > (version === 4 ? 32 : 128)) return false;
  const [family, ranges] = [version === 4 ? 'ipv4' : 'ipv6', new BlockList()] as const;
  ranges.addSubnet(start, Number(bits), family);
  return ranges.check(address, family);
}

/** An entry of NO_PROXY is `*`, a range of addresses, or a host with its subdomains and perhaps a port. */
function isExempt(url: URL, entry: string): boolean {
  const host = hostOf(url);
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isInRange(host, entry);
  const [, name, port] = /^\*?\.?\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
  if (name === undefined || (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80')))) return false;
  return host === name || (isIP(host) === 0 && host.endsWith(`.${name}`));
}

export function proxyFor(url: URL, env: Host['env']): URL | undefined {
  const name = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const given = variable(env, name);
  const exemptions = variable(env, 'NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/);
  if (given === '' || exemptions.some((entry) => isExempt(url, entry))) return undefined;
  const address = given.includes('://') ? given : `http://${given}`;
  const proxy = /^https?:/i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  // A proxy on another machine cannot reach this one's loopback.
  if (isLoopback(url) && !(proxy && isLoopback(proxy))) return undefined;
  if (proxy) return proxy;
  throw new ExportFailure(
    'permanent',
    `${name} is not an http or https URL. Fix it, or add ${url.hostname} to NO_PROXY.`,
  );
}

/** What a message adds to a destination's name. It leaves out the proxy's credentials. */
export const throughProxy = (proxy: URL | undefined): string => (proxy ? ` (through the proxy ${proxy.host})` : '');
