import { describe, expect, test } from 'vitest';
import { shortHash } from '../../../../core/model/ids.js';
import { REPORT, Story, dirOf, gist, reporting, skill } from '../../../support/story.js';

const refusal = (name, reason) => ({ type: 'skill.failed', skill: name, mode: 'tool', reason });
const stamp = (name) => ({ type: 'model.responded', skill: name });

describe('one run for each skill, turn and activating thread', () => {
  test('two loads in a turn are one run, and a load in the next turn is another', () => {
    const story = reporting().draft().load('report').sh('@report/bin/check.sh').end();
    expect(story.runs.map(gist)).toEqual(['ok']);
    const { runs } = story.turn('t2').load('report').follow().end();
    expect(runs.map((run) => [run.turn_id, run.tool_calls])).toEqual([
      ['t1', 4],
      ['t2', 4],
    ]);
    expect(runs[0].id).not.toBe(runs[1].id);
  });

  test('a load that never succeeds fails at activation, and nothing is checked', () => {
    const { run } = new Story(REPORT).turn().tell(refusal('report', 'barred')).follow().end();
    expect(gist(run)).toBe('failed activation not_loaded');
    expect(run).toMatchObject({ loaded: false, checks: [], tool_calls: 0 });
  });

  test.each([
    ['a refusal after it', reporting().tell(refusal('report', 'barred')), 'barred'],
    [
      'a malformed call before it',
      new Story(REPORT).turn().tell(refusal(undefined, 'malformed')).load('report'),
      'malformed',
    ],
  ])('a load with %s is one quiet run that shows the attempt', (_, story, reason) => {
    const { run } = story.follow().end();
    expect([gist(run), run.activation.failed_attempts]).toEqual(['ok', [reason]]);
  });

  test('a request without an answer is incomplete, not failed', () => {
    const { run } = new Story(REPORT).turn().tell({ type: 'skill.requested', skill: 'report' });
    expect(gist(run)).toBe('incomplete load_unanswered');
  });
});

describe('activation needs structure', () => {
  test.each([
    ['a slash command alone', new Story(REPORT).turn('t1', { command: 'report' })],
    ["the agent's guess", new Story(REPORT).turn().tell({ type: 'skill.suspected', skill: 'report' })],
    ['a load whose name is hidden', new Story(REPORT).turn().tell({ type: 'skill.activated', mode: 'tool' })],
    ['reading SKILL.md where there is a skill tool', new Story(REPORT).turn().sh('cat @report/SKILL.md')],
    ['running its script', new Story(REPORT).turn().sh('@report/bin/sum.sh')],
  ])('%s is no run', (_, story) => expect(story.end().runs).toEqual([]));

  test("the agent's stamp names a load whose name is hidden", () => {
    const { run } = new Story(REPORT)
      .turn()
      .tell({ type: 'skill.activated', mode: 'tool' })
      .tell(stamp('report'))
      .follow()
      .end();
    expect([run.skill, run.activation.mode, gist(run)]).toEqual(['report', 'tool', 'ok']);
  });

  test('a stamp that lingers into the next turn is no new run', () => {
    expect(reporting().follow().end().turn('t2').tell(stamp('report')).end().runs).toHaveLength(1);
  });

  test.each([
    ['without its plugin', 'report', 'office:report'],
    ['by an alias', 'monthly-figures', 'report'],
  ])('a skill asked for %s is not doubled by its stamp', (_, asked, stamped) => {
    const { run } = new Story(REPORT)
      .turn()
      .load(asked, { dir: dirOf('report') })
      .tell(stamp(stamped))
      .follow()
      .end();
    expect([run.skill, gist(run)]).toEqual([stamped, 'ok']);
  });
});

describe('in an agent with no skill tool', () => {
  const reader = () => {
    const story = new Story(REPORT, skill('other')).turn();
    story.traits = { skillInFolder: (folder) => /\.agent\/skills\/([^/]+)$/.exec(folder)?.[1] };
    return story;
  };

  test('three reads of SKILL.md are one derived run', () => {
    const { run } = reader()
      .sh('head -5 @report/SKILL.md')
      .sh('cd @report && cat SKILL.md')
      .sh('sed -n 6,90p @report/SKILL.md')
      .follow()
      .end();
    expect([gist(run), run.activation.mode, run.activation.grade]).toEqual(['ok', 'instruction_read', 'derived']);
  });

  test.each([
    'grep -n sum @report/SKILL.md',
    'ls @report',
    'wc -l @report/SKILL.md',
    'echo @report/SKILL.md',
    'cat .agent/skills/*/SKILL.md',
    'cat docs/SKILL.md',
    'cp @report/SKILL.md /tmp/x',
  ])('`%s` is no run', (line) => expect(reader().sh(line).end().runs).toEqual([]));

  test('reading it in order to edit it is no run, even if the edit is refused', () => {
    const paths = [`${dirOf('report')}/SKILL.md`];
    expect(reader().sh('cat @report/SKILL.md').sh('sed -i s/a/b/ @report/SKILL.md').runs).toEqual([]);
    expect(reader().sh('cat @report/SKILL.md').tell({ type: 'edit.attempted', paths }).runs).toEqual([]);
  });

  test('of two reads in one line, only the one that shows an error fails', () => {
    const unreadable = [shortHash(`${dirOf('gone')}/SKILL.md`, 8)];
    const { runs } = reader()
      .sh('cat @gone/SKILL.md @other/SKILL.md', { status: 'failed', exit_code: 1, unreadable })
      .end();
    expect(runs.map((run) => [run.skill, gist(run)])).toEqual([
      ['gone', 'failed activation not_loaded'],
      ['other', 'ok'],
    ]);
  });

  test('a file read in parallel with SKILL.md, and so before it, still counts', () => {
    const { run } = reader()
      .sh('cat @report/notes.md')
      .sh('cat @report/SKILL.md')
      .sh('@report/bin/sum.sh > out/report.md && @report/bin/check.sh')
      .end();
    expect(gist(run)).toBe('ok');
  });
});
