// Locates the folder where Codex keeps its config, sessions, skills and plugins.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const codexFolder = (host: Host): string => path.resolve(expandHome(host.env.CODEX_HOME || '~/.codex', host));
