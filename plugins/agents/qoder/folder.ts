// Locates the folder where Qoder keeps its settings and skills.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const qoderFolder = (host: Host): string =>
  path.resolve(expandHome(host.env.QODER_CONFIG_DIR || '~/.qoder', host));
