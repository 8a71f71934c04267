// Resolves the configured pipelines into what actually runs. They share one store, so each source is read once.
import { UserError, messageOf } from '../../core/util/errors.js';
import { hint, stableId } from '../../core/model/ids.js';
import { unique } from '../../core/util/lists.js';
import type { Adapter } from '../../core/plugin/adapter.js';
import type { Engine } from '../../core/plugin/engine.js';
import type { Explainer } from '../../core/plugin/explainer.js';
import type { Components, PluginKind, Services } from '../../core/plugin/plugin.js';
import type { Receiver } from '../../core/plugin/receiver.js';
import { Redaction } from '../../core/privacy/redaction.js';
import type { ComponentConfig, Config } from '../config/config.js';
import { PipelineScope, rootContainer } from './components.js';
import { failingClosed } from './validate-component.js';
import type { Recipe } from '../threads/protocol.js';
import { recipeOf } from '../ingest/workers/worker-config.js';

/** An adapter with all that its events go through. */
export interface Route {
  id: string;
  adapter: Adapter;
  /** Those of every pipeline that has the adapter: the store is as private as the strictest of them. */
  redaction: Redaction;
  engine: Engine;
  engineId: string;
  /** Absent where the adapter or a redactor can run only on the main thread. */
  recipe?: Recipe;
}

export interface Wiring {
  routes: Route[];
  receivers: { id: string; receiver: Receiver; routes: Route[] }[];
  /** Exporters are made only when there is something to export. */
  exporters: { id: string; create: () => Promise<Components['exporter']>; routes: Route[] }[];
  /** Likewise. `settings` changes with the options, and tells no credential. */
  explainers: { id: string; settings: string; create: () => Promise<Explainer>; routes: Route[] }[];
}

const settingsText = (value: unknown): string =>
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
    recipe: recipeOf(adapter, redactors, digest, services),
  };
}

export async function wire(config: Config, services: Services): Promise<Wiring> {
  const root = rootContainer(config, services);
  const scopes = config.pipelines.map((pipeline) => new PipelineScope(root, pipeline));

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
      `Mend the plugins named above, or remove them from ${config.file}.`,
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
      settings: hint(settingsText(component.options), 8),
      create: () => make<'explainer'>(component, users),
      routes: routesOf(users),
    })),
  };
}
