import { describe, expect, test } from 'vitest';
import { REPORT, Story, banned, dirOf, gist, reporting, required, skill } from '../../../support/story.js';

const written = (run) => run.artifacts.map((artifact) => artifact.path);

describe('two skills in a turn', () => {
  const chart = skill('chart', [required('output', 'out/chart.svg')]);

  test('each keeps its own files and declared outputs, and the latest gets the rest', () => {
    const { runs } = reporting(chart).load('chart').follow().write('out/chart.svg').write('scratch.txt').end();
    expect(runs.map(gist)).toEqual(['ok', 'ok']);
    expect(runs.map(written)).toEqual([['out/report.md'], ['out/chart.svg', 'scratch.txt']]);
    expect(runs[1].resources).toEqual([]);
  });

  test('one step that writes both outputs is split between them', () => {
    const { runs } = reporting(chart).load('chart').sh('date | tee out/report.md out/chart.svg other.txt').end();
    expect(runs.map(written)).toEqual([['out/report.md'], ['out/chart.svg', 'other.txt']]);
  });

  test("one's failing script does not fail the other", () => {
    const { runs } = reporting(chart).load('chart').follow().write('out/chart.svg').sh('@report/bin/sum.sh', 2).end();
    expect(runs.map((run) => run.verdict)).toEqual(['failed', 'ok']);
  });

  test('a ban holds after another skill is loaded, unless that one asks for the command', () => {
    const pushing = (other) => reporting(other).follow().load(other.version.name).sh('git push').end().runs.map(gist);
    expect(pushing(skill('plain'))).toEqual(['failed execution ban_broken', 'ok']);
    expect(pushing(skill('ship', [required('command', 'git push')]))).toEqual(['ok', 'ok']);
  });

  test('what was done before the load breaks no ban', () => {
    expect(gist(new Story(REPORT).turn().sh('git push').load('report').follow().end().run)).toBe('ok');
  });

  test('loading the first again makes it the latest', () => {
    const { runs } = reporting(chart).load('chart').load('report').write('scratch.txt').end();
    expect(runs.map(written)).toEqual([['scratch.txt'], []]);
  });
});

describe('later turns', () => {
  test('a question, then the work in the next turn, is one run', () => {
    const asked = reporting().end();
    expect(asked.run.verdict).toBe('needs_review');
    expect(gist(asked.turn('t2').follow().end().run)).toBe('ok');
  });

  test('meeting an unmet expectation continues the run, also after a turn about something else', () => {
    const notes = skill('notes', [required('output', 'out/*.md')]);
    const { run } = new Story(notes)
      .turn()
      .load('notes')
      .end()
      .turn('t2')
      .sh('ls')
      .end()
      .turn('t3')
      .write('out/a.md')
      .end();
    expect([gist(run), run.tool_calls]).toEqual(['ok', 1]);
  });

  test.each([
    ['a banned command', (story) => story.sh('git push')],
    ['an edit of the verified output', (story) => story.write('out/report.md')],
    [
      "work on the skill's script",
      (story) => story.write('.agent/skills/report/bin/sum.sh').sh('@report/bin/sum.sh', 1),
    ],
  ])('%s in a later turn leaves a finished run as it was', (_, act) => {
    const story = reporting().follow().end();
    const { run } = story;
    expect(act(story.turn('t2')).end('interrupted').run).toEqual(run);
  });

  test('a retry in the next turn cures a failure', () => {
    const story = reporting().sh('@report/bin/sum.sh', 3).end();
    expect(story.run.verdict).toBe('failed');
    expect(gist(story.turn('t2').follow().end().run)).toBe('ok');
  });

  test('only the latest run of a skill is continued', () => {
    const { runs } = reporting().end().turn('t2').load('report').end().turn('t3').follow().end();
    expect(runs.map((run) => run.tool_calls)).toEqual([0, 4]);
  });
});

