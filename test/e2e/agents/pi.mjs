import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { NODE_FOR_PI, packageFile } from './install.mjs';
import { bareEnvironment, runTurn, writeJson } from './process.mjs';
import { inTerminal } from './terminal.mjs';

/**
 * Sets up pi in a scratch home, to talk to the scripted model. `settings` is added to its settings.json.
 *
 * @example await pi({ home, project, model }).turn('Plan the watering.');
 */
export function pi({ home, project, model, settings }) {
  const program = [NODE_FOR_PI, packageFile('@earendil-works/pi-coding-agent', 'dist/bundle/cli.js'), '--approve'];
  const env = { ...bareEnvironment(home), PI_OFFLINE: '1' };
  const mock = { baseUrl: `${model.url}/v1`, api: 'openai-completions', apiKey: 'dummy', models: [{ id: 'scripted' }] };
  writeJson(join(home, '.pi/agent/models.json'), { providers: { mock } });
  writeJson(join(home, '.pi/agent/settings.json'), {
    defaultProvider: 'mock',
    defaultModel: 'scripted',
    compaction: { keepRecentTokens: 10 },
    ...settings,
  });
  const sessions = join(home, '.pi/agent/sessions');
  const firstSession = () => readdirSync(sessions, { recursive: true }).find((file) => file.endsWith('.jsonl'));

  return {
    name: 'pi',
    skillsDir: '.agents/skills',
    mention: (skill) => `/skill:${skill}`,
    tools: {
      load: (skill, dir = `${project}/.agents/skills/${skill}`) => ({
        name: 'read',
        input: { path: `${dir}/SKILL.md` },
      }),
      shell: (command, options) => ({ name: 'bash', input: { command, ...options } }),
      read: (path) => ({ name: 'read', input: { path } }),
      write: (path, text) => ({ name: 'write', input: { path, content: `${text}\n` } }),
      edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
    },
    async turn(prompt, { resume, fork, interrupt } = {}) {
      const flags = fork ? ['--fork', join(sessions, firstSession())] : resume ? ['--continue'] : [];
      const result = await runTurn([...program, '--mode', 'json', ...flags, prompt], { cwd: project, env, interrupt });
      return { ...result, session: 'latest' };
    },
    async compact(session) {
      const asked = model.requests.length;
      const lines = [['/compact', () => model.requests.length > asked]];
      const options = { cwd: project, env, ready: /scripted/, lines, quit: '/quit' };
      return { ...(await inTerminal([...program, '--continue'], options)), session };
    },
  };
}
