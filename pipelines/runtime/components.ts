// Creates the configured plugin instances in the container, with a child container for each pipeline.
import { UserError, messageOf } from '../../core/util/errors.js';
import type { Logger } from '../../core/plugin/host.js';
import type { Components, PluginKind, Services } from '../../core/plugin/plugin.js';
import { selectOnly } from '../../core/store/db/select-only.js';
import { type ComponentConfig, type Config, KINDS, type PipelineConfig, componentsOf } from '../config/config.js';
import type { Container } from './container.js';
import { ofKind } from './validate-component.js';

export const SERVICES = ['host', 'paths', 'clock', 'log', 'store'] as const satisfies readonly (keyof Services)[];

type Token = `${PluginKind}:${string}`;
type Parts = Services & Record<Token, Promise<unknown>>;

const tokenOf = ({ plugin, id }: ComponentConfig): Token => `${plugin.kind}:${id}`;

const named = (log: Logger, name: string): Logger => ({
  info: (message) => log.info(`${name}: ${message}`),
  warn: (message) => log.warn(`${name}: ${message}`),
});

/** The store itself can write, and so can the connection that its `read` hands out. */
const readOnly = (store: Services['store']): Services['store'] => ({
  read: (work) => store.read((db) => work(selectOnly(db))),
});

/** An explainer may send what it sees to a model, and may cite only its dossier. */
const NO_STORE: Services['store'] = {
  read: () => Promise.reject(new Error('an explainer is shown its dossier, and has no access to the store')),
};

/** Creates a plugin instance. Throws an error that names the component. */
export async function createComponent(component: ComponentConfig, services: Services): Promise<unknown> {
  const { plugin, options, id } = component;
  const store = plugin.kind === 'explainer' ? NO_STORE : readOnly(services.store);
  try {
    return ofKind(plugin.kind, await plugin.create(options, { ...services, store, log: named(services.log, id) }));
  } catch (error) {
    const nextStep = error instanceof UserError ? error.nextStep : undefined;
    throw new UserError(`The ${plugin.kind} ${id} could not start: ${messageOf(error)}`, nextStep);
  }
}

/** One pipeline's view of the components, with a logger that names it. */
export interface PipelineScope {
  config: PipelineConfig;
  log: Logger;
  component<Kind extends PluginKind>(component: ComponentConfig): Promise<Components[Kind]>;
}

/** Components are created on first use and only once, so pipelines that name the same one share it. */
export function pipelineScopes(config: Config, services: Container<Services>): PipelineScope[] {
  const shared: Container<Parts> = services.child();
  const used = config.pipelines.flatMap((each) => KINDS.flatMap((kind) => componentsOf(each, kind)));
  for (const component of new Set(used))
    shared.provide(tokenOf(component), SERVICES, (parts) => createComponent(component, parts));
  return config.pipelines.map((pipeline) => {
    const own = shared.child().add({ log: named(shared.resolve('log'), `pipeline ${pipeline.name}`) });
    return {
      config: pipeline,
      log: own.resolve('log'),
      component: (component) => own.resolve(tokenOf(component)) as Promise<never>,
    };
  });
}