describe('subagents', () => {
  const main = { thread_id: null, turn_id: 't1' };

  test('their work, however deep, belongs to the run that they inherit', () => {
    const { run } = reporting().spawn('a').spawn('b').follow().end().in({ thread_id: 'a' }).end().in(main).end();
    expect([gist(run), run.thread_id, written(run)]).toEqual(['ok', null, ['out/report.md']]);
  });

  test('a skill that one loads holds in its own subagents, and not in its parent or its siblings', () => {
    const story = new Story(REPORT)
      .turn()
      .spawn('a')
      .load('report')
      .spawn('b')
      .follow()
      .end()
      .in({ thread_id: 'a' })
      .end();
    const { run } = story.in(main).sh('git push').spawn('c').sh('git push').end().in(main).end();
    expect([gist(run), run.thread_id, run.turn_id]).toEqual(['ok', 'a', 't1']);
  });

  test("one that loads its parent's skill again has a run, and the parent's is not left empty", () => {
    const { runs } = reporting().spawn('a').load('report').follow().write('extra.md').end().in(main).end();
    expect(runs.map((run) => [run.thread_id, gist(run)])).toEqual([
      [null, 'ok'],
      ['a', 'ok'],
    ]);
    expect(written(runs[0])).toEqual(written(runs[1]));
  });

  test('siblings with the same skill are judged apart', () => {
    const story = new Story(REPORT).turn().spawn('a').load('report').in(main).spawn('b').load('report');
    const { runs } = story
      .in({ thread_id: 'a' })
      .follow()
      .end()
      .in({ thread_id: 'b' })
      .sh('@report/bin/sum.sh', 1)
      .end();
    expect(runs.map((run) => run.verdict)).toEqual(['ok', 'failed']);
  });

  test('one in the background keeps the run open until its own stop', () => {
    const story = reporting()
      .spawn('a')
      .in(main)
      .end()
      .turn('t2')
      .sh('git push')
      .end()
      .in({ thread_id: 'a', turn_id: null })
      .draft();
    expect(gist(story.run)).toBe('incomplete turn_open');
    expect(gist(story.sh('@report/bin/check.sh').end().run)).toBe('ok');
  });

  test('a forked skill holds only in the subagent that was made for it', () => {
    const story = new Story(REPORT).turn('t1', { command: 'report' }).in({ thread_id: 'a', turn_id: null });
    story
      .tell({ type: 'instruction.loaded', dir: dirOf('report'), forked: true })
      .follow()
      .end();
    const { run } = story.in(main).sh('git push').end();
    expect([gist(run), run.thread_id, run.activation.mode]).toEqual(['ok', null, 'user']);
  });
});

describe('paths', () => {
  test('a linked skill is one skill by either path', () => {
    const linked = { ...REPORT, sighting: { ...REPORT.sighting, real_path: '/library/report' } };
    const story = new Story(linked)
      .turn()
      .load('report')
      .sh('cat /library/report/notes.md; cd /library/report/bin && ./sum.sh');
    expect(gist(story.write('out/report.md').sh('@report/bin/check.sh').end().run)).toBe('ok');
  });

  test("the project's own file of the same name is not the skill's", () => {
    const { run } = reporting().follow().sh('bin/sum.sh', 127).sh('@report-old/bin/sum.sh', 1).end();
    expect([gist(run), run.resources.length]).toEqual(['ok', 3]);
  });

  test.each(['"$SKILL_DIR"/bin/sum.sh', '~/shop/.agent/skills/report/bin/sum.sh'])(
    '%s is the bundled script',
    (line) => {
      expect(reporting().sh(line).run.resources).toMatchObject([{ path: 'bin/sum.sh', action: 'executed' }]);
    },
  );

  test('a banned output is found wherever it is written', () => {
    const careful = skill('careful', [banned('output', '.env')]);
    expect(gist(new Story(careful).turn().load('careful').sh('echo x >> app/.env').end().run)).toBe(
      'failed artifacts ban_broken',
    );
  });
});
