import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { asExpected } from '../support/in-process.js';
import { Sandbox } from '../support/sandbox.js';
import { installAgents, runIsolated } from './agents/index.mjs';

beforeAll(installAgents);

test.each(['gemini-cli', 'copilot-cli', 'pi'])(
  'the real %s is observed, and sends its model the same with the service up, down or deleted as without sri',
  async (agent) => {
    const box = new Sandbox();
    const script = path.join(import.meta.dirname, 'agents/observed-turns.mjs');
    const { code, stdout, stderr } = await runIsolated(script, [agent], { scratch: box.home });
    expect(code, stderr).toBe(0);
    const { installed, turns, up, doctor, queued, down, log, uninstalled } = JSON.parse(stdout);

    const { without, ...withSri } = turns;
    expect(without).toMatchObject({ code: 0, complaints: null, unplayed: 0, requests: { length: 4 } });
    expect(withSri).toEqual({ up: without, down: without, deleted: without });
    for (const plans of [installed, uninstalled]) expect(plans).toMatchObject([{ agent, changes: [{}], error: null }]);
    expect(log).not.toMatch(/skipped|warn/i);
    expect(doctor.problems).toEqual([]);
    expect(doctor.channels).toContainEqual(
      expect.objectContaining({ agent, channel: 'hook', status: 'live', rejected: 0 }),
    );

    expect(up).toMatchObject([{ agent, channels: expect.arrayContaining(['hook', 'transcript']), tool_calls: 2 }]);
    expect(down).toMatchObject([
      { channels: expect.not.arrayContaining(['transcript']), tool_calls: 2 },
      { id: up[0].id },
    ]);
    for (const run of down) {
      expect(asExpected(run)).toMatchObject({
        skill: 'watering-plan',
        read: ['references/zones.md'],
        executed: { 'scripts/forecast.sh': 3 },
        verdict: 'failed',
        first_boundary: 'resources',
      });
    }

    expect(queued).toContain('watering-plan');
    expect(queued).toContain('turn.ended');
    expect(queued).not.toContain('CANARY');
    box.state = path.join(box.home, 'home/.skill-runtime');
    expect(await box.placesHolding('CANARY')).toEqual([]);
  },
);
