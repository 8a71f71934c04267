// Locates the folder where Gemini CLI keeps its settings, sessions, skills and extensions.
import path from 'node:path';
import { type Host, expandHome } from '../../../core/agents.js';

export const AGENT = 'gemini-cli';

/** `GEMINI_CLI_HOME` stands for the whole home folder, so it moves `.agents` too. */
export const geminiHome = (host: Host): string => path.resolve(expandHome(host.env.GEMINI_CLI_HOME || '~', host));

export const geminiFolder = (host: Host): string => path.join(geminiHome(host), '.gemini');
