// Minimizes hook payloads for the queue, with the configured adapters and redactors but without the store.
import type { SessionKey } from '../../core/model/event.js';
import { type Fields, fields, isFields, texts } from '../../core/util/json.js';
import { type Host, stateFolder } from '../../core/plugin/host.js';
import { promptHasher } from '../../core/privacy/prompt-hash.js';
import { type HooksOptions, hooksReceiver } from '../../plugins/receivers/hooks/index.js';
import { countLoss } from '../../plugins/receivers/hooks/dropped-events.js';
import { HOOK_SOURCE, type Message, hookFormat, payloadsOf } from '../../plugins/receivers/hooks/message.js';
import { type QueueEntry, enqueue } from '../../plugins/receivers/hooks/queue.js';
import { type Sink, SourceFeed } from '../ingest/feed.js';
import type { Services } from '../../core/plugin/plugin.js';
import { Container } from '../runtime/container.js';
import { loadConfig } from '../config/load.js';
import { pathsOf, servicesWithoutStore } from '../runtime/plugin-services.js';
import { wire } from '../runtime/wiring.js';

export type Spool = (messages: readonly Message[]) => void;

const isHooks = (id: string): boolean => id.split('/')[0] === hooksReceiver.type;

/** All else may need variables from an environment that a hook does not have. */
function hooksOnly({ plugins, receivers, adapters, redactors, pipelines }: Fields): Fields {
  const trimmed = (pipeline: unknown): unknown =>
    isFields(pipeline)
      ? {
          receivers: texts(pipeline.receivers).filter(isHooks),
          adapters: pipeline.adapters,
          redactors: pipeline.redactors,
          explainers: [],
        }
      : pipeline;
  return {
    plugins,
    receivers: Object.fromEntries(Object.entries(fields(receivers)).filter(([id]) => isHooks(id))),
    adapters,
    redactors,
    pipelines: Object.fromEntries(Object.entries(fields(pipelines)).map(([id, each]) => [id, trimmed(each)])),
  };
}

const keyOf = ({ agent, session_id }: SessionKey): string => `${agent} ${session_id}`;

export async function openSpool(host: Host, configFile: string | undefined): Promise<Spool> {
  const state = stateFolder(host);
  const config = await loadConfig({ file: configFile, host, narrow: hooksOnly });
  const [hooks] = config.pipelines.flatMap((pipeline) => pipeline.receivers);
  if (!hooks) return () => undefined;
  const { receivers } = await wire(
    config,
    new Container<Services>().add(servicesWithoutStore(host, pathsOf(host, config))),
  );
  const routes = receivers.flatMap((receiver) => receiver.routes);
  const hashPrompt = promptHasher(state);
  // In memory only: not even the id of an excluded session goes to the queue.
  const excluded = new Set<string>();

  function entriesOf(message: Message): QueueEntry[] {
    const payloads = payloadsOf(message);
    for (const { adapter, redaction } of routes) {
      const format = hookFormat([adapter], message.format);
      if (!format) continue;
      return payloads.flatMap(({ record, arrival }): QueueEntry[] => {
        const entries: QueueEntry[] = [];
        const write: Sink['write'] = ({ events, exclusions }, { tally: { unknown, rejected } }) => {
          for (const session of rejected ? [] : exclusions) excluded.add(keyOf(session));
          if (rejected) entries.push({ format: format.name, events: [], rejected: true });
          else if (Object.keys(unknown).length > 0) entries.push({ format: format.name, events, unknown });
          else if (events.length > 0) entries.push({ format: format.name, events });
        };
        const feed = new SourceFeed({ format, uri: HOOK_SOURCE, redaction, hashPrompt }, { write });
        feed.push(record, arrival);
        // This sink does not wait, so the entries are there at once.
        void feed.advance();
        return entries;
      });
    }
    countLoss(state, 'no_adapter', payloads.length);
    return [];
  }

  return (messages) => {
    const entries = messages.flatMap(entriesOf).filter(({ events }) => !events.some((one) => excluded.has(keyOf(one))));
    const limit = (hooks.options as HooksOptions).queue_megabytes * 2 ** 20;
    countLoss(state, 'queue_full', enqueue(state, entries, limit));
  };
}
