// What the recordings do not hold. Each record is read with fresh state, as it is live.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { reconstruct } from '../../../core/lifecycle/reconstruct.js';
import { AdapterTrial } from '../../../core/test-kit/run-adapter.js';
import { CLAUDE_HOOK_EVENTS, claudeHooks } from '../../../plugins/agents/claude-code/hooks.js';
import { claudeOtel } from '../../../plugins/agents/claude-code/otel.js';
import { CODEX_HOOK_EVENTS, codexHooks } from '../../../plugins/agents/codex/hooks.js';
import { codexOtel } from '../../../plugins/agents/codex/otel.js';
import { codexSkillInFolder } from '../../../plugins/agents/codex/skills-layout.js';
import { QODER_HOOK_EVENTS, qoderHooks } from '../../../plugins/agents/qoder/hooks.js';
import { FIXTURES, scenariosOf } from '../../support/sandbox.js';

const FORMATS = [claudeHooks, claudeOtel, codexHooks, codexOtel, qoderHooks];

function adapt(format, record, time) {
  const adaptation = new AdapterTrial(format, format.begin(''));
  const rejected = adaptation.push(record, { position: time * 1000, time, time_source: 'received' });
  return { rejected, unknown: adaptation.tally.unknown, events: adaptation.take().events };
}

/** Each step is a format and a record, and they arrive a second apart. */
function sessionOf(...steps) {
  const events = steps.flatMap(([format, record], at) => adapt(format, record, (at + 1) * 1000).events);
  return reconstruct({
    events,
    skills: { sightings: [], versions: new Map() },
    traits: events[0].agent === 'codex' ? { skillInFolder: codexSkillInFolder } : {},
    capabilities: new Map(FORMATS.map((format) => [format.name, format.capabilities])),
  });
}

const hook =
  (format, common) =>
  (hook_event_name, more = {}) => [format, { session_id: 's', cwd: '/p', hook_event_name, ...common, ...more }];
const claude = hook(claudeHooks, { prompt_id: 't1' });
const codex = hook(codexHooks, { turn_id: 't1' });
const qoder = hook(qoderHooks, { transcript_path: '/home/dev/.qoder/projects/-p/s.jsonl' });

const log =
  (format, session) =>
  (name, more = {}) => [format, { signal: 'log', attributes: { [session]: 's', 'event.name': name, ...more } }];
const claudeLog = log(claudeOtel, 'session.id');
const codexLog = log(codexOtel, 'conversation.id');

const load = { tool_name: 'Skill', tool_input: { skill: 'prune' }, tool_use_id: 'c1' };
const script = { tool_name: 'Bash', tool_input: { command: '/p/skills/prune/scripts/cut.sh' }, tool_use_id: 'c2' };
const loaded = (agent) => [
  agent('UserPromptSubmit', { prompt: 'Prune.' }),
  agent('PreToolUse', load),
  agent('PostToolUse', { ...load, tool_response: { success: true, commandName: 'prune' } }),
];

