// Locates the folder where GitHub Copilot CLI keeps its settings, sessions, skills and hooks.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const AGENT = 'copilot-cli';
export const TITLE = 'Copilot CLI';

export const copilotFolder = (host: Host): string =>
  path.resolve(expandHome(host.env.COPILOT_HOME || '~/.copilot', host));
