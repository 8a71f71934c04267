import { expect, test } from 'vitest';
import { work } from '../../../pipelines/maintenance/support.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

test('a run whose links fill several pages has each call once in its timeline', async () => {
  const box = new Sandbox();
  work(box, 'garden', 'long', {
    more(transcript) {
      for (let call = 0; call < 2600; call++) transcript.sh('git status', 'clean');
    },
  });
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const { timeline } = await ask('run', { id: 'r_' });
    const calls = timeline.filter(({ label }) => label === 'git status');
    expect(calls.map(({ evidence }) => evidence.length)).toEqual(Array(2600).fill(2));
  });
});
