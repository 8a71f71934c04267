import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { SRI } from '../../support/sandbox.js';
import { installAgents, runIsolated } from './index.mjs';

beforeAll(installAgents);

test.each(['claude-code', 'codex'])(
  '%s drafts checks with no tool, sends only the skill, and keeps no history',
  async (agent) => {
    const scratch = mkdtempSync(join(tmpdir(), 'sri-draft-'));
    onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
    const run = await runIsolated(join(import.meta.dirname, 'drafting.mjs'), [agent, SRI], { scratch });
    expect(run.code, run.stderr).toBe(0);
    const { answered, callsTool, refused, cutOff, touched, history } = JSON.parse(run.stdout);

    expect(answered.code, answered.stderr).toBe(0);
    expect(JSON.parse(answered.stdout)).toMatchObject({ saved: null, entries: [{ name: 'run make dig' }] });
    expect(answered.requests).toEqual([expect.stringContaining('5| Run `make dig`.')]);
    expect([...answered.requests, ...callsTool.requests].join().match(/PRIVATE_\w+/g)).toBeNull();
    expect({ touched, history }).toEqual({ touched: false, history: [] });
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('refused to answer') });
    expect(cutOff).toMatchObject({ code: 1, stderr: expect.stringContaining('cut off') });
  },
);
