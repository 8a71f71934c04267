// Runs inside the namespace: plays one scenario and leaves hooks.jsonl and take.json in the working folder.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { agents, startModel } from '../e2e/agents/index.mjs';
import { copyFromNursery, HOME, PROJECT, plantProject, put } from './garden.mjs';
import { scenarios } from './scenarios/index.mjs';
import { stageFor } from './scenarios/stage.mjs';

const SHARED_EVENTS = `SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PermissionRequest SubagentStart
  SubagentStop PreCompact PostCompact Stop Interrupt`;
// Never WorktreeCreate: a hook on it replaces Claude Code's own action.
const EVENTS = {
  'claude-code': `${SHARED_EVENTS} UserPromptExpansion PostToolUseFailure PostToolBatch PermissionDenied StopFailure CwdChanged`,
  codex: `${SHARED_EVENTS} PostModelRequest`,
  'gemini-cli': 'SessionStart SessionEnd BeforeAgent AfterAgent AfterTool',
  'copilot-cli': `SessionStart SessionEnd UserPromptSubmit PostToolUse PostToolUseFailure SubagentStart SubagentStop Stop
    ErrorOccurred PreCompact`,
};

function logHooks({ name, hooksFile }) {
  const command = `${import.meta.dirname}/log-hook.sh ${resolve('hooks.jsonl')}`;
  const copilot = name === 'copilot-cli';
  const entry = copilot ? { type: 'command', bash: command } : { hooks: [{ type: 'command', command }] };
  const hooks = Object.fromEntries(EVENTS[name].split(/\s+/).map((event) => [event, [entry]]));
  const settings = existsSync(hooksFile) ? JSON.parse(readFileSync(hooksFile, 'utf8')) : {};
  put(hooksFile, JSON.stringify({ ...settings, ...(copilot && { version: 1 }), hooks }));
}

const [agentName, name] = process.argv.slice(2);
const scenario = scenarios[name];
plantProject(agentName, PROJECT);
copyFromNursery('data', join(PROJECT, 'data'));
const commit = 'git init -qb main && git add . && git -c user.name=dev -c user.email=dev@example.com commit -qm Start';
execFileSync('sh', ['-c', commit], { cwd: PROJECT });

const model = await startModel();
const telemetry = { url: model.url, content: true, ...scenario.telemetry };
const agent = agents[agentName]({ home: HOME, project: PROJECT, model, telemetry, ...scenario.options });
const { prepare, links, turns, runs } = scenario.script(stageFor(agent));
await prepare?.();
for (const [path, target] of Object.entries(links ?? {})) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}
if (agent.hooksFile) logHooks(agent);

const results = [];
for (const turn of turns) {
  const session = results.at(-1)?.session;
  model.play(turn.steps ?? [], turn.subagent);
  if (turn.compact) await agent.trustHooks?.();
  const options = { [turn.fork ? 'fork' : 'resume']: session, interrupt: turn.interrupt, bypassHookTrust: true };
  const result = await (turn.compact ? agent.compact(session) : agent.turn(turn.prompt, options));
  if (model.unplayed() > 0 || (result.code !== 0 && !turn.cutOff)) {
    throw new Error(`Turn ${results.length + 1} left ${model.unplayed()} steps unplayed: ${JSON.stringify(result)}`);
  }
  results.push(result);
}
model.close();
// pi's extension hands its last rows to a process that outlives it.
if (agentName === 'pi') await sleep(500);

const served = model.requests.filter(({ id }) => id).map(({ id, tokens, thread }) => ({ id, tokens, thread }));
const otlp = model.otlp.map((post) => ({ ...post, body: post.body.toString('base64') }));
writeFileSync('take.json', JSON.stringify({ runs, links, results, served, otlp }));