describe.each([
  ['claude-code', claudeHooks, CLAUDE_HOOK_EVENTS],
  ['codex', codexHooks, CODEX_HOOK_EVENTS],
])('the hooks of %s', (agent, format, registered: readonly string[]) => {
  const logs = scenariosOf(agent).map((scenario) =>
    fs
      .readFileSync(path.join(FIXTURES, agent, scenario, 'hooks.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

  test('give the same ids whenever they arrive, but for stops, and only from registered events', () => {
    const lasting = ({ events }) => events.filter(({ fact }) => !fact.type.endsWith('.ended')).map(({ id }) => id);
    for (const payload of logs.flat()) {
      const [early, late] = [adapt(format, payload, 1), adapt(format, payload, 2)];
      expect(lasting(late)).toEqual(lasting(early));
      for (const event of early.events) expect(event).toMatchObject({ project: payload.cwd, time_source: 'received' });
      if (early.events.length > 0) expect(registered).toContain(payload.hook_event_name);
    }
  });

  test("are told from other agents'", () => {
    for (const payloads of logs)
      expect(FORMATS.filter((each) => payloads.some((payload) => each.recognises(payload)))).toEqual([format]);
  });
});

test('no agent is asked for an event whose hook replaces its own action', () => {
  expect([...CLAUDE_HOOK_EVENTS, ...CODEX_HOOK_EVENTS, ...QODER_HOOK_EVENTS].join()).not.toContain('Worktree');
});

test.each([claude, codex, qoder])('a bad payload is refused by its cause, and a new event is counted', (agent) => {
  const read = (event, more?) => adapt(...(agent(event, more) as [unknown, unknown]), 1);
  expect(read('Stop', { session_id: 7 }).rejected).toBe('it has no session_id');
  expect(read('PreToolUse').rejected).toBe('it has no tool_use_id');
  expect(read(undefined).rejected).toBe('it has no hook_event_name');
  expect(read('FutureEvent')).toEqual({ rejected: undefined, unknown: { FutureEvent: 1 }, events: [] });
  expect(read('PostToolUse', { tool_use_id: 'c', tool_input: 3, tool_response: null }).rejected).toBeUndefined();
});

describe('Claude Code', () => {
  test.each([
    ['simplify', 'bundled', ['simplify']],
    ['doctor', 'builtin', []],
  ])('/%s, which is %s', (name, source, skills) => {
    const typed = { expansion_type: 'slash_command', command_name: name, command_source: source };
    const told = { 'skill.name': name, 'skill.source': source, invocation_trigger: 'user-slash' };
    for (const step of [claude('UserPromptExpansion', typed), claudeLog('skill_activated', told)])
      expect(sessionOf(claude('UserPromptSubmit'), step).runs.map((run) => run.skill)).toEqual(skills);
  });

  test.each(['custom_skill', 'third-party'])('%s is never a skill', (name) => {
    const steps = ['skill_activated', 'api_request'].map((event) => claudeLog(event, { 'skill.name': name }));
    expect(sessionOf(...steps).runs).toEqual([]);
  });

  test('an output that reads like a refusal is none, and a real refusal is one', () => {
    const text = 'This command requires a sharp saw';
    const batch = claude('PostToolBatch', { tool_calls: [{ ...script, tool_response: text }] });
    const ran = claude('PostToolUse', { ...script, tool_response: { stdout: text } });
    const statusAfter = (...steps) =>
      sessionOf(...loaded(claude), claude('PreToolUse', script), ...steps).runs[0]?.resources[0]?.status;
    expect([statusAfter(ran, batch), statusAfter(batch)]).toEqual(['ok', 'denied']);
  });

  test('the launch of a background command is not its success', () => {
    const tool_input = JSON.stringify({ ...script.tool_input, run_in_background: true });
    const launch = claudeLog('tool_result', { tool_name: 'Bash', tool_use_id: 'c2', success: 'true', tool_input });
    expect(sessionOf(...loaded(claude), launch).runs[0]?.resources).toMatchObject([{ status: 'unknown' }]);
  });
});

describe('Codex', () => {
  const read = { tool_name: 'Bash', tool_input: { command: 'cat .agents/skills/prune/SKILL.md' }, tool_use_id: 'c1' };
  const opening = [codex('UserPromptSubmit'), codex('PreToolUse', read), codex('PostToolUse', read)];
  const request = (status, more = {}) => codex('PostModelRequest', { kind: 'sampling', status, ...more });

  test('a model error ends the turn, unless a retry cures it', () => {
    const cured = [request('completed', { response_id: 'r', token_usage: { output_tokens: 5 } }), codex('Stop')];
    expect(sessionOf(...opening, request('failed')).runs[0]?.outcome.reported).toBe('failed');
    expect(sessionOf(...opening, request('failed'), ...cured).runs[0]?.outcome.reported).toBe('completed');
  });

  test("telemetry's request, which has no turn id, joins the turn that follows it", () => {
    const prompt = (second) =>
      codexLog('codex.user_prompt', { 'event.timestamp': new Date(second * 1000).toISOString() });
    const { session, runs } = sessionOf(
      prompt(1),
      ...opening,
      codex('Stop'),
      prompt(6),
      codex('Stop', { turn_id: 't2' }),
    );
    expect([session.turns, runs.map((run) => run.verdict)]).toEqual([2, ['ok']]);
  });

  test('its guess opens no run', () => {
    const guess = codexLog('codex.skill_invocation', { 'skill.name': 'prune', 'skill.invocation_type': 'implicit' });
    expect(sessionOf(guess).runs).toEqual([]);
  });
});

describe('Qoder, from its documented payloads', () => {
  const runsAfter = (...steps) =>
    sessionOf(...loaded(qoder), qoder('PreToolUse', script), ...steps, qoder('Stop')).runs;

  test.each([
    ['PostToolUse', { tool_response: { stdout: '', exitCode: 0 } }, 'ok', 0, 'ok'],
    ['PostToolUse', { tool_response: {} }, 'unknown', null, 'ok'],
    ['PostToolUseFailure', { error: 'Exit code 3' }, 'failed', 3, 'failed'],
    ['PostToolUseFailure', { error: 'It broke.' }, 'failed', null, 'failed'],
    ['PostToolUseFailure', { is_interrupt: true }, 'unknown', null, 'ok'],
    ['PermissionDenied', { reason: 'No.' }, 'denied', null, 'ok'],
  ])('%s %j', (event, more, status, exit_code, verdict) => {
    expect(runsAfter(qoder(event, { ...script, ...more }))).toMatchObject([
      { skill: 'prune', verdict, resources: [{ path: 'scripts/cut.sh', status, exit_code }] },
    ]);
  });

  test('each prompt opens a turn, though the two are alike', () => {
    const again = { ...load, tool_use_id: 'c3' };
    const second = [qoder('UserPromptSubmit', { prompt: 'Prune.' }), qoder('PostToolUseFailure', again)];
    const runs = runsAfter(qoder('Stop'), ...second);
    expect(runs.map((run) => [run.loaded, run.verdict])).toEqual([
      [true, 'ok'],
      [false, 'failed'],
    ]);
  });

  test("a subagent's work belongs to the run that started it", () => {
    const inside = (event, more = {}) => qoder(event, { agent_id: 'a', ...more });
    const work = [inside('SubagentStart'), inside('PreToolUse', script), inside('SubagentStop')];
    expect(sessionOf(...loaded(qoder), ...work, qoder('Stop')).runs).toMatchObject([{ verdict: 'ok', tool_calls: 1 }]);
  });

  test('its payloads are recognised, with or without a transcript', () => {
    const [, payload] = qoder('PreToolUse', load) as [unknown, Record<string, unknown>];
    expect(FORMATS.filter((format) => format.recognises(payload))).toEqual([qoderHooks]);
    expect(qoderHooks.recognises({ ...payload, transcript_path: undefined })).toBe(true);
  });
});
