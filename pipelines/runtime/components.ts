// tsyringe holds the services and the components. Tokens are explicit: there is no decorator metadata to lose.
import 'reflect-metadata';
import { type DependencyContainer, container as globalContainer, instanceCachingFactory } from 'tsyringe';
import { UserError, messageOf } from '../../core/util/errors.js';
import type { Logger } from '../../core/plugin/host.js';
import type { Components, PluginKind, Services } from '../../core/plugin/plugin.js';
import { selectOnly } from '../../core/store/db/select-only.js';
import { type ComponentConfig, type Config, KINDS, type PipelineConfig, componentsOf } from '../config/config.js';
import { ofKind } from './validate-component.js';

const SERVICES = ['host', 'paths', 'clock', 'log', 'store'] as const satisfies readonly (keyof Services)[];

const tokenOf = ({ plugin, id }: ComponentConfig): string => `${plugin.kind}:${id}`;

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

/** Its error names the component. */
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

const servicesIn = (scope: DependencyContainer): Services =>
  Object.fromEntries(SERVICES.map((name) => [name, scope.resolve(name)])) as unknown as Services;

/** Components are made on first use and only once, so pipelines that name the same one share it. */
export function rootContainer(config: Config, services: Services): DependencyContainer {
  const root = globalContainer.createChildContainer();
  for (const name of SERVICES) root.registerInstance<unknown>(name, services[name]);
  const used = config.pipelines.flatMap((each) => KINDS.flatMap((kind) => componentsOf(each, kind)));
  for (const component of new Set(used)) {
    root.register(tokenOf(component), {
      useFactory: instanceCachingFactory(() => createComponent(component, servicesIn(root))),
    });
  }
  return root;
}

/** One pipeline's view of the components, with a logger that names it. */
export class PipelineScope {
  readonly config: PipelineConfig;
  readonly #scope: DependencyContainer;

  constructor(root: DependencyContainer, config: PipelineConfig) {
    this.config = config;
    this.#scope = root.createChildContainer();
    this.#scope.registerInstance('log', named(root.resolve<Logger>('log'), `pipeline ${config.name}`));
  }

  get log(): Logger {
    return this.#scope.resolve<Logger>('log');
  }

  component<Kind extends PluginKind>(component: ComponentConfig): Promise<Components[Kind]> {
    return this.#scope.resolve<Promise<Components[Kind]>>(tokenOf(component));
  }
}
