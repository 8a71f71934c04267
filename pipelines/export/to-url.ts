// `sri export --otlp`. The command itself sends, and asks the store's owner only for runs, so its headers stay with it.
import { stableId } from '../../core/model/ids.js';
import { UserError } from '../../core/util/errors.js';
import type { Host } from '../../core/plugin/host.js';
import { publicName, tracesUrl } from '../../plugins/exporters/otlp/endpoint.js';
import { type OtlpOptions, createOtlpExporter } from '../../plugins/exporters/otlp/index.js';
import type { Client } from '../operations/index.js';
import { type ExportResult, deliver } from './deliver.js';
import type { ExporterHealth } from './health.js';
import type { ExportRequest } from './operations.js';
import type { Outbox } from './outbox.js';

export async function exportToUrl(
  ask: Client,
  options: OtlpOptions,
  { resend, host, ...round }: ExportRequest & { host: Host; signal: AbortSignal },
): Promise<{ result: ExportResult; health: ExporterHealth }> {
  const url = tracesUrl(options.endpoint, host.env);
  const name = publicName(url);
  // A query may name the tenant, so it tells destinations apart.
  const address = { name, key: stableId(name, url.search) };
  const outbox: Outbox = {
    state: async () => (await ask('outbox_state', { address, rewind: resend })).state,
    next: (urgency, evidence) => ask('outbox_next', { address, urgency, evidence }),
    record: (outcome) => ask('outbox_record', { address, outcome }),
  };
  const exporter = Promise.resolve(createOtlpExporter(options, host));
  const result = await deliver({ name, outbox, create: () => exporter }, { mode: 'asked', ...round, clock: Date.now });
  return { result, health: (await ask('outbox_state', { address })).health };
}

/** Removes the queues of a URL, whatever their query: `sri status` does not show it. Resolves to the URL's name. */
export async function removeUrl(ask: Client, endpoint: string | undefined, { env }: Host): Promise<string> {
  const listed = (await ask('exporters', {})).filter(({ configured }) => !configured).map(({ exporter }) => exporter);
  const name = listed.find((each) => each === endpoint) ?? publicName(tracesUrl(endpoint, env));
  if (await ask('outbox_remove', { name })) return name;
  throw new UserError(`${name} is not a destination of \`sri export --otlp\`.`, '`sri status` lists the destinations.');
}
