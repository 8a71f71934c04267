import fs from 'node:fs';
import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { CLIENT, work } from './support.js';

test.each([{ project: CLIENT }, { session: 'gone' }])(
  'after forgetting %j, a dry run says what the import does',
  (what) => {
    const box = new Sandbox();
    const gone = work(box, CLIENT, 'gone');
    return withRuntime(box, async ({ ask }) => {
      await ask('scan', {});
      await ask('forget', what);
      const fork = box.write(
        'fork.jsonl',
        fs.readFileSync(gone, 'utf8').replaceAll('"sessionId":"gone"', '"sessionId":"fork"'),
      );
      const paths = [gone, fork, work(box, CLIENT, 'unseen'), work(box, 'garden', 'kept')];
      const { new_events, runs, skills, notes } = await ask('import', { paths, dry_run: true });
      expect(new_events).toBeGreaterThan(0);
      expect(await ask('import', { paths })).toMatchObject({ new_events, runs, skills, notes });
    });
  },
);
