// Resolves the configured pipelines into what actually runs. They share one store, so each source is read once.
import { UserError, messageOf } from '../../core/util/errors.js';
import { shortHash, stableId } from '../../core/model/ids.js';
import { unique } from '../../core/util/lists.js';
import type { Adapter } from '../../core/plugin/adapter.js';
import type { Engine } from '../../core/plugin/engine.js';
import type { Explainer } from '../../core/plugin/explainer.js';
import type { Components, PluginKind, Services } from '../../core/plugin/plugin.js';
import type { Receiver } from '../../core/plugin/receiver.js';
import { Redaction } from '../../core/privacy/redaction.js';
import type { ComponentConfig, Config } from '../config/config.js';
import { type PipelineScope, SERVICES, pipelineScopes } from './components.js';
import type { Container } from './container.js';
import { failingClosed } from './validate-component.js';
import type { WorkerConfig } from '../ingest/workers/protocol.js';
import { workerConfigOf } from '../ingest/workers/worker-config.js';

/** An adapter with all that its events go through. */
export interface Route {
  id: string;
  adapter: Adapter;
  /** Those of every pipeline that has the adapter: the store is as private as the strictest of them. */
  redaction: Redaction;
  engine: Engine;
  engineId: string;
  /** Absent where the adapter or a redactor can run only on the main thread. */
  workerConfig?: WorkerConfig;
}

/** Imported traces name agents of their own. Those go with the adapter that has no agent. */
export const routeOf = (agent: string, routes: readonly Route[]): Route | undefined =>
  routes.find(
    ({ adapter }) => adapter.agent?.name === agent || adapter.formats.some((format) => format.agent === agent),
  ) ?? routes.find(({ adapter }) => adapter.agent === undefined);

export interface WiredReceiver {
  id: string;
  receiver: Receiver;
  routes: Route[];
}

export interface Wiring {
  routes: Route[];
  receivers: WiredReceiver[];
  /** Exporters are made only when there is something to export. */
  exporters: { id: string; create: () => Promise<Components['exporter']>; routes: Route[] }[];
  /** Explainers are also created on first use. `settings` changes with the options, and tells no credential. */
  explainers: { id: string; settings: string; create: () => Promise<Explainer>; routes: Route[] }[];
}

export const settingsText = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) => (each instanceof RegExp ? String(each) : each));

async function routeFor(
  adapter: ComponentConfig,
  scopes: readonly [PipelineScope, ...PipelineScope[]],
  services: Services,
): Promise<Route> {
  const [first] = scopes;
  const redactors = unique(scopes.flatMap((scope) => scope.config.redactors));
  const digest = stableId(...redactors.map((each) => `${each.plugin.type} ${settingsText(each.options)}`).sort());
  return {
    id: adapter.id,
    adapter: await first.component<'adapter'>(adapter),
    redaction: new Redaction(
      await Promise.all(redactors.map(async (each) => failingClosed(each.id, await first.component<'redactor'>(each)))),
      digest,
    ),
    engine: await first.component<'engine'>(first.config.engine),
    engineId: first.config.engine.id,
    workerConfig: workerConfigOf(adapter, redactors, digest, services),
  };
}

export async function wire(config: Config, container: Container<Services>): Promise<Wiring> {
  const [scopes, services] = [pipelineScopes(config, container), container.pick(SERVICES)];

  /** Each component of a kind, with the pipelines that name it. */
  const usersOf = (
    kind: 'receivers' | 'adapters' | 'exporters' | 'explainers',
  ): [ComponentConfig, [PipelineScope, ...PipelineScope[]]][] =>
    unique(scopes.flatMap((scope) => scope.config[kind])).map((component) => [
      component,
      scopes.filter((scope) => scope.config[kind].includes(component)) as [PipelineScope, ...PipelineScope[]],
    ]);
  const failures: unknown[] = [];
  /** A plugin that cannot start takes down only what depends on it. */
  const orSkip = <Part>(scope: PipelineScope, part: Promise<Part>): Promise<Part[]> =>
    part.then(
      (made) => [made],
      (error: unknown) => {
        if (!failures.includes(error)) scope.log.warn(messageOf(error));
        failures.push(error);
        return [];
      },
    );

  const routes = (
    await Promise.all(
      usersOf('adapters').map(([adapter, users]) => orSkip(users[0], routeFor(adapter, users, services))),
    )
  ).flat();
  if (routes.length === 0 && failures.length > 0)
    throw new UserError(
      'No pipeline could start.',
      `Fix the plugins listed above, or remove them from ${config.file}.`,
    );
  const routesOf = (users: readonly PipelineScope[]): Route[] =>
    routes.filter((route) => users.some((scope) => scope.config.adapters.some(({ id }) => id === route.id)));
  const make = <Kind extends PluginKind>(
    component: ComponentConfig,
    [scope]: [PipelineScope, ...PipelineScope[]],
  ): Promise<Components[Kind]> => scope.component<Kind>(component);

  const receivers = usersOf('receivers').map(async ([component, users]) =>
    (await orSkip(users[0], make<'receiver'>(component, users))).map((receiver) => ({
      id: component.id,
      receiver,
      routes: routesOf(users),
    })),
  );
  return {
    routes,
    receivers: (await Promise.all(receivers)).flat(),
    exporters: usersOf('exporters').map(([component, users]) => ({
      id: component.id,
      create: () => make<'exporter'>(component, users),
      routes: routesOf(users),
    })),
    explainers: usersOf('explainers').map(([component, users]) => ({
      id: component.id,
      settings: shortHash(settingsText(component.options), 8),
      create: () => make<'explainer'>(component, users),
      routes: routesOf(users),
    })),
  };
}
