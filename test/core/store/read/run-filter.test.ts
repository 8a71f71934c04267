import os from 'node:os';
import { expect, test } from 'vitest';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';
import { FAILED, SKIPPED, friction, runsOf, storeRuns } from '../../analysis/support.js';

test('a project is found as people type it, and never by a part of its name', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    const projects = [
      `${os.homedir()}/Work/Shop`,
      '/Users/ann/work/shop/app',
      'C:/Users/Bo/Bäckerei',
      '/srv/work/shopping',
    ];
    await storeRuns(
      runtime,
      projects.flatMap((project) => runsOf(1, { project })),
    );
    const typed = {
      shop: [0],
      ' SHOP/ ': [0],
      'work/shop': [0],
      '~/work/shop/': [0, 1],
      '~': [0, 1, 2],
      '~/shop': [],
      '/users/ANN//': [1],
      'c:\\users\\bo\\': [2],
      BÄCKEREI: [2],
      '/srv/work/shop': [],
      hop: [],
    };
    for (const [project, found] of Object.entries(typed)) {
      const runs = await ask('runs', { project });
      expect(runs.map((run) => projects.indexOf(run.project)).reverse(), project).toEqual(found);
    }
  }));

test('each item that needs attention can be listed as exactly its runs', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    const missed = (counts) => ({ ...SKIPPED, findings: [{ ...SKIPPED.findings[0], message: `Missed ${counts}.` }] });
    await storeRuns(runtime, [
      ...runsOf(3, { ...FAILED, ...friction({ failed_steps: 1 }) }),
      ...runsOf(1, { ...FAILED, skill: 'sow' }),
      ...['1 of 3', '2 of 2'].flatMap((counts) => runsOf(2, missed(counts))),
      ...runsOf(2, friction({ refusals: 1 })),
      ...runsOf(5),
    ]);
    const items = await ask('attention', {});
    expect(items.map(({ runs }) => runs)).toEqual([1, 3, 4, 2]);
    for (const { kind, skill, message, runs } of items)
      expect(
        await ask('runs', { skill, ...(kind === 'friction' ? { friction: true } : { finding: message }) }),
      ).toHaveLength(runs);
  }));
