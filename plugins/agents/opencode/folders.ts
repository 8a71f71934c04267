// Locates OpenCode's folders, which follow the XDG layout on every system.
import path from 'node:path';
import type { Host } from '../../../core/agents.js';

export const AGENT = 'opencode';

export const configFolder = ({ home, env }: Host): string =>
  path.resolve(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode');

export const dataFolder = ({ home, env }: Host): string =>
  path.resolve(env.XDG_DATA_HOME || path.join(home, '.local', 'share'), 'opencode');
