import path from 'node:path';
import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

/** The codes of the only run's findings, and what the rules infer from it. */
const explained = (box) =>
  withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const [run] = await ask('runs', {});
    const { inferences, explainers } = await ask('explain', { id: run.id });
    expect(explainers).toMatchObject([{ id: 'rules', dropped: 0, error: null }]);
    return { findings: run.findings.map(({ code }) => code), inferences };
  });

function sessionWith(body: string, script: (transcript: Transcript, dir: string) => void) {
  const box = new Sandbox();
  const dir = path.join(box.project, '.claude/skills/invoice');
  box.write(`${dir}/SKILL.md`, `---\nname: invoice\ndescription: Bills a customer.\n---\n\n${body}`);
  box.write(`${dir}/scripts/check.sh`, 'x');
  const transcript = new Transcript('s', { cwd: box.project }, Date.now());
  transcript.user('Bill the CANARY.').load(dir, body);
  script(transcript, dir);
  box.write('.claude/projects/p/s.jsonl', String(transcript));
  return box;
}

test('a skipped review is tied to the later step that was taken without it', async () => {
  const { inferences } = await explained(new Sandbox().lay('claude-code', 'review-skipped'));
  expect(inferences).toMatchObject([
    { code: 'step_passed_over', next_step: expect.stringMatching(/SKILL.md:11 .* SKILL.md:10/) },
  ]);
});

test('a run that awaits an answer names the next step', async () => {
  const body = '1. Ask the user which customer to bill.\n2. Write `out/bill.md`.\n';
  const { findings, inferences } = await explained(sessionWith(body, (file) => file.say('Which customer is it?')));
  expect(findings).toEqual(['awaiting_answer']);
  expect(inferences).toMatchObject([{ code: 'waits_for_user', message: expect.stringContaining('write out/bill.md') }]);
});

test('a verification that passed only after an edit leads to that edit', async () => {
  const box = sessionWith('Verify the bill with `scripts/check.sh`.\n', (file, dir) => {
    file.sh(`${dir}/scripts/check.sh`, 'Exit code 1');
    file.tool('Edit', { file_path: `${dir}/scripts/check.sh` });
    file.sh(`${dir}/scripts/check.sh`);
    file.say().user('Thanks.');
  });
  const { findings, inferences } = await explained(box);
  expect(findings).toEqual(['verification_edited']);
  expect(inferences).toMatchObject([{ code: 'verification_changed' }]);
});
