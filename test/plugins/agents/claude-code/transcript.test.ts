import { describe, expect, test } from 'vitest';
import { fingerprintOf } from '../../../../core/skills/fingerprint.js';
import { claudeTranscript } from '../../../../plugins/agents/claude-code/transcript.js';
import { adapt, replay } from '../../../support/replay.js';
import { PROJECT, REPORT, START, dirOf, gist } from '../../../support/story.js';
import { Transcript } from '../../../support/transcript.js';

const DIR = dirOf('report');
const read = (...files) =>
  replay(
    claudeTranscript,
    files.map((file) => file.rows ?? file),
    { skills: [{ ...REPORT, version: { ...REPORT.version, fingerprint: fingerprintOf('Do it.') } }] },
  );
const gists = (...files) => read(...files).runs.map(gist);
const asked = () => new Transcript().user('Make the report.');
const follow = (file) =>
  file
    .tool('Read', { file_path: `${DIR}/notes.md` })
    .sh(`${DIR}/bin/sum.sh`)
    .tool('Write', { file_path: `${PROJECT}/out/report.md` })
    .sh(`${DIR}/bin/check.sh`);
const clean = () => follow(asked().load(DIR));

describe('without prompt ids or stop reasons', () => {
  test('each request is a turn, and an answer ends it unless a call follows', () => {
    const file = follow(clean().say().user('Again.').load(DIR).say('First the notes.'));
    expect(gists(file)).toEqual(['ok', 'incomplete turn_open']);
    expect(gists(file.say())).toEqual(['ok', 'ok']);
  });

  test('a typed skill is a run by the user', () => {
    const { runs } = read(follow(new Transcript().typed('report').instructions(DIR)).say());
    expect(runs.map((run) => [run.activation.mode, gist(run)])).toEqual([['user', 'ok']]);
  });

  test('the row that announces a Skill call is no request', () => {
    const file = asked()
      .tool('Skill', { command: 'report' })
      .user('<command-message>report</command-message>\n<command-name>report</command-name>');
    expect(read(follow(file.instructions(DIR)).say()).runs.map((run) => [run.activation.mode, gist(run)])).toEqual([
      ['tool', 'ok'],
    ]);
  });

  test('a resumed session that copies its history counts it once', () => {
    const first = clean().say();
    const resumed = new Transcript('s2', {}, START + 500);
    resumed.rows.push(...first.rows.map((row) => ({ ...row, sessionId: 's2' })));
    const { runs, sessions } = read(first, resumed.user('Thanks.').say());
    expect(runs.map(gist)).toEqual(['ok']);
    expect(sessions.reduce((sum, session) => sum + session.tokens.output, 0)).toBe(7);
  });
});

test.each([
  ['/model', new Transcript().typed('model').user('<local-command-stdout>Set</local-command-stdout>')],
  [
    '/init, though it is stamped',
    new Transcript().typed('init').model({ type: 'text', text: 'x' }, { attributionSkill: 'init' }),
  ],
  ['a pasted skill', new Transcript().user(`Base directory for this skill: ${DIR}\n\nDo it.`)],
  [
    'a skill in the output of a command',
    asked().tool('Bash', { command: 'cat log' }, `Base directory for this skill: ${DIR}`),
  ],
  ['reading SKILL.md', asked().tool('Read', { file_path: `${DIR}/SKILL.md` })],
])('%s is no run', (_, file) => expect(gists(file.say())).toEqual([]));

test.each([
  ['a local command', (file) => file.typed('model').user('<local-command-stdout>Set</local-command-stdout>')],
  ["the user's own shell command", (file) => file.user('<bash-input>git push</bash-input>')],
  ['compaction', (file) => file.user('A summary.', { isCompactSummary: true })],
  [
    'an error that the model got over',
    (file) => file.model({ type: 'text', text: 'API Error' }, { isApiErrorMessage: true }),
  ],
])('%s does not end or split a turn', (_, interject) => {
  expect(gists(follow(interject(asked().load(DIR))).say())).toEqual(['ok']);
  expect(gists(interject(clean()).say())).toEqual(['ok']);
});

test('rows written again after compaction count once', () => {
  const file = clean().say();
  const again = file.rows.map((row) => ({ ...row, slug: 'new', gitBranch: 'other' }));
  expect(read([...file.rows, ...again])).toEqual(read(file));
});

test("a response's usage counts once, at its fullest", () => {
  const block = (output_tokens) => ({
    type: 'assistant',
    message: {
      id: 'one',
      content: [{ type: 'thinking' }],
      usage: { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens },
    },
  });
  expect(read(asked().row(block(2)).row(block(2)).row(block(9))).sessions[0].tokens).toEqual({
    input: 321,
    cached: 20,
    output: 9,
  });
});

