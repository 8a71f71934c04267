import { expect, test } from 'vitest';
import { VIEWS } from '../../../core/store/views.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';

const VIEWS_OF_A_SCAN =
  'runs checks findings resources artifacts sessions events relationships sources skills expectations';

test('every view can be read, every column is filled, and the views join', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails').lay('claude-code', 'subagent').lay('codex', 'fork');
  await withRuntime(box, async ({ ask }) => {
    const rows = async (sql) => (await ask('sql', { sql })).rows;
    await ask('scan', {});
    const neverFilled: string[] = [];
    for (const [name, view] of Object.entries(VIEWS)) {
      const all = await rows(`from ${name}`);
      if (!VIEWS_OF_A_SCAN.split(' ').includes(name)) continue;
      for (const [at, column] of Object.keys(view.columns).entries())
        if (all.every((row) => row[at] === null)) neverFilled.push(`${name}.${column}`);
    }
    // These are filled only on a team server, by a trace, by a clash of names, or in an unchecked or nested run.
    expect(neverFilled).toEqual([
      'runs.sender',
      'runs.asserted_by',
      'runs.service',
      'runs.unchecked_reason',
      'runs.parent_run_id',
      'sessions.sender',
      'skills.shadowed_by',
    ]);
    expect(
      await rows(`select r.first_boundary, u.path, u.exit_code, e.tool, s.adapter, k.failures, x.line
        from findings f join runs r on r.id = f.run_id join resources u on u.event_id = f.evidence[1]
        join events e on e.id = u.event_id join sources s on s.id = e.source_id join skills k on k.path = r.skill_path
        join expectations x on x.version = r.version and x.target = u.path where f.code = 'script_failed'`),
    ).toEqual([['resources', 'scripts/forecast.sh', 3, 'Bash', 'claude-code', 1, 9]]);
  });
});
