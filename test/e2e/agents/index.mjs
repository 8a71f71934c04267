// Drives the real agents against a scripted model. A test calls installAgents() and runIsolated(script);
// the script calls startModel() and one of `agents`.
import { claudeCode } from './claude-code.mjs';
import { codex } from './codex.mjs';
import { copilotCli } from './copilot-cli.mjs';
import { geminiCli } from './gemini-cli.mjs';
import { pi } from './pi.mjs';

export { installAgents, pinned } from './install.mjs';
export { startModel } from './model.mjs';
export { canIsolate, runIsolated } from './namespace.mjs';
export { opencode } from './opencode.mjs';
export { launch } from './process.mjs';

export const agents = { 'claude-code': claudeCode, codex, 'gemini-cli': geminiCli, 'copilot-cli': copilotCli, pi };