test.each([
  ['Exit code 3\nno data', 'failed', 3],
  ['Error: Exit code 1', 'failed', 1],
  ['Exit code 137\n[Request interrupted by user for tool use]', 'unknown', null],
  ['[Request interrupted by user for tool use]', 'denied', null],
  ["The user doesn't want to proceed with this tool use.", 'denied', null],
  ['<tool_use_error>Sibling tool call errored</tool_use_error>', 'denied', null],
])('a script that ends with %j is %s', (error, status, exit_code) => {
  expect(read(asked().load(DIR).sh(`${DIR}/bin/sum.sh`, error)).runs[0].resources).toMatchObject([
    { status, exit_code },
  ]);
});

test.each([
  ['File does not exist.', 'violated'],
  ['<tool_use_error>Cancelled: parallel tool call Bash(ls) errored</tool_use_error>', 'needs_review'],
  ['<tool_use_error>InputValidationError: offset</tool_use_error>', 'needs_review'],
])('a read that ends with %j leaves its check %s', (error, status) => {
  expect(
    read(
      asked()
        .load(DIR)
        .tool('Read', { file_path: `${DIR}/notes.md` }, error, true)
        .say(),
    ).runs[0].checks[0].status,
  ).toBe(status);
});

test('results of parallel calls find their own calls', () => {
  const call = (id, command) => ({ type: 'tool_use', id, name: 'Bash', input: { command } });
  const file = asked()
    .load(DIR)
    .model(call('a', `${DIR}/bin/sum.sh`))
    .model(call('b', `${DIR}/bin/check.sh`));
  file.user([
    { type: 'tool_result', tool_use_id: 'b', content: 'Exit code 4', is_error: true },
    { type: 'tool_result', tool_use_id: 'a', content: 'Exit code 9 is only text here' },
  ]);
  expect(read(file).runs[0].resources.map((use) => use.exit_code)).toEqual([0, 4]);
});

test("a subagent's subagent inherits its run, though only a result's text links the two", () => {
  const [outer, inner] = [10, 20].map(
    (at) => new Transcript('s1', { agentId: `a${at}`, isSidechain: true }, START + at),
  );
  follow(inner.user('Do the steps.')).say();
  outer.user('Make it.').load(DIR).model({ type: 'tool_use', id: 'spawn', name: 'Agent', input: {} }).time = START + 50;
  const content = [
    { type: 'text', text: 'Done.' },
    { type: 'text', text: 'agentId: a20 (use it to go on)' },
  ];
  outer.user([{ type: 'tool_result', tool_use_id: 'spawn', content }]).say();
  expect(gists(asked(), outer, inner)).toEqual(['ok']);
});

test('a stream keeps its order, although only results are dated and the text of a skill is dated early', () => {
  const file = follow(new Transcript().row({ type: 'system', subtype: 'init' }).load(DIR))
    .say()
    .row({ type: 'result', subtype: 'success' });
  const rows = file.rows.map(({ sessionId, timestamp, isMeta, ...row }) => ({
    ...row,
    session_id: sessionId,
    isSynthetic: isMeta,
    timestamp: isMeta ? new Date(START).toISOString() : row.type === 'user' ? timestamp : undefined,
  }));
  expect(read(rows).runs.map((run) => [gist(run), run.tool_calls, run.stages.request])).toEqual([
    ['ok', 4, 'observed'],
  ]);
});

test('a listing without names shows which skills lost their description', () => {
  expect(read(asked().offer('- report: Makes: reports\n- office:chart\n')).sessions[0]).toMatchObject({
    skills_offered: ['office:chart', 'report'],
    skills_undescribed: ['office:chart'],
  });
});

test('fields of the wrong type are read as absent, and no prose is kept in events or state', () => {
  const file = asked().tool(
    'Skill',
    { skill: 'CANARY is a whole sentence, and no name at all' },
    'Unknown skill: CANARY',
    true,
  );
  file
    .row({ type: 'assistant', message: 7 })
    .user([null, 3, { type: 'tool_result' }])
    .row({ type: 'attachment', attachment: [] });
  const { events, refusals, adaptation } = adapt(claudeTranscript, file.sh('echo CANARY', 'CANARY').rows);
  expect(refusals).toEqual([]);
  expect(JSON.stringify([events, adaptation.storable(adaptation.adapter.state)])).not.toContain('CANARY');
});
