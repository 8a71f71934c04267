import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { codexRollout } from '../../../plugins/agents/codex/rollout.js';
import { claudeSkillSigns } from '../../../plugins/agents/claude-code/skill-signs.js';
import { claudeTranscript } from '../../../plugins/agents/claude-code/transcript.js';
import { codexSkillInFolder } from '../../../plugins/agents/codex/skills-layout.js';
import { codexSkillSigns } from '../../../plugins/agents/codex/skill-signs.js';
import { filesWithRuns } from '../../../plugins/receivers/sessions/runs-first.js';
import { Service } from '../../../pipelines/service/service.js';
import { PROTOCOL } from '../../../ui/api/control-protocol.js';
import { listenForCommands } from '../../../ui/api/control-server.js';
import { post, withRuntime } from '../../support/in-process.js';
import { replay } from '../../support/replay.js';
import { FIXTURES, Sandbox, filesUnder, scenariosOf } from '../../support/sandbox.js';
import { envelope, eventually } from '../../support/service.js';
import { Transcript } from '../../support/transcript.js';

const FOLDER = '.claude/projects/p';
const PADDING = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(1e6) })}\n`.repeat(33);
const AGENTS = [
  ['claude-code', claudeTranscript, claudeSkillSigns, {}],
  ['codex', codexRollout, codexSkillSigns, { skillInFolder: codexSkillInFolder }],
] as const;

const plain = (id, common = {}) => new Transcript(id, common).user('Go.').sh('ls').say();
const skilled = (id) => new Transcript(id).user('Go.').load('/skills/report').say();
const sessionFiles = (agent, scenario) =>
  filesUnder(path.join(FIXTURES, agent, scenario)).filter((file) => /\/home\/\.\w+\/.*\.jsonl$/.test(file));

async function putOff(skillSigns, files, readEarlier: string[] = []) {
  const found = (file) => ({ file, stat: fs.statSync(file), folder: { skillSigns } }) as never;
  const first: string[] = [];
  for await (const some of filesWithRuns(files.map(found), readEarlier.map(found), new AbortController().signal))
    first.push(...some.map(({ file }) => file));
  expect(new Set(first).size).toBe(first.length);
  return files.filter((file) => !first.includes(file));
}

test.each(AGENTS)(
  '%s: no recorded file gives a run once the lines with a mark are gone',
  async (agent, format, signs, traits) => {
    const box = new Sandbox();
    let [before, after] = [0, 0];
    const runsIn = (lines) => replay(format, [lines.map((line) => JSON.parse(line))], { traits }).runs.length;
    for (const file of scenariosOf(agent).flatMap((scenario) => sessionFiles(agent, scenario))) {
      const lines = fs.readFileSync(file, 'utf8').trim().split('\n');
      const unmarked: string[] = [];
      for (const line of lines)
        if ((await putOff(signs, [box.write('line.jsonl', line)])).length > 0) unmarked.push(line);
      before += runsIn(lines);
      after += runsIn(unmarked);
    }
    expect(before).toBeGreaterThan(20);
    expect(after).toBe(0);
  },
);

test.each(AGENTS)(
  "%s: a subagent's file is read with its parent's, whichever shows the skill",
  async (agent, _, signs) => {
    const box = new Sandbox();
    const recorded = sessionFiles(agent, 'subagent');
    expect(recorded).toHaveLength(2);
    const lay = (marked) =>
      recorded.map((file) => {
        const text = fs.readFileSync(file, 'utf8').replace(/skill|command-/gi, 'other');
        return box.write(path.relative(FIXTURES, file), file === marked ? `${text}"SKILL.md"\n` : text);
      });
    for (const marked of recorded) expect(await putOff(signs, lay(marked))).toEqual([]);
    const [one, other] = lay(undefined);
    expect(await putOff(signs, [one, other])).toHaveLength(2);
    expect(await putOff(signs, [one], [other])).toEqual([]);
  },
);

test('a mark is found wherever the pieces of a file are cut, and a long list of skills is no mark', async () => {
  const box = new Sandbox();
  const message = (role, text) => {
    const payload = { type: 'message', role, content: [{ type: 'input_text', text }] };
    return box.write('rollout.jsonl', `{}\n${JSON.stringify({ timestamp: '', type: 'response_item', payload })}\n`);
  };
  for (let length = 2 ** 16 - 140; length < 2 ** 16 - 100; length++) {
    const text = `${'x'.repeat(length)}SKILL.md`;
    expect(await putOff(codexSkillSigns, [message('user', text)])).toEqual([]);
    expect(await putOff(codexSkillSigns, [message('developer', text.repeat(3))])).toHaveLength(1);
  }
});

test('the Skill tool in a copy of the request to the model is no mark', async () => {
  const request = JSON.stringify({ type: 'api-request', tools: [{ name: 'Skill' }] });
  const file = new Sandbox().write('a.jsonl', `${request}\n${plain('a').toString()}`);
  expect(await putOff(claudeSkillSigns, [file])).toEqual([file]);
});

test('an agent that gives no signs has all its files read first', async () => {
  const file = new Sandbox().write('a.jsonl', plain('a').toString());
  expect(await putOff(claudeSkillSigns, [file])).toEqual([file]);
  expect(await putOff(undefined, [file])).toEqual([]);
});

function longHistory() {
  const box = new Sandbox();
  for (const scenario of ['fork', 'subagent-background', 'steps-skipped']) box.lay('claude-code', scenario);
  for (const scenario of ['subagent', 'typed']) box.lay('codex', scenario);
  box.write(`${FOLDER}/a-plain.jsonl`, PADDING + plain('a-plain').toString());
  return box;
}

function configure(box, threads) {
  const pipeline = { receivers: ['sessions', 'skills'], adapters: ['claude-code', 'codex'], redactors: ['secrets'] };
  const parts = { receivers: { sessions: { threads }, skills: {} }, adapters: { 'claude-code': {}, codex: {} } };
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({ ...parts, redactors: { secrets: {} }, pipelines: { pipeline } }),
  );
}

const stateOf = async (ask) => ({
  runs: await ask('runs', {}),
  sessions: (await ask('sql', { sql: 'select distinct session_id from events order by all' })).rows.flat(),
});

test.each([0, 1])(
  'with %i threads, the early runs are those of a whole scan, and a stop there loses nothing',
  async (threads) => {
    const box = longHistory();
    configure(box, threads);
    const whole = await withRuntime(box, ({ ask }) => ask('scan', {}).then(() => stateOf(ask)));
    fs.rmSync(path.join(box.state, 'data'), { recursive: true });
    await withRuntime(box, async ({ ask }) => {
      const stop = new AbortController();
      const early: unknown[] = [];
      const onRuns = async () => {
        early.push(await stateOf(ask));
        stop.abort();
      };
      expect(await ask('scan', {}, { onRuns, signal: stop.signal })).toMatchObject({ interrupted: true });
      expect(early).toEqual([{ runs: whole.runs, sessions: whole.sessions.filter((id) => id !== 'a-plain') }]);
      await ask('scan', {});
      expect(await stateOf(ask)).toEqual(whole);
    });
  },
);

test('no thread reads on while the runs are shown', async () => {
  const box = new Sandbox();
  configure(box, 2);
  box.write(`${FOLDER}/skilled.jsonl`, skilled('skilled').toString());
  for (let at = 0; at < 200; at++)
    box.write(
      `${FOLDER}/${at}.jsonl`,
      `{"type":"progress","data":"${'x'.repeat(2e5)}"}\n${plain(`s${at}`).toString()}`,
    );
  await withRuntime(box, async ({ ask, runtime }) => {
    const records = () => runtime.metrics.totals('adapter_records')[0][1];
    let [before, after] = [0, 0];
    const onRuns = async () => {
      before = records();
      await ask('overview', {});
      after = records();
    };
    await ask('scan', {}, { onRuns });
    // A thread may finish the file that it is in.
    expect(after - before).toBeLessThanOrEqual(plain('one').rows.length);
    expect(records()).toBeGreaterThan(after);
  });
});

test.each([1, 2])('with %i threads, a file is read while the next is still being chosen', async (threads) => {
  const box = new Sandbox();
  await withRuntime(box, async ({ ask, runtime }) => {
    const ended: unknown[] = [];
    async function* oneByOne() {
      for (const [at, id] of ['a', 'b', 'c'].entries()) {
        const file = box.write(`${id}.jsonl`, skilled(id).toString());
        yield [];
        yield [{ file, format: claudeTranscript, onEnd: (error) => void ended.push(error) }];
        await eventually(() => expect(ended).toHaveLength(at + 1));
      }
    }
    await runtime.scanner.read(async (intake, { signal }) =>
      expect(await intake.readAside?.(oneByOne(), threads, signal)).toEqual([]),
    );
    expect(ended).toEqual([undefined, undefined, undefined]);
    expect(await ask('runs', {})).toHaveLength(3);
  });
});

test('an error while the runs are shown fails the scan, and is blamed on no file', async () => {
  await withRuntime(longHistory(), async ({ ask }) => {
    const onRuns = () => Promise.reject(new Error('no table'));
    await expect(ask('scan', {}, { onRuns })).rejects.toThrow('no table');
    expect(await ask('scan', {})).toMatchObject({ records: 0, skipped: [] });
  });
});

test('bare sri answers once, and again only if the rest changes the answer', async () => {
  const box = new Sandbox();
  box.write(`${FOLDER}/a.jsonl`, PADDING + plain('a').toString());
  box.write(`${FOLDER}/b.jsonl`, skilled('b').toString());
  const first = await box.sri();
  expect(first.stderr).toMatch(/Still reading.*\nAll sessions are read/);
  expect(await box.sri()).toEqual({ ...first, stderr: '' });

  // No agent escapes plain letters, but JSON allows it.
  box.write(`${FOLDER}/c.jsonl`, PADDING + skilled('c').toString().replaceAll('kill', '\\u006bill'));
  expect((await box.sri()).stdout).toMatch(/^1 skill run.*changed the answer:\n\n2 skill runs/s);
});

test.each(['before', 'after'])(
  'bare sri, started %s a service has judged the runs of its first scan, answers before that scan ends',
  async (when) => {
    const box = longHistory();
    await withRuntime(box, async ({ runtime }) => {
      const status = () => ({ protocol: PROTOCOL }) as never;
      const control = await listenForCommands(box.state, { service: new Service(runtime), status, stop: () => {} });
      const scans = vi.spyOn(runtime.scanner, 'scan');
      let command;
      let printed = '';
      const ask = async () => {
        command = box.spawn();
        command.stdout.on('data', (text) => (printed += text));
        await eventually(() => expect(scans).toHaveBeenCalledTimes(2));
      };
      // The service's scan is held at its first write, or where it shows its runs.
      const held = when === 'before' && runtime.store.write(ask);
      const onRuns = async () => {
        await (held || ask());
        await eventually(() => expect(printed).toMatch(/^\d+ skill runs.*Next: /s));
      };
      await runtime.scanner.scan({ onRuns });
      expect(await command.exited).toBe(0);
      expect(printed.match(/skill runs/g)).toHaveLength(1);
      await control.close();
    });
  },
);

test('a long scan judges sessions while it reads, and ends as if it had read all first', async () => {
  const box = new Sandbox();
  configure(box, 1);
  const late = path.join(box.home, 'late');
  box.write(`${late}/.claude/skills/last/SKILL.md`, '---\nname: last\ndescription: Ends.\n---\n1. Run `make end`.\n');
  box.write('.skill-runtime/expectations/last.yaml', 'expectations:\n  - run: make more\n');
  for (let at = 10; at < 40; at++) {
    const session = skilled(`s${at}`);
    for (let call = 0; call < 400; call++) session.tool('Glob', {});
    box.write(`${FOLDER}/${at}.jsonl`, session.toString() + (at === 39 ? PADDING : ''));
  }
  box.write(
    `${FOLDER}/40.jsonl`,
    new Transcript('s40', { cwd: late }).user('Go.').tool('Skill', { skill: 'last' }).say().toString(),
  );
  await withRuntime(box, async ({ ask, runtime }) => {
    const rounds: number[] = [];
    runtime.scheduler.on('updated', () => rounds.push(runtime.metrics.totals('engine_sessions')[0][1]));
    // The project of the last session is unknown when the skills are first looked for.
    expect(await ask('scan', {})).toMatchObject({ skipped: [] });
    expect(rounds[0]).toBeLessThan(31);
    const runs = await ask('runs', {});
    expect(runs).toHaveLength(31);
    expect(runs.find(({ skill }) => skill === 'last').checks).toHaveLength(2);
    await ask('rebuild', {});
    expect(await ask('runs', {})).toEqual(runs);
  });
});

test.each(['no', 'a'])('with %s live event first, a long scan judges each session once, from memory', async (live) => {
  const box = new Sandbox();
  const cwd = path.join(box.home, 'elsewhere');
  box.write(`${cwd}/.claude/skills/own/SKILL.md`, '---\nname: own\ndescription: Ends.\n---\n1. Run `make end`.\n');
  for (let at = 10; at < 30; at++) {
    const session = new Transcript(`s${at}`, { cwd }).user('Go.').tool('Skill', { skill: 'own' });
    for (let call = 0; call < 400; call++) session.tool('Glob', {});
    box.write(`${FOLDER}/${at}.jsonl`, (at === 10 ? PADDING : '') + session.toString());
  }
  await withRuntime(box, async ({ ask, runtime }) => {
    const judged = vi.spyOn(runtime.wiring.routes[0].engine, 'reconstruct');
    const reads = vi.spyOn(runtime.store, 'read');
    let posted = live === 'a' ? undefined : Promise.resolve();
    const progress = () => void (posted ??= post(runtime, envelope('skill.activated')));
    await ask('scan', {}, { progress });
    await posted;
    expect(judged.mock.calls.filter(([{ events }]) => events[0].agent === 'claude-code')).toHaveLength(20);
    const fetched = reads.mock.settledResults.filter(({ value }) => typeof value?.[0] === 'function');
    expect(fetched).toEqual([]);
  });
});
