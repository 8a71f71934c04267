// A worker shares no objects, so it creates its own adapter and redactors.
import type { Adapter } from '../../../core/plugin/adapter.js';
import type { Components, Plugin, Services } from '../../../core/plugin/plugin.js';
import { promptHasher } from '../../../core/privacy/prompt-hash.js';
import { Redaction } from '../../../core/privacy/redaction.js';
import { BUILT_INS } from '../../../plugins/builtins.js';
import type { ComponentConfig } from '../../config/config.js';
import { failingClosed } from '../../runtime/validate-component.js';
import { servicesWithoutStore } from '../../runtime/plugin-services.js';
import type { Named, WorkerConfig } from './protocol.js';

export interface WorkerComponents {
  adapter: Adapter;
  redaction: Redaction;
  hashPrompt: (prompt: string) => string;
}

const named = ({ id, plugin, options }: ComponentConfig): Named => ({ id, type: plugin.type, options });

/** Undefined with a third-party component, which may keep state, or not expect to be made twice. */
export function workerConfigOf(
  adapter: ComponentConfig,
  redactors: readonly ComponentConfig[],
  digest: string,
  { host, paths }: Services,
): WorkerConfig | undefined {
  if (![adapter, ...redactors].every(({ plugin }) => BUILT_INS.includes(plugin))) return undefined;
  return {
    adapter: named(adapter),
    redactors: redactors.map(named),
    digest,
    host: { ...host, env: { ...host.env } },
    paths,
  };
}

export async function createComponents({
  adapter,
  redactors,
  digest,
  host,
  paths,
}: WorkerConfig): Promise<WorkerComponents> {
  const services = servicesWithoutStore(host, paths);
  const make = async <Kind extends 'adapter' | 'redactor'>(kind: Kind, part: Named): Promise<Components[Kind]> => {
    const plugin = BUILT_INS.find((each) => each.kind === kind && each.type === part.type) as Plugin;
    return (await plugin.create(part.options, services)) as Components[Kind];
  };
  const chain = redactors.map(async (part) => failingClosed(part.id, await make('redactor', part)));
  return {
    adapter: await make('adapter', adapter),
    redaction: new Redaction(await Promise.all(chain), digest),
    hashPrompt: promptHasher(paths.state),
  };
}
