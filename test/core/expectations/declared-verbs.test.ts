import { describe, expect, test } from 'vitest';
import { anyIn } from '../../../core/model/expectation.js';
import { FILES, withFile } from './support.js';

const apply = (text, extracted: object[] = []) =>
  withFile(text, { files: FILES, expectations: extracted, line_words: ','.repeat(19) });
/** The first entry is on line 2. */
const file = (...entries) => `expectations:\n${entries.map((entry) => `  - { ${entry} }\n`).join('')}`;
const command = (target) => ({ kind: 'command', target });
const [A, B] = [command('make a'), command('make b')];
const BAN = { strength: 'prohibited' };

test.each([
  ['run: git  push', command('git push')],
  ['run: ./scripts/count.py', { kind: 'resource', target: 'scripts/count.py', action: 'execute' }],
  [
    'run: scripts/count.py init',
    { kind: 'resource', target: 'scripts/count.py', action: 'execute', subcommand: 'init' },
  ],
  ['run: scripts/proof.sh, fails: true', { kind: 'verification', target: 'scripts/proof.sh', fails: true }],
  ['run: {any: test}, fails: true', { ...anyIn('verification', 'test'), fails: true }],
  ['run: {any: lint}', anyIn('command', 'lint')],
  ['run: tmux send-keys', command('tmux send-keys')],
  ['read: docs/*.md, in_project: true', { kind: 'tool', target: 'docs/*.md', action: 'read' }],
  ['read: {any: document}', { ...anyIn('tool', 'document'), action: 'read' }],
  ['ask: user, waits: approval', { ...anyIn('question', 'any'), waits: 'approval' }],
  ['run: {any: inspection}', anyIn('command', 'inspect')],
  ['run: git push, flags: [-f, --force]', { ...command('git push'), flags: ['-f', '--force'] }],
  ['verify: npm test', { kind: 'verification', target: 'npm test' }],
  ['verify: {any: lint}', anyIn('verification', 'lint')],
  ['read: references/tone.md', { kind: 'resource', target: 'references/tone.md', action: 'read' }],
  ['use: assets/letter.html', { kind: 'resource', target: 'assets/letter.html' }],
  ['write: test, by_script: true', { kind: 'output', target: 'test', by_script: true }],
  ['write: {any: test}, own_thread: true', { ...anyIn('output', 'test'), own_thread: true }],
  ['dispatch: kit:critic', { kind: 'subagent', target: 'kit:critic' }],
  ['dispatch: {any: reviewer}, focus: spec', { ...anyIn('subagent', 'review'), focus: 'spec' }],
  ['load: plan', { kind: 'skill', target: 'plan' }],
  ['ask: user, at_least: 2, skill_line: 20', { ...anyIn('question', 'any'), at_least: 2, skill_line: 20 }],
  ['call: WebSearch, strength: conditional', { kind: 'tool', target: 'WebSearch', strength: 'conditional' }],
  ['call: {any: todo}', anyIn('tool', 'todo')],
  ['call: Skill', anyIn('skill', 'any')],
  ['kind: tool, target: Skill', anyIn('skill', 'any')],
  ['kind: question, target: user, skill_line: 3', { ...anyIn('question', 'any'), skill_line: 3 }],
  ['kind: subagent, target: critic, after: {run: make a}', { kind: 'subagent', target: 'critic', follows: [A] }],
  ['any_of: [{run: make a}, {run: make b}]', { ...A, any_of: [B] }],
  ['never: [{run: make a}, {run: make b}]', { ...A, ...BAN, any_of: [B] }],
  ['never: {run: make a}, before: {run: make b}', { ...A, ...BAN, precedes: [B] }],
  ['run: make a, before: [{run: make b}], after: {run: make b}', { ...A, precedes: [B], follows: [B] }],
  ['run: make a, for_each: {run: make b}, only_if: {run: make b}', { ...A, for_each: B, only_if: [B] }],
])('%s compiles', (entry, expected) =>
  expect(apply(file(entry))).toEqual({
    problems: [],
    expectations: [{ strength: 'required', line: 2, file: 'expectations.yaml', ...expected }],
  }),
);

test('`before` finds the skill tool by the target that it compiles to', () => {
  const { expectations } = apply(file('kind: command, target: make, before: Skill', 'kind: tool, target: Skill'));
  expect(expectations[0].before).toEqual([expectations[1].target]);
});

