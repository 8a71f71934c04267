import { expect, test } from 'vitest';
import { Service } from '../../../pipelines/service/service.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { eventually } from '../../support/service.js';

const configOf = (redactors, more = {}) =>
  JSON.stringify({
    version: 1,
    receivers: { sessions: {} },
    redactors,
    pipelines: { main: { receivers: ['sessions'], redactors: Object.keys(redactors), engine: 'lifecycle' } },
    ...more,
  });

test('privacy settings apply to a running service at once, and any other edit asks for a restart', async () => {
  const box = new Sandbox().lay('claude-code', 'clean');
  const edit = (text) => box.write('.skill-runtime/sri.config.yaml', text);
  edit(configOf({}));
  await withRuntime(box, async ({ ask, runtime }) => {
    const service = new Service(runtime);
    const dueAfter = (text) => (edit(text), service.configWatch.check().then(() => service.configWatch.restartDue));
    await service.start();
    await service.firstScan;
    try {
      expect(await dueAfter(configOf({ patterns: { match: ['plan\\.md'] } }))).toBeNull();
      await eventually(async () => expect((await ask('runs', {}))[0].artifacts[0].path).not.toContain('plan.md'));

      expect(await dueAfter('redactors: 3')).toContain('none of it is applied');
      const excluding = { exclude: { projects: [box.project] } };
      expect(await dueAfter(configOf(excluding, { retention_days: 9 }))).toContain('only redactors and exclusions');
      await eventually(async () => expect(await ask('runs', {})).toEqual([]));
      expect(await dueAfter(configOf(excluding))).toBeNull();
    } finally {
      await service.stop();
    }
  });
});
