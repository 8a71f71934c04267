import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { attentionTable } from '../../../../ui/cli/render/run-table.js';
import { scannedRuns } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

test('the overview names a finding, and a comparison the step at which two runs part', async () => {
  const box = new Sandbox().lay('claude-code', 'clean').lay('claude-code', 'script-fails');
  const runs = await scannedRuns(box);
  const [clean, failed] = ['ok', 'failed'].map((verdict) => runs.find((run) => run.verdict === verdict));

  const { stdout: overview } = await box.sri('overview');
  expect(overview).toContain(failed.findings[0].message);
  expect(overview).toMatch(/watering-plan +2 +1 +1 +1 +Resources 1/);

  const { stdout: comparison } = await box.sri('compare', clean.id, failed.id, '--same-task');
  expect(comparison).toMatch(/^They first differ at Resources/);
  expect(comparison).toMatch(/≠ +Resources +● observed +✗ failed\n +run scripts\/forecast.sh +satisfied +exit \d/);
});

test('an experiment is imported and reported with the flags that say how', async () => {
  const box = new Sandbox();
  box.write('garden/trials.csv', 'task,arm,passed\na,v1,no\na,v2,yes\nb,v2,yes\n');
  const imported = await box.sri('experiment', 'import', 'trials.csv', '--name', 'rewrite', '--control', 'v1');
  expect(imported.stdout).toContain('rewrite has 3 trials of 2 tasks');
  const { effects } = await box.json('experiment', 'report', 'rewrite', '--paired-only');
  expect(effects).toMatchObject([{ arm: 'v2', claim: 'unclear', difference: { value: 1 } }]);
});

test('two copies of a skill that would look alike are listed with their folders', async () => {
  const box = new Sandbox();
  for (const folder of ['.claude', '.agents'])
    box.write(`${folder}/skills/sow/SKILL.md`, `---\nname: sow\ndescription: Sow ${folder}.\n---\n1. Run \`make\`.\n`);
  const { stdout } = await box.sri('skills', '--agent', 'opencode');
  expect(stdout).toMatch(/~\/.agents\/skills\/sow\n.*~\/.claude\/skills\/sow\n/);
  expect((await box.sri('skills', 'show', 'sow')).stdout).toMatch(/not run yet\n.*\n +run make +SKILL.md:5/);
});

test('a narrow terminal cuts no finding short', () => {
  const { isTTY, columns } = process.stdout;
  onTestFinished(() => void Object.assign(process.stdout, { isTTY, columns }));
  Object.assign(process.stdout, { isTTY: true, columns: 70 });
  const message = 'The skill did not load: it is barred from use by the model.';
  const item = {
    skill: 'sow',
    verdict: 'failed',
    runs: 2,
    latest_run: 'r_1',
    since_version: 'v2',
    in_latest_version: true,
  };
  expect(attentionTable([{ ...item, message } as never])).toMatch(/since version v2.*\n +The skill .* by the model\.$/);
});

test('each problem that the list of skills counts is shown with its skill', async () => {
  const box = new Sandbox();
  for (const folder of ['.claude', '.agents'])
    box.write(`${folder}/skills/sow/SKILL.md`, '---\nname: sow\ndescription: Sow seeds.\nversion: 2\n---\nSow.\n');
  box.write('.config/opencode/opencode.json', '{}');
  const problems = (await box.json('skills')).flatMap((skill) => skill.problems);
  // Only a scan can find a clash, so `sri skills inspect` does not.
  expect(problems.map(({ code }) => code)).toEqual(expect.arrayContaining(['name_clash', 'unknown_key']));
  const { stdout } = await box.sri('skills', 'show', 'sow');
  for (const { message } of problems) expect(stdout).toContain(message);
});

test('agents with the same reason why a skill does not fire share one answer', async () => {
  const box = new Sandbox();
  box.write('.codex/skills/sow/SKILL.md', '---\nname: sow\ndescription: Sow seeds.\n---\nSow.\n');
  for (const file of ['.claude/settings.json', '.config/opencode/opencode.json']) box.write(file, '{}');
  const { stdout } = await box.sri('skills', 'why', 'sow');
  expect(stdout.match(/^\S.*?: \w+ \w+/gm)).toEqual(['claude-code, opencode: not installed', 'codex: not offered']);
});

test('a name stays one word in a command that is suggested', async () => {
  const box = new Sandbox();
  const name = "it's $HOME";
  box.write(`.claude/skills/${name}/SKILL.md`, '---\ndescription: Sow seeds.\n---\nSow.\n');
  box.write('garden/trials.csv', 'task,arm,passed\na,control,no\n');
  const shown = await box.sri('skills', 'show', name);
  const imported = await box.sri('experiment', 'import', 'trials.csv', '--name', 'new wording');
  const lastWord = ({ stdout }) =>
    execFileSync('sh', ['-c', `sri() { printf %s "$3"; }; ${/^Next: (.*)/m.exec(stdout)?.[1]}`], { encoding: 'utf8' });
  expect([shown, imported].map(lastWord)).toEqual([name, 'new wording']);
});
