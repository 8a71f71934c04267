// Locates the folder where pi keeps its settings, sessions, skills and extensions.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const AGENT = 'pi';

export const piFolder = (host: Host): string =>
  path.resolve(expandHome(host.env.PI_CODING_AGENT_DIR || '~/.pi/agent', host));
