// What a store gains when a release reads more from the same session files.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_INS } from '../../plugins/builtins.js';
import { scannedRuns, withRuntime } from '../support/in-process.js';
import { Sandbox, filesUnder } from '../support/sandbox.js';

const claudeCode = BUILT_INS.find(({ type }) => type === 'claude-code');

/** The first release's reader of session files, which saw neither subagents' roles nor questions. */
async function createOlder(config, services) {
  const { formats, agent } = await claudeCode.create(config, services);
  const [present] = formats;
  const plainFact = ({ subagent: _, question: __, ...fact }) => fact;
  const read = (row, context) =>
    present.read(row, { ...context, emit: (draft) => context.emit({ ...draft, fact: plainFact(draft.fact) }) });
  const format = { ...present, version: 2, read };
  const sessionFolders = () => agent.sessionFolders().map((each) => ({ ...each, format }));
  return { formats: [format], agent: { ...agent, sessionFolders } };
}

const builtIns = BUILT_INS.map((each) => (each === claudeCode ? { ...each, create: createOlder } : each));

/** A prompt's hash is keyed for each store. */
const comparable = ({ prompt_hash: _, ...run }) => run;

test('a scan adds the new facts from files that exist, and keeps annotations and runs whose files are gone', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails');
  const gone = filesUnder(path.join(box.home, '.claude/projects'));
  box.lay('claude-code', 'review-skipped');
  const [failed, blind] = await scannedRuns(box, { builtIns });
  expect(blind.checks.find(({ target }) => target === 'a reviewer').status).toBe('not_evaluable');
  await withRuntime(box, ({ ask }) => ask('verify', { run: failed.id, passed: false, by: 'nightly' }), { builtIns });

  for (const file of gone) fs.rmSync(file);
  const [kept, upgraded, ...others] = await scannedRuns(box);
  expect(others).toEqual([]);
  expect(kept).toMatchObject({ id: failed.id, resources: failed.resources, outcome: { verified_by: 'nightly' } });
  expect(upgraded).toMatchObject({ id: blind.id, adherence: 'deviated', turns: 2 });

  fs.rmSync(box.state, { recursive: true });
  expect((await scannedRuns(box)).map(comparable)).toEqual([comparable(upgraded)]);
});
