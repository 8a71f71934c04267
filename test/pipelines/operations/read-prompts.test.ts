import { expect, test } from 'vitest';
import { readPrompts } from '../../../pipelines/operations/read-prompts.js';
import { routeOf } from '../../../pipelines/runtime/wiring.js';
import { recording, writeStore } from '../../plugins/agents/opencode/support.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';

test.each([
  ['claude-code', 'fork'],
  ['codex', 'subagent'],
  ['opencode', 'fork'],
  ['gemini-cli', 'compact'],
  ['copilot-cli', 'fork'],
  ['pi', 'fork'],
  ['heddle', 'season'],
])('every prompt of a recording of %s (%s) is read again, and the store stays as it was', async (agent, scenario) => {
  const box = new Sandbox();
  if (agent === 'opencode') writeStore(box, recording(scenario, box).statements);
  else box.lay(agent, scenario);
  await withRuntime(box, async ({ ask, runtime }) => {
    await ask('scan', {});
    const { rows } = await ask('sql', {
      sql: `select distinct payload ->> 'prompt_hash' as hash from events where hash is not null`,
    });
    const hashes = rows.flat();
    const state = () => runtime.store.read((db) => db.all('from state.checkpoints order by key'));
    const before = await state();
    const route = routeOf(agent, runtime.wiring.routes)!;
    const read = (wanted) => runtime.store.read((db) => readPrompts(runtime, db, { route, hashes: wanted }));
    const { texts, problems } = await read(hashes);
    expect(hashes.length).toBeGreaterThan(0);
    expect([[...texts.keys()].sort(), problems]).toEqual([hashes.toSorted((a, b) => (a < b ? -1 : 1)), []]);
    expect([...(await read([hashes[0]])).texts.keys()]).toEqual([hashes[0]]);
    expect((await read(['0123'])).problems).toEqual([expect.stringContaining('no session file')]);
    expect(await state()).toEqual(before);
  });
});
