import { describe, expect, test } from 'vitest';
import { scriptedCalls } from '../../../../plugins/agents/codex/code-mode.js';
import { codexRollout } from '../../../../plugins/agents/codex/rollout.js';
import { codexSkillInFolder } from '../../../../plugins/agents/codex/skills-layout.js';
import { adapt, replay } from '../../../support/replay.js';
import { PROJECT, REPORT, START, gist } from '../../../support/story.js';

const DIR = `${PROJECT}/.agents/skills/report`;
const skills = [{ ...REPORT, sighting: { ...REPORT.sighting, path: DIR, real_path: DIR } }];
const PATCH = '*** Begin Patch\n*** Add File: out/report.md\n+x\n*** End Patch';
const STEPS = [
  `cat ${DIR}/SKILL.md`,
  `cat ${DIR}/notes.md`,
  `${DIR}/bin/sum.sh > out/report.md`,
  `${DIR}/bin/check.sh`,
];

const meta = (id, more = {}) => ({ type: 'session_meta', payload: { id, cwd: PROJECT, ...more } });
const event = (type, more = {}) => ({ type: 'event_msg', payload: { type, ...more } });
const item = (type, more) => ({ type: 'response_item', payload: { type, ...more } });
const turn = (turn_id, ...records) => [
  event('task_started', { turn_id }),
  event('user_message', { message: 'Go.' }),
  ...records.flat(),
  event('task_complete', { turn_id }),
];
const tokens = (total_tokens) =>
  event('token_count', {
    info: { total_token_usage: { total_tokens }, last_token_usage: { input_tokens: 90, output_tokens: 10 } },
  });
const injected = (more = {}) =>
  item('message', {
    role: 'user',
    content: [{ text: `<skill>\n<name>report</name>\n<path>${DIR}/SKILL.md</path>\nDo it.\n</skill>` }],
    ...more,
  });

let calls = 0;
const call = (name, input, output, call_id = `call${calls++}`) => [
  typeof input === 'string'
    ? item('custom_tool_call', { name, call_id, input })
    : item('function_call', { name, call_id, arguments: JSON.stringify(input) }),
  item('function_call_output', { call_id, output }),
];
const exec = (cmd, code = 0) =>
  call('exec_command', { cmd }, `Wall time: 0 seconds\nProcess exited with code ${code}\nOutput:\n`);

const dated = (records, start) =>
  records.flat().map((record, at) => ({ timestamp: new Date(start + at).toISOString(), ...record }));
const read = (...files) =>
  replay(
    codexRollout,
    files.map((file, at) => dated(file, START + at * 1000)),
    { skills, traits: { skillInFolder: codexSkillInFolder } },
  );
const runOf = (...records) => read([meta('s'), turn('t', ...records)]).runs[0];

const SPELLINGS = {
  shell: (cmd, code) =>
    call(
      'shell',
      { command: ['bash', '-lc', cmd], workdir: PROJECT },
      JSON.stringify({ output: '', metadata: { exit_code: code } }),
    ),
  shell_command: (command, code) =>
    call('shell_command', { command }, `Exit code: ${code}\nWall time: 0 seconds\nOutput:\nExit code: 7`),
  exec_command: exec,
  'code mode': (cmd, code) =>
    call('exec', `text(await tools.exec_command({ cmd: ${JSON.stringify(cmd)} }))`, [
      { text: 'Script completed\nOutput:\n' },
      { text: `{"chunk_id":"a","exit_code":${code},"output":""}` },
    ]),
};

describe.each(Object.entries(SPELLINGS))('%s, without items', (_, run) => {
  const attempt = (code) => runOf(...STEPS.map((step) => run(step, step.includes('sum') ? code : 0)));
  test('a clean run is quiet, and a failing script has its code', () => {
    expect([gist(attempt(0)), attempt(0).outcome.verification]).toEqual(['ok', 'passed']);
    expect(attempt(3).summary).toContain('bin/sum.sh exited 3.');
  });
  test('a failed read of SKILL.md is a failed load', () => expect(runOf(run(STEPS[0], 1)).loaded).toBe(false));
});

test('a call that is recorded both as made and as run counts once', () => {
  const [made, answered] = call('exec_command', { cmd: STEPS[2] }, 'Process exited with code 0\nOutput:\n', 'both');
  const ran = event('exec_command_end', {
    call_id: 'both',
    command: ['bash', '-lc', STEPS[2]],
    cwd: PROJECT,
    exit_code: 0,
  });
  expect(runOf(injected(), made, ran, answered).resources).toHaveLength(1);
});

test('a command that outlives its call gets its code from the poll that sees it end', () => {
  const going = 'Process running with session ID 42\nOutput:\n';
  const started = [
    injected(),
    call('exec_command', { cmd: STEPS[2] }, going),
    call('write_stdin', { session_id: 42 }, going),
  ];
  expect(runOf(...started).resources).toMatchObject([{ status: 'unknown' }]);
  expect(
    runOf(...started, call('write_stdin', { session_id: 42 }, 'Process exited with code 5\nOutput:\n')).resources,
  ).toMatchObject([{ exit_code: 5 }]);
});

