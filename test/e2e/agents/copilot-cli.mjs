import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { nativeFile } from './install.mjs';
import { bareEnvironment, runTurn, writeJson } from './process.mjs';
import { inTerminal } from './terminal.mjs';

/**
 * Sets up Copilot CLI in a scratch home, with the scripted model as its own provider. `telemetry` is `{ url, content }`.
 *
 * @example await copilotCli({ home, project, model }).turn('Plan the watering.');
 */
export function copilotCli({ home, project, model, telemetry }) {
  const program = [nativeFile('@github/copilot', 'copilot'), '--allow-all-tools', '--allow-all-paths'];
  const env = {
    ...bareEnvironment(home),
    XDG_CACHE_HOME: process.env.TMPDIR,
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'scripted',
    OTEL_EXPORTER_OTLP_ENDPOINT: telemetry?.url,
    OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: telemetry?.content ? 'true' : undefined,
  };
  writeJson(join(home, '.copilot/config.json'), { trustedFolders: [project] });
  // Its `create` tool makes no folders.
  mkdirSync(join(project, 'out'), { recursive: true });
  const typeIn = (flags, ...lines) =>
    inTerminal([...program, ...flags], { cwd: project, env, ready: /\? help/, lines, quit: '/exit' });
  const onFile = (name, path, rest) => ({ name, input: { path: resolve(project, path), ...rest } });
  const task = { agent_type: 'general-purpose', name: 'job', description: 'A job', mode: 'sync' };

  return {
    name: 'copilot-cli',
    skillsDir: '.agents/skills',
    hooksFile: join(home, '.copilot/hooks/log.json'),
    mention: (skill) => `/${skill}`,
    tools: {
      load: (skill) => ({ name: 'skill', input: { skill } }),
      shell: (command, options) => ({ name: 'bash', input: { command, description: 'A command', ...options } }),
      read: (path) => onFile('view', path),
      write: (path, text) => onFile('create', path, { file_text: `${text}\n` }),
      delegate: (prompt) => ({ name: 'task', input: { ...task, prompt } }),
    },
    async turn(prompt, { resume, fork, interrupt } = {}) {
      const flags = (resume ?? fork) ? ['--continue'] : [];
      const lines = [[prompt, () => model.unplayed() === 0]];
      // Leaving a fork goes back to its parent.
      if (fork) lines.unshift(['/fork ', (screen) => screen.includes('Forked from')]);
      if (fork) lines.push(['/exit', (screen) => !screen.includes('Forked from')]);
      // Only the terminal UI forks, or takes a skill's name as a command.
      const result =
        fork || prompt.startsWith('/')
          ? await typeIn(flags, ...lines)
          : await runTurn([...program, ...flags, '-p', prompt], { cwd: project, env, interrupt });
      return { ...result, session: 'latest' };
    },
    async compact(session) {
      const asked = model.requests.length;
      return { ...(await typeIn(['--continue'], ['/compact', () => model.requests.length > asked])), session };
    },
  };
}
