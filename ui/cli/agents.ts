// Loads the configured adapters and their agents, for commands that do not open the store.
import type { Adapter } from '../../core/plugin/adapter.js';
import type { Agent } from '../../core/plugin/agent.js';
import { currentHost } from '../../core/plugin/host.js';
import { adaptersWithoutStore } from '../../pipelines/runtime/adapters-without-store.js';
import type { GlobalOptions } from './options.js';
import { terminalLog } from './terminal.js';

export const loadAdapters = (options: GlobalOptions): Promise<Adapter[]> =>
  adaptersWithoutStore({ host: currentHost(), log: terminalLog, configFile: options.config });

export const loadAgents = async (options: GlobalOptions): Promise<Agent[]> =>
  (await loadAdapters(options)).flatMap((adapter) => adapter.agent ?? []);
