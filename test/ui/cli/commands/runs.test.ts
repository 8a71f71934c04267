// The commands that show runs, through the real parser, in this process.
import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { createProgram } from '../../../../ui/cli/program.js';
import { Sandbox } from '../../../support/sandbox.js';
import { Transcript } from '../../../support/transcript.js';

afterEach(() => void vi.unstubAllEnvs());

function inside(box) {
  vi.stubEnv('HOME', box.home);
  vi.stubEnv('SRI_HOME', box.state);
  return async (...args) => {
    const [out, err] = [process.stdout, process.stderr].map((stream) =>
      vi.spyOn(stream, 'write').mockReturnValue(true),
    );
    const textOf = (spy) => spy.mock.calls.map(([text]) => text).join('');
    try {
      await createProgram().parseAsync(args, { from: 'user' });
      return { out: textOf(out), err: textOf(err), code: process.exitCode ?? 0 };
    } finally {
      process.exitCode = undefined;
      vi.restoreAllMocks();
    }
  };
}

test('with no history, each command says where it looked or what to try', async () => {
  const sri = inside(new Sandbox());
  expect((await sri()).out).toMatch(/No agent sessions[^]*~\/\.claude\/projects[^]*~\/\.codex\/sessions[^]*sri demo/);
  expect((await sri('runs')).out).toContain('sri scan');
  expect((await sri('skills', '--unused', '--agent', 'codex')).out).toContain('No skills were found for codex');
  expect(await sri('check', '--skill', 'x')).toMatchObject({
    code: 1,
    out: expect.stringContaining('No finished run matches --skill x'),
  });
  await expect(sri('show', 'abc')).rejects.toThrow('No run has an id that starts with "abc"');
});

test('a failure can be followed from the first screen to its evidence, a gate and a verifier', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails').lay('codex', 'steps-skipped');
  const sri = inside(box);
  const home = (await sri()).out;
  expect(home).toMatch(/2 skill runs: 1 failed, 1 needs review[^]*scripts\/forecast\.sh exited 3/);
  const id = /sri show (r_\w+)/.exec(home)?.[1];
  const shown = (await sri('show', id, '--evidence')).out;
  expect(shown).toMatch(/^✗ watering-plan {2}failed at Resources[^]*Transcript fallback[^]*Resources ✗/);
  expect(shown).toMatch(/✗ +run scripts\/forecast\.sh +SKILL\.md:9 +exit 3[^]*transcript@\d+/);
  await expect(sri('show', 'r_')).rejects.toThrow('several runs');
  expect((await sri('runs', '--agent', 'codex', '--verdict', 'failed')).out).toContain(
    'No run matches --agent codex --verdict failed',
  );

  const junit = `${box.home}/report.xml`;
  expect((await sri('check', '--junit', junit)).code).toBe(1);
  expect(fs.readFileSync(junit, 'utf8')).toMatch(
    /tests="2" failures="1"[^]*failed at Resources: scripts\/forecast\.sh exited 3/,
  );
  expect((await sri('check', '--no-scan', '--agent', 'codex', '--project', 'garden')).code).toBe(0);
  expect((await sri('check', '--no-scan', '--agent', 'codex', '--fail-on', 'needs_review')).code).toBe(1);

  await expect(sri('verify', id, '--by', 'ci')).rejects.toThrow('--passed or --failed');
  const verified = JSON.parse((await sri('verify', id, '--passed', '--by', 'ci', '--json')).out);
  expect(verified).toMatchObject({ verdict: 'failed', outcome: { verification: 'passed', verified_by: 'ci' } });
});

test('import names the cause of each refusal, and reads the good file among bad ones', async () => {
  const box = new Sandbox();
  const sri = inside(box);
  const good = box.write('good.jsonl', String(new Transcript().user('Go.').load('/skills/k').say()));
  await expect(
    sri('import', `${box.home}/gone`, box.write('empty.jsonl', ''), box.write('notes.txt', 'Hello.')),
  ).rejects.toThrow(/gone: no such file[^]*empty\.jsonl: it is empty[^]*notes\.txt: no profile knows/);
  await expect(sri('import', '--profile', 'codex', good)).rejects.toThrow('try --profile claude-code');
  const { out, err, code } = await sri('import', good, `${box.home}/gone`, '--json');
  expect(JSON.parse(out)).toMatchObject({ profile: 'claude-code', records: 5, rejected: 0, runs: 1 });
  expect([code, err]).toEqual([1, expect.stringContaining('skipped ~/gone')]);
});

test("users' text stays text in a terminal and in a spreadsheet", async () => {
  const box = new Sandbox();
  const sri = inside(box);
  box.write('.claude/skills/a\x1b[2Jb/SKILL.md', 'Hello.');
  box.write(
    '.claude/projects/p/\x1b]0;x\x07.jsonl',
    `${String(new Transcript().user('Go.').load('/skills/k\u202e').say())}broken\n`,
  );
  const outputs = [await sri(), await sri('skills'), await sri('sql', 'select uri from sources')];
  outputs.push(await sri('show', 'r_'));
  for (const { out, err } of outputs) {
    expect(out).toContain('\ufffd');
    expect(out + err).not.toMatch(/[^\n\P{Cc}]|\u202e/u);
  }
  const csv = await sri('sql', `select '=1+1' as "@a", '-x' as b, -1 as c, 'x,"y"' as d, null as e`, '--csv');
  expect(csv.out).toBe(`'@a,b,c,d,e\n'=1+1,'-x,-1,"x,""y""",\n`);
});

test('the demo has a run over two turns that skipped its review', async () => {
  const sri = inside(new Sandbox());
  const [, id] = /Try `sri demo (r_\w+)`/.exec((await sri('demo')).out)!;
  const { out } = await sri('demo', id);
  expect(out).toMatch(/replant-beds {2}needs review at Execution[^]*2 turns[^]*\? +dispatch a reviewer.*2 of 2/);
  expect(out).toMatch(/asked the user[^]*the user replied[^]*dispatch an implementer[^]*dispatch an implementer/);
});

test('the demo runs the real pipeline, and keeps nothing', async () => {
  const box = new Sandbox();
  const { out } = await inside(box)('demo');
  expect(out).toMatch(/claude-code[^]*failed at Resources[^]*nothing is kept/);
  expect([out.includes('codex'), out.includes('sri-demo-'), fs.existsSync(box.state)]).toEqual([true, false, false]);
});
