import { describe, expect, test } from 'vitest';
import { reconstruct } from '../../../../core/lifecycle/reconstruct.js';
import { claudeHooks } from '../../../../plugins/agents/claude-code/hooks.js';
import { claudeOtel } from '../../../../plugins/agents/claude-code/otel.js';
import { claudeTranscript } from '../../../../plugins/agents/claude-code/transcript.js';
import { scannedRuns, withRuntime } from '../../../support/in-process.js';
import type { Loose } from '../../../support/otlp-backend.js';
import { adapt } from '../../../support/replay.js';
import { Sandbox } from '../../../support/sandbox.js';
import { PROJECT, START, dirOf, gist, skill } from '../../../support/story.js';
import { Transcript } from '../../../support/transcript.js';

const SOW = '/opt/garden/skills/sow';
const installed = skill('garden:sow', [], { path: SOW, scope: 'plugin', project: null });
installed.version.name = 'plant';

const session = () => new Transcript('s1', { promptId: 'p1' });
const called = (file, name, dir) => file.tool('Skill', { skill: name }, `Launching skill: ${name}`).instructions(dir);
const text = (file, body) => file.user([{ type: 'text', text: body }], { isMeta: true });

const hook = (hook_event_name, more) => ({ session_id: 's1', prompt_id: 'p1', cwd: PROJECT, hook_event_name, ...more });
const typedHook = (command_name, command_source) =>
  hook('UserPromptExpansion', { expansion_type: 'slash_command', command_name, command_source });
const callHook = (name) => hook('PostToolUse', { tool_name: 'Skill', tool_use_id: name, tool_input: { skill: name } });

let logged = 0;
const log = (name, more) => ({
  signal: 'log',
  attributes: {
    'event.name': name,
    'event.timestamp': new Date(START + logged++).toISOString(),
    'session.id': 's1',
    'prompt.id': 'p1',
    ...more,
  },
});
const activated = (name, source, more = {}) =>
  log('skill_activated', { 'skill.name': name, 'skill.source': source, ...more });
const result = (skill_name) =>
  log('tool_result', { tool_name: 'Skill', success: 'true', tool_parameters: JSON.stringify({ skill_name }) });
const tag = (name) => log('api_request', { 'skill.name': name });

function runsOf({ file, hooks = [], logs = [], skills = [] }: Loose) {
  const channels = [
    [claudeTranscript, file?.rows ?? []],
    [claudeHooks, hooks],
    [claudeOtel, logs],
  ];
  return reconstruct({
    events: channels.flatMap(([format, records]) => adapt(format, records).events),
    skills: {
      sightings: skills.map((each) => each.sighting),
      versions: new Map(skills.map(({ version }) => [version.digest, version])),
    },
    traits: {},
    capabilities: new Map(channels.map(([format]) => [format.name, format.capabilities])),
  }).runs;
}
const namesOf = (given) => runsOf(given).map((run) => run.skill);

describe("a plugin's skill", () => {
  const everyName = (file) =>
    ['sow', 'plant', 'garden:plant', 'garden:sow'].reduce((to, name) => called(to, name, SOW), file);

  test.each([
    ['the catalog', { file: everyName(session().user('Go.')), skills: [installed] }],
    ['its folder', { file: everyName(session().user('Go.')) }],
    ['the listing', { file: called(session().user('Go.').offer('- garden:sow: Sows.'), 'plant', SOW) }],
    ['hooks', { hooks: ['sow', 'plant', 'garden:plant', 'garden:sow'].map(callHook), skills: [installed] }],
    [
      'a hook beside the session',
      {
        file: session().typed('sow').instructions(SOW).offer('- garden:sow: Sows.'),
        hooks: [typedHook('sow', 'plugin')],
      },
    ],
    [
      'telemetry',
      { logs: [activated('plant', 'plugin', { 'plugin.name': 'garden' }), result('plant'), tag('garden:sow')] },
    ],
  ])('is one run under its full name, by %s', (_, given) => expect(namesOf(given)).toEqual(['garden:sow']));

  test('has the attempt at its short name that was refused', () => {
    const file = session()
      .user('Go.')
      .offer('- garden:sow: Sows.')
      .tool('Skill', { skill: 'sow' }, 'Unknown skill: sow', true);
    expect(runsOf({ file: called(file, 'garden:sow', SOW) })).toMatchObject([
      { skill: 'garden:sow', loaded: true, activation: { failed_attempts: ['unknown_skill'] } },
    ]);
  });

  test.each([
    ['an unlisted skill', { file: session().typed('sow').instructions(dirOf('sow')).offer('- garden:sow: Sows.') }],
    ['a command file', { file: text(session().typed('sow'), 'Sow.').offer('- garden:sow: Sows.') }],
    ['a hook', { hooks: [typedHook('sow', 'userSettings')] }],
    ['telemetry', { logs: [activated('sow', 'userSettings'), result('sow')] }],
  ])('does not take the name of %s', (_, given) => expect(namesOf({ ...given, skills: [installed] })).toEqual(['sow']));

  test('is told from a skill of its short name by tags alone', () =>
    expect(namesOf({ logs: [tag('sow'), tag('garden:sow')] })).toEqual(['sow', 'garden:sow']));

  test('is found by its short name only while no other skill has that name', async () => {
    const box = new Sandbox();
    const save = (id, dir) =>
      box.write(`.claude/projects/p/${id}.jsonl`, String(called(new Transcript(id).user('Go.'), 'sow', dir).say()));
    const found = async () => {
      await scannedRuns(box);
      return withRuntime(box, async ({ ask }) => (await ask('runs', { skill: 'sow' })).map((run) => run.skill));
    };
    save('a', `${box.home}/.claude/plugins/cache/town/garden/1.0.0/skills/sow`);
    expect(await found()).toEqual(['garden:sow']);
    save('b', dirOf('sow'));
    expect(await found()).toEqual(['sow']);
  });
});

