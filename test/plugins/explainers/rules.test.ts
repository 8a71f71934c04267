import { expect, test } from 'vitest';
import { overlappingDescriptions } from '../../../plugins/explainers/rules/choice.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox, scenariosOf } from '../../support/sandbox.js';
import { Workshop, runIn } from './support.js';

/** Calls `story` with a function that explains a session's run. */
const explaining = (box, story) =>
  withRuntime(box, ({ ask }) =>
    story(async (session) => {
      const { inferences, explainers } = await ask('explain', { id: await runIn(ask, session) });
      expect(explainers).toMatchObject([{ id: 'rules', dropped: 0, error: null }]);
      return inferences;
    }),
  );
const codes = (inferences) => inferences.map(({ code }) => code);

test('a script that began to fail with a new version is told from one that fails now and then', async () => {
  const box = new Workshop().skill('invoice');
  await explaining(box, async (explain) => {
    box.run('invoice');
    expect(await explain(box.run('invoice'))).toEqual([]);

    box.skill('invoice', { note: 'Amounts are in cents now.' });
    const broken = box.run('invoice', { exit: 3 });
    const [inference, ...others] = await explain(broken);
    expect(others).toEqual([]);
    expect(inference).toMatchObject({ explainer: 'rules', grade: 'inferred', code: 'began_with_version' });
    expect(inference.message).toMatch(/^scripts\/bill.sh may .* 2 of 2 runs .* 0 of 1 run since/);
    expect(inference.evidence.map(({ kind }) => kind)).toEqual(['event', 'run', 'run', 'version', 'version']);
    expect(inference.evidence[0].label).toContain('(exit 3)');
    expect(inference.missing).toHaveLength(1);

    // Once the same version has passed, the edit is no longer the likely cause.
    box.run('invoice');
    expect(codes(await explain(broken))).toEqual(['fails_sometimes']);

    box.run('invoice', { exit: 3 });
    box.skill('invoice', { note: 'It failed before this edit too.' });
    expect(await explain(box.run('invoice', { exit: 3 }))).toEqual([]);
    expect(codes(await explain(box.run('invoice', { exit: 127 })))).toEqual(['script_cannot_start']);
  });
});

test('a required file is called never read after three runs, and no longer once it has been', async () => {
  const box = new Workshop().skill('invoice');
  await explaining(box, async (explain) => {
    box.run('invoice', { reads: false });
    expect(await explain(box.run('invoice', { reads: false }))).toEqual([]);
    const third = box.run('invoice', { reads: false });
    const inferences = await explain(third);
    expect(inferences).toMatchObject([{ code: 'file_never_read', evidence: { length: 3 } }]);
    expect(inferences[0].message).toMatch(/did not read references\/rates.md in any of 3 .* SKILL.md:6/);
    box.run('invoice');
    expect(await explain(third)).toEqual([]);
  });
});

test('skills that may take the requests or the name of another are named', async () => {
  const box = new Workshop()
    .skill('invoice', { description: 'Creates and sends customer invoices. Use when asked to bill a customer.' })
    .skill('send-bill', { description: 'Use to create an invoice and send the bill to customers.' })
    .skill('refund', { description: 'Use when asked to refund a customer.' });
  await explaining(box, async (explain) => {
    expect(await explain(box.run('invoice'))).toMatchObject([
      { code: 'descriptions_overlap', message: expect.stringContaining('invoice and send-bill may') },
    ]);
    expect(await explain(box.run('refund'))).toEqual([]);
    const asking = (name) => box.session((each) => each.tool('Skill', { skill: name }, `Unknown skill: ${name}`, true));
    expect(await explain(asking('Refunds'))).toMatchObject([
      { code: 'misnamed_skill', message: expect.stringContaining('meant refund ') },
    ]);
    expect(await explain(asking('payroll'))).toEqual([]);
  });
});

test.each([
  ['tool', '从销售数据生成每月报告和图表', '根据销售数据生成每月报告', 1],
  ['tool', 'Use this skill when the user asks for a PDF.', 'Use this skill when the user asks for a poem.', 0],
  ['tool', 'Fills PDF tax forms quickly.', 'Fills PDF tax forms quickly, unlike tax-one.', 0],
  ['user', 'Fills PDF tax forms.', 'Fills PDF tax forms.', 0],
  ['tool', null, null, 0],
])('chosen by %s, "%s" and "%s" overlap %i times', (mode, one, two, times) => {
  const run = { id: 'r', skill: 'tax-one', loaded: true, activation: { mode }, timeline: [] };
  const skills = [one, two].map((description, at) => ({ name: ['tax-one', 'tax-two'][at], description, version: 'v' }));
  expect(overlappingDescriptions({ run, skills, history: [] } as never)).toHaveLength(times);
});

test('on the recordings, nothing is said of a clean run, and nothing is dropped', async () => {
  const box = new Sandbox();
  for (const scenario of scenariosOf('codex').filter((name) => !name.includes('symlink'))) box.lay('codex', scenario);
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const said = new Set();
    for (const { id, verdict } of await ask('runs', {})) {
      const { inferences, explainers } = await ask('explain', { id, offline: true });
      expect(explainers).toMatchObject([{ dropped: 0, error: null }]);
      for (const { code } of inferences) said.add(`${verdict} ${code}`);
    }
    expect([...said].sort()).toEqual(['failed fails_sometimes', 'needs_review step_passed_over']);
  });
});
