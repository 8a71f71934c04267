import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from './install.mjs';
import { bareEnvironment, runTurn, writeJson } from './process.mjs';
import { inTerminal } from './terminal.mjs';

/**
 * Sets up Gemini CLI in a scratch home, to talk to the scripted model. `telemetry` is `{ url, content }`.
 *
 * @example await geminiCli({ home, project, model }).turn('Plan the watering.');
 */
export function geminiCli({ home, project, model, telemetry }) {
  const program = [process.execPath, packageFile('@google/gemini-cli', 'bundle/gemini.js'), '--approval-mode', 'yolo'];
  const env = {
    ...bareEnvironment(home),
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  const hooksFile = join(home, '.gemini/settings.json');
  const otlp = { enabled: true, target: 'local', otlpProtocol: 'http' };
  writeJson(hooksFile, {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    security: { auth: { selectedType: 'gemini-api-key' } },
    model: { name: 'gemini-3-flash-preview' },
    skills: { disabled: ['skill-creator', 'antigravity-support'] },
    telemetry: telemetry && { ...otlp, otlpEndpoint: telemetry.url, logPrompts: telemetry.content },
  });
  writeJson(join(home, '.gemini/trustedFolders.json'), { [project]: 'TRUST_FOLDER' });
  const chats = join(home, '.gemini/tmp/garden/chats');
  const typeIn = (flags, line) =>
    inTerminal([...program, ...flags], { cwd: project, env, ready: /Type your message/, lines: [line], quit: '/quit' });

  return {
    name: 'gemini-cli',
    skillsDir: '.agents/skills',
    hooksFile,
    mention: (skill) => `/${skill}`,
    tools: {
      load: (name) => ({ name: 'activate_skill', input: { name } }),
      shell: (command, options) => ({ name: 'run_shell_command', input: { command, ...options } }),
      read: (file_path) => ({ name: 'read_file', input: { file_path } }),
      write: (file_path, text) => ({ name: 'write_file', input: { file_path, content: `${text}\n` } }),
      delegate: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
      finish: (response) => ({ calls: [{ name: 'complete_task', input: { result: { response } } }] }),
    },
    async turn(prompt, { resume, fork, interrupt } = {}) {
      const flags = fork ? ['--session-file', join(chats, readdirSync(chats)[0])] : resume ? ['--resume', resume] : [];
      // Only the terminal UI takes a skill's name as a command.
      const result = prompt.startsWith('/')
        ? await typeIn(flags, [prompt, () => model.unplayed() === 0])
        : await runTurn([...program, ...flags, '-p', prompt], { cwd: project, env, interrupt });
      return { ...result, session: 'latest' };
    },
    async compact(session) {
      const result = await typeIn(['--resume', session], ['/compress', (screen) => /history compressed/.test(screen)]);
      return { ...result, session };
    },
  };
}
