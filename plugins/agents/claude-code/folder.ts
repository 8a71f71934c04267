// Locates the folders where Claude Code keeps its settings, sessions, skills and plugins.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const claudeFolder = (host: Host): string =>
  path.resolve(expandHome(host.env.CLAUDE_CONFIG_DIR || '~/.claude', host));

/** The variable belongs to the config folder of the same environment, and not to any other. */
export function pluginsFolder(home: string, host: Host): string {
  const moved = home === claudeFolder(host) && host.env.CLAUDE_CODE_PLUGIN_CACHE_DIR;
  return moved ? path.resolve(expandHome(moved, host)) : path.join(home, 'plugins');
}