test.each([
  ['Exit code: 0\nOutput:\nSuccess.', ['out/report.md']],
  ['apply_patch verification failed: no such line', []],
  ['patch rejected by user', []],
])('a patch that ends with %j writes %j', (output, written) => {
  expect(runOf(injected(), call('apply_patch', PATCH, output)).artifacts.map((each) => each.path)).toEqual(written);
});

test('one code among the several calls of a script is put down to none, and raises no alarm', () => {
  const script = STEPS.map((cmd) => `await tools.exec_command({ cmd: '${cmd}' });`).join('\n');
  const run = runOf(call('exec', script, '{"chunk_id":"a","exit_code":1}'));
  expect([gist(run), run.outcome.verification]).toEqual(['ok', 'unknown']);
});

test.each([
  ['const d = "/a"; await tools.exec_command({ cmd: `cat ${d}/b` + ".md" })', [{ steps: [{ reads: ['/a/b.md'] }] }]],
  ['await tools.exec_command({ cmd: "cat b", workdir: "/w" })', [{ steps: [{ reads: ['/w/b'] }] }]],
  ['await tools.exec_command({ cmd: pick() })', [{ opaque: true }]],
  ['// tools.exec_command({ cmd: "ls" })\ntext("tools.exec_command({})")', []],
  ['await tools.exec_command({ cmd: "ls" ', []],
])('the script %j', (script, expected) => expect(scriptedCalls(script, PROJECT)).toMatchObject(expected));

test('token_count counts a response once, and gives way to usage records', () => {
  const output = (...records) => read([meta('s'), turn('t', ...records)]).sessions[0].tokens.output;
  expect(output(event('token_count', { info: null }), tokens(100), tokens(100), tokens(200))).toBe(20);
  expect(
    output({ type: 'token_usage_record', payload: { response_id: 'r', usage: { output_tokens: 7 } } }, tokens(100)),
  ).toBe(7);
});

test('without turn ids, each prompt is a turn', () => {
  const { runs } = read([meta('s'), ...[1, 2].map(() => turn(undefined, ...STEPS.map((step) => exec(step))))]);
  expect(runs.map(gist)).toEqual(['ok', 'ok']);
});

test('a fork that replays its parent with new times counts only what it adds', () => {
  const parent = [meta('p'), turn('t1', injected(), ...STEPS.map((step) => exec(step)), tokens(100))];
  const fork = [meta('f', { forked_from_id: 'p' }), ...parent, turn('t2', exec(STEPS[0]), tokens(200))];
  const { runs, sessions } = read(parent, fork);
  expect(runs.map((run) => [run.session_id, run.turn_id])).toEqual([
    ['p', 't1'],
    ['f', 't2'],
  ]);
  expect(sessions.map((session) => [session.forked_from, session.tokens.output])).toEqual([
    [null, 10],
    ['p', 10],
  ]);
});

test("a subagent's copy of its parent opens no run, with or without a mark where it ends", () => {
  const opening = [event('task_started', { turn_id: 't' }), injected()];
  const source = { subagent: { thread_spawn: { parent_thread_id: 'p' } } };
  const work = turn('own', ...STEPS.slice(1).map((step) => exec(step)));
  for (const subagent_history_start_ordinal of [5, undefined]) {
    const child = [
      meta('c', { source, subagent_history_start_ordinal }),
      meta('p'),
      ...opening,
      event('turn_aborted', { turn_id: 't' }),
      ...work,
    ];
    const { runs } = read(
      [meta('p'), ...opening, event('task_complete')],
      child.map((record, ordinal) => ({ ordinal, ...record })),
    );
    expect(runs.map(gist)).toEqual(['ok']);
  }
});

test("a skill that the user pasted, and a SKILL.md that the user's own command showed, are no run", () => {
  const pasted = injected({ internal_chat_message_metadata_passthrough: { content_item_kinds: ['user.text'] } });
  const own = event('item_completed', {
    item: {
      type: 'CommandExecution',
      id: 'u',
      source: 'user_shell',
      command: ['cat', `${DIR}/SKILL.md`],
      exit_code: 0,
    },
  });
  expect(runOf(pasted, own)).toBeUndefined();
});

test('records before session_meta are refused, and unknown kinds are counted', () => {
  const { refusals, adaptation } = adapt(codexRollout, [event('task_started'), meta('s'), event('telepathy')]);
  expect([refusals, adaptation.tally.unknown]).toEqual([['it comes before any session_meta record'], { telepathy: 1 }]);
});

test('a script shows the plans and subagents that it spells out', () => {
  const script = `await tools.update_plan({ plan: [{ step: 'Read', status: 'completed' }] });
    await tools.spawn_agent({ task_name: 'review_changes', message: 'Go.' });`;
  expect(scriptedCalls(script, PROJECT)).toMatchObject([{ todo: 'completed' }, { subagent: { role: 'review' } }]);
});
