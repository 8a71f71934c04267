import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope } from '../../../support/service.js';

const SKILL =
  '---\nname: chart\ndescription: Draws a chart.\n---\n\n1. Run `scripts/draw.sh --output out/chart.svg`.\n';
const AGO = { before: 60_000, during: 15_000, after: 0 };

/** A turn that ran the script between 20 and 10 seconds ago, and then the workspace receiver's look at it. */
function lookAfterTurn(prepare, { age = 0 } = {}) {
  const box = new Sandbox();
  box.write('garden/.claude/skills/chart/SKILL.md', SKILL);
  box.write('garden/.claude/skills/chart/scripts/draw.sh', '');
  const put = (name, when) => {
    const time = new Date(Date.now() - AGO[when]);
    fs.utimesSync(box.write(name, 'CANARY'), time, time);
  };
  prepare(put, box);
  const at = (ago) => ({
    occurred_at: new Date(Date.now() - age - ago).toISOString(),
    project: box.project,
    skill: { name: 'chart' },
    source: { agent: 'claude-code' },
  });
  const events = [
    envelope('skill.activated', at(20_000)),
    envelope('resource.executed', { ...at(10_000), payload: { path: 'scripts/draw.sh', exit_code: 0 } }),
    envelope('turn.completed', at(9000)),
  ];
  return withRuntime(box, async ({ runtime, ask }) => {
    await ask('import', {
      paths: [box.write('events.jsonl', events.map((event) => JSON.stringify(event)).join('\n'))],
    });
    const { receiver } = runtime.wiring.receivers.find(({ id }) => id === 'workspace');
    await receiver.follow(await ask('runs', {}), runtime.openIntake(runtime.wiring.routes));
    const [run] = await ask('runs', {});
    const { status, reason } = run.checks.find((check) => check.kind === 'output');
    return { verdict: run.verdict, status, reason, artifacts: run.artifacts.map(({ path, grade }) => [path, grade]) };
  });
}

const UNTOLD = { verdict: 'ok', status: 'not_evaluable', artifacts: [] };

test('a file that a script wrote becomes a derived artifact, wherever in the project it lies', async () => {
  expect(await lookAfterTurn((put) => put('garden/out/chart.svg', 'during'))).toMatchObject({
    verdict: 'ok',
    status: 'satisfied',
    artifacts: [['out/chart.svg', 'derived']],
  });
  expect((await lookAfterTurn((put) => put('garden/web/out/chart.svg', 'during'))).artifacts).toEqual([
    ['web/out/chart.svg', 'derived'],
  ]);
});

test('a declared output that is missing or old needs review', async () => {
  expect(await lookAfterTurn(() => {})).toMatchObject({ verdict: 'needs_review', reason: 'not in the workspace' });
  expect(await lookAfterTurn((put) => put('garden/out/chart.svg', 'before'))).toMatchObject({
    reason: 'unchanged in the workspace',
    artifacts: [],
  });
});

test('a file written since, and an old run, are not judged', async () => {
  expect(await lookAfterTurn((put) => put('garden/out/chart.svg', 'after'))).toMatchObject(UNTOLD);
  expect(await lookAfterTurn(() => {}, { age: 600_000 })).toMatchObject(UNTOLD);
});

test('it does not look through a link that leaves the project', async () => {
  const looked = await lookAfterTurn((put, box) => {
    put('elsewhere/chart.svg', 'during');
    fs.symlinkSync(path.join(box.home, 'elsewhere'), path.join(box.project, 'out'));
  });
  expect(looked).toMatchObject(UNTOLD);
});
