import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { asExpected } from '../support/in-process.js';
import { Sandbox } from '../support/sandbox.js';
import { installAgents, runIsolated } from './agents/index.mjs';

beforeAll(installAgents);

test('the real OpenCode is observed through the installed plugin, with the service up and down', async () => {
  const box = new Sandbox();
  const script = path.join(import.meta.dirname, 'agents/opencode-observed.mjs');
  const { code, stdout, stderr } = await runIsolated(script, [], { scratch: box.home });
  expect(code, stderr).toBe(0);
  const { installed, turns, up, queued, down, log, removed } = JSON.parse(stdout);

  const undisturbed = { code: 0, stderr: '', unplayed: 0 };
  expect({ installed, turns, removed }).toEqual({ installed: true, turns: [undisturbed, undisturbed], removed: true });
  expect(log).not.toMatch(/skipped|warn/i);
  expect(up).toMatchObject([{ agent: 'opencode', channels: expect.arrayContaining(['hook', 'transcript']) }]);
  expect(asExpected(up[0])).toMatchObject({
    skill: 'watering-plan',
    read: ['references/zones.md'],
    executed: { 'scripts/forecast.sh': 3 },
    verdict: 'failed',
    first_boundary: 'resources',
  });
  expect(down).toMatchObject([{ outcome: { reported: 'completed' } }]);
  expect(down[0].channels).not.toContain('transcript');
  expect(asExpected(down[0])).toMatchObject({
    mode: 'user',
    executed: { 'scripts/shortfall.sh': 0 },
    written: ['out/order.md'],
    verdict: 'ok',
  });

  expect(queued).toContain('seed-order');
  expect(queued).not.toContain('CANARY');
  box.state = path.join(box.home, 'home/.skill-runtime');
  expect(await box.placesHolding('CANARY')).toEqual([]);
});