test.each([
  [['skill_line: 3'], 'needs a verb'],
  [['runs: hunter2'], 'Unknown key'],
  [['run: make, write: a.md'], 'both `run` and `write`'],
  [['run: make, never: true'], '`never` needs an action'],
  [['never: hunter2'], '`never` needs an action'],
  [['never: {}'], 'needs one of these verbs'],
  [['never: {run: make, ask: user}'], 'one verb'],
  [['never: {run: make, before: {ask: user}}'], 'keys of an action'],
  [['never: {run: make}, own_thread: true'], 'inside the action'],
  [['never: {run: make}, strength: required'], 'Remove `strength`'],
  [['never: {run: make}, at_least: 2'], 'nothing on a ban'],
  [['never: {run: make}, for_each: {ask: user}'], 'nothing on a ban'],
  [['never: {run: make}, before: {ask: user}, after: {ask: user}'], 'also ends it'],
  [['any_of: [{run: make}]'], 'two or more'],
  [['run: the hunter2 tests'], 'not a description'],
  [['write: any source file'], 'test, source, document, change, file'],
  [['write: {any: hunter2}'], 'test, source, document, change, file'],
  [['read: {any: build}'], 'bundled file'],
  [['read: docs/plan.md'], 'in_project'],
  [['run: make, in_project: true'], 'only for `read`'],
  [['run: make, waits: answer'], 'only for a question'],
  [['read: hunter2.md'], 'bundled'],
  [['run: references/tone.md'], 'not a script'],
  [['run: git commit -m hunter2'], 'without values'],
  [['run: scripts/count.py --key hunter2'], 'one subcommand'],
  [['run: make, flags: [--key=hunter2]'], 'without values'],
  [['run: {any: test}, flags: [-x]'], 'named command'],
  [['run: scripts/count.py, flags: [-x]'], 'named command'],
  [['write: a.md, fails: true'], 'only for a verification'],
  [['dispatch: {any: explorer}, focus: spec'], 'only for a reviewer'],
  [['dispatch: hunter2 does it'], 'without spaces'],
  [['ask: hunter2'], '`user`'],
  [['ask: user, skill_line: 21'], 'ends at line 20'],
  [['ask: user, skill_line: 0'], 'whole number'],
  [['ask: user, at_least: 1.5'], 'whole number'],
  [['ask: user, at_least: 2, for_each: {run: make}'], 'both say how often'],
  [['ask: user, after: hunter2'], '`after` needs an action'],
  [['ask: user, after: []'], '`after` needs an action'],
  [['ask: user, before: hunter2'], '`before` needs an action'],
  [['ask: user, before: [{run: {any: hunter2}}]'], 'test, lint'],
  [['ask: user, only_if: {ask: user}'], 'own action'],
  [['run: make, before: {verify: make}'], 'own action'],
  [['run: make, before: make, only_if: {ask: user}'], 'circle'],
  [['write: a.md, after: {write: {any: file}}'], 'own action'],
  [['dispatch: {any: reviewer}, for_each: {dispatch: {any: subagent}}'], 'own action'],
  [['run: d, before: {run: b}', 'run: b, before: {run: c}', 'run: c, before: d'], 'line 2, line 3, line 4'],
  [['run: b, after: {run: c}', 'run: c, after: {run: b}'], '`after` leads in a circle'],
  [['never: {run: c}, before: {run: b}', 'never: {run: b}, before: {run: c}'], 'circle'],
  [['never: {run: git push}', 'run: git push --force'], 'line 3 requires'],
  [['never: {write: docs/**}', 'write: docs/a.md'], 'line 3 requires'],
  [['never: {dispatch: {any: subagent}}', 'dispatch: critic'], 'line 3 requires'],
  [['never: {run: b}, after: {ask: user}', 'run: b, after: {ask: user}'], 'line 3 requires'],
])('%j is one error, which quotes no value', (entries, words) => {
  const { expectations, problems } = apply(file(...entries));
  expect(problems).toMatchObject([{ severity: 'error', line: 2, message: expect.stringContaining(words) }]);
  expect([expectations, problems[0].message.includes('hunter2')]).toEqual([[], false]);
});

test.each(['a: "\\hunter2"', '%hunter2\n---\n', 'a: !hunter2 b', 'a: *hunter2', 'a: |hunter2\n', 'a: `hunter2`'])(
  'the YAML error in %j is not quoted',
  (text) => expect(apply(text).problems).toMatchObject([{ message: expect.not.stringContaining('hunter2') }]),
);