describe('a command file', () => {
  const STEPS = '1. Run `make ship`.\n';

  test('is a run, typed or called, and is checked against its text', () => {
    const typed = text(session().typed('ops:ship'), STEPS).sh('make ship').say();
    const asked = text(session().user('Go.').tool('Skill', { skill: 'ops:ship' }), STEPS)
      .sh('ls')
      .say();
    const runs = [typed, asked].flatMap((file) => runsOf({ file }));
    expect(runs.map((run) => [run.skill, run.activation.mode, run.adherence, run.version?.basis])).toEqual([
      ['ops:ship', 'user', 'followed', 'session'],
      ['ops:ship', 'tool', 'deviated', 'session'],
    ]);
  });

  test.each([
    ['a built-in prompt', text(session().typed('init'), STEPS)],
    ['a built-in prompt that the model calls', text(session().user('Go.').tool('Skill', { skill: 'init' }), STEPS)],
    [
      'a local command',
      text(session().typed('context').user('<local-command-stdout>Used</local-command-stdout>'), STEPS),
    ],
    ['a local command with no output', text(session().user('<command-name>/clear</command-name>'), STEPS)],
    [
      'a local command that fails',
      session().typed('compact').user('<local-command-stderr>Error</local-command-stderr>'),
    ],
    ['a row injected after the answer', text(session().typed('unheard').say(), STEPS)],
  ])('%s is none', (_, file) => expect(namesOf({ file })).toEqual([]));
});

test.each([
  ['a typed hook', { hooks: [typedHook('review', 'projectSettings')] }, 1],
  ['a call hook and the catalog', { hooks: [callHook('review')], skills: [skill('review')] }, 1],
  ['telemetry', { logs: [activated('review', 'userSettings'), result('review')] }, 1],
  ['private telemetry', { logs: [activated('custom_skill', 'userSettings'), tag('review')] }, 1],
  ["the built-in's hooks", { hooks: [typedHook('review', 'builtin'), callHook('review')] }, 0],
  ["the built-in's telemetry", { logs: [activated('review', 'builtin'), result('review'), tag('review')] }, 0],
])("whether `review` is the user's own skill shows in %s", (_, given, runs) =>
  expect(namesOf(given)).toEqual(Array(runs).fill('review')),
);

test.each([
  ['Error: Bash command permission check failed for pattern "!`ls`": needs approval', 'denied'],
  ['Shell command failed for pattern "!`ls`": [stderr]', 'error'],
])('a typed skill that ends in %j failed to load, whatever the live channels said', (message, reason) => {
  const content = `<local-command-stderr>${message}</local-command-stderr>`;
  const live = {
    hooks: [typedHook('sow', 'projectSettings')],
    logs: [activated('sow', 'projectSettings', { invocation_trigger: 'user-slash' })],
  };
  for (const given of [
    { file: session().typed('sow').user(content) },
    { file: session().typed('sow').row({ type: 'system', subtype: 'local_command', content }), ...live },
  ])
    expect(runsOf(given).map((run) => [gist(run), run.activation.mode, run.activation.failed_attempts])).toEqual([
      ['failed activation not_loaded', 'user', [reason]],
    ]);
});