test.each([
  [['run: make, skill_line: 3', 'run: make, skill_line: 9']],
  [['never: {run: git push --force}', 'run: git push']],
  [['never: {run: git push}, before: {ask: user}', 'run: git push']],
  [['never: {write: {any: source}, own_thread: true}', 'write: {any: source}']],
  [['never: {read: scripts/count.py}', 'run: scripts/count.py']],
  [['never: {run: b}', 'any_of: [{run: b}, {run: c}]']],
  [['run: b, before: {run: c}', 'run: c, after: {run: b}']],
  [['any_of: [{run: b}, {run: d}], before: {run: c}', 'run: c, before: {run: b}']],
  [['run: {any: test}, after: {run: {any: test}, fails: true}']],
])('a run can satisfy %j', (entries) => expect(apply(file(...entries)).problems).toEqual([]));

test('errors of shape, of meaning and between entries are reported together', () => {
  const text = `${file('run: make, at_least: x, skill_line: 99', 'read: gone.md', 'ask: user', 'ask: user')}  - 3\nmore: 1`;
  expect(apply(text).problems.map(({ line }) => line)).toEqual([2, 2, 3, 5, 6, 7]);
});

test.each([
  [['kind: command, target: make, strength: prohibited', 'kind: verification, target: make']],
  [['kind: command, target: b, before: c', 'kind: verification, target: b', 'kind: command, target: c, before: b']],
])('%j, which the first release accepted, is used with a warning', (entries) => {
  const { expectations, problems } = apply(file(...entries));
  expect(expectations).toHaveLength(entries.length);
  expect(problems).toMatchObject([{ severity: 'warning', code: 'expectations_conflict' }]);
});

describe('over what was extracted', () => {
  const EXTRACTED = [
    { kind: 'verification', target: 'npm test', category: 'test', line: 3 },
    { ...anyIn('subagent', 'review'), line: 4 },
    { ...command('git push'), line: 4, precedes: [anyIn('question', 'any')] },
    { kind: 'verification', target: 'npm test', category: 'test', line: 5 },
    { ...anyIn('question', 'any'), line: 6 },
    { ...command('git rebase'), ...BAN, line: 7 },
  ].map((each) => ({ strength: 'required', ...each }));

  test.each([
    [file('run: npm test'), ['3 npm test', '5 npm test']],
    [file('run: {any: test}'), ['3 npm test', '5 npm test']],
    [file('verify: npm test, skill_line: 5'), ['5 npm test']],
    [file('verify: {any: lint}, skill_line: 5'), []],
    [file('dispatch: critic'), []],
    [file('dispatch: critic, skill_line: 4'), ['4 a reviewer']],
    [file('run: git push --tags, skill_line: 4'), ['4 git push']],
    [file('never: {run: git push}'), ['4 git push']],
    [file('never: {run: git push}, before: {run: make}'), []],
    ['ignore: user', ['6 the user']],
    ['ignore: [a reviewer, {ask: user}]', ['4 a reviewer', '6 the user']],
    ['ignore: {dispatch: {any: subagent}}', ['4 a reviewer']],
    ['ignore: {skill_line: 4}', ['4 a reviewer', '4 git push']],
    ['ignore: {run: npm test, skill_line: 3}', ['3 npm test']],
  ])('%j drops %j', (text, dropped) => {
    const { expectations, problems } = apply(text, EXTRACTED);
    const gone = EXTRACTED.filter((each) => !expectations.includes(each as never));
    expect([gone.map(({ line, target }) => `${line} ${target}`), problems]).toEqual([dropped, []]);
  });

  test.each([
    [file('never: {run: git push}, skill_line: 9'), 'warning', 'bans what SKILL.md:4 requires'],
    [file('run: git rebase, skill_line: 9'), 'warning', 'requires what SKILL.md:7 bans'],
    [file('ask: user, before: {run: git push}'), 'warning', 'circle (line 2, SKILL.md:4)'],
    ['ignore: {skill_line: 9}', 'warning', 'no such expectation'],
    ['ignore: {skill_line: 21}', 'error', 'ends at line 20'],
    ['ignore: [4]', 'error', '{ skill_line: 12 }'],
  ])('%j gives one %s', (text, severity, words) =>
    expect(apply(text, EXTRACTED).problems).toMatchObject([{ severity, message: expect.stringContaining(words) }]),
  );
});
