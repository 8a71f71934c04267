import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scannedRuns, withRuntime } from '../../support/in-process.js';
import { FIXTURES, Sandbox, filesUnder } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

const SESSION = '.claude/projects/p/s1.jsonl';
const session = (id = 's1') => new Transcript(id).user('Go.').load('/skills/report').sh('ls').say();
const sessionFiles = (box) => filesUnder(box.home).filter((file) => file.endsWith('.jsonl'));
const rows = async (ask, sql) => (await ask('sql', { sql })).rows;

/** All findings and event ids. */
const contents = async (ask) => [
  await ask('runs', {}),
  await rows(ask, 'from sessions order by all'),
  await rows(ask, 'select id, session_id, payload from events order by all'),
  await rows(ask, 'from relationships order by all'),
];

/** What one scan gives. The store is then removed, and the key of the prompt hashes kept. */
async function scannedAtOnce(box) {
  const whole = await withRuntime(box, ({ ask }) => ask('scan', {}).then(() => contents(ask)));
  fs.rmSync(path.join(box.state, 'data'), { recursive: true });
  return whole;
}

function tangled() {
  const box = new Sandbox();
  for (const scenario of ['fork', 'compact', 'subagent-background']) box.lay('claude-code', scenario);
  for (const scenario of ['fork', 'subagent-inherits', 'background-command']) box.lay('codex', scenario);
  return box;
}

test.each([1, 2])('files that grow by random amounts, in any order, give the same store (seed %i)', async (seed) => {
  const box = tangled();
  const whole = await scannedAtOnce(box);
  const files = sessionFiles(box).map((file) => ({ file, bytes: fs.readFileSync(file) }));
  const ROUNDS = 6;
  // Each file gets its share of its bytes for each round. Some begin late, and some are whole at once.
  const share = fc.oneof(fc.constantFrom(0, 1000), fc.nat(1000));
  const shares = fc.sample(fc.array(share, { minLength: ROUNDS, maxLength: ROUNDS }), {
    seed,
    numRuns: files.length,
    unbiased: true,
  });
  for (const { file } of files) fs.truncateSync(file);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [at, { file, bytes }] of files.entries()) {
      const permille = shares[at].toSorted((a, b) => a - b)[round] ?? 1000;
      fs.appendFileSync(file, bytes.subarray(fs.statSync(file).size, Math.floor((bytes.length * permille) / 1000)));
    }
    await withRuntime(box, async ({ ask }) => {
      expect((await ask('scan', {})).rejected).toBe(0);
      if (round === ROUNDS) expect(await contents(ask)).toEqual(whole);
    });
  }
});

test('forks before their parents, second copies and a rebuild change nothing', async () => {
  const box = tangled();
  const whole = await scannedAtOnce(box);
  const files = sessionFiles(box);
  await withRuntime(box, async ({ ask }) => {
    const newestFirst = (file) =>
      -Date.parse(
        fs
          .readFileSync(file, 'utf8')
          .match(/(?<="timestamp":")[^"]+/g)
          ?.at(-1) ?? '',
      );
    for (const file of files.toSorted((a, b) => newestFirst(a) - newestFirst(b)))
      await ask('import', { paths: [file] });
    expect(await contents(ask)).toEqual(whole);
    for (const file of files) fs.copyFileSync(file, file.replace(/jsonl$/, 'copy.jsonl'));
    expect((await ask('scan', {})).new_events).toBe(0);
    expect((await ask('rebuild', {})).sessions).toBe(whole[1].length);
    expect(await contents(ask)).toEqual(whole);
  });
});

/** A Zstandard frame of raw blocks, since Node 20 cannot compress. */
function zstdFrame(bytes) {
  const parts = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58])];
  for (let at = 0; at < bytes.length; at += 5000) {
    const [block, header] = [bytes.subarray(at, at + 5000), Buffer.alloc(3)];
    header.writeUIntLE((block.length << 3) | Number(at + 5000 >= bytes.length), 0, 3);
    parts.push(header, block);
  }
  return Buffer.concat(parts);
}

test("the agents' own variables move their folders, and a compressed or archived rollout counts once", async () => {
  const box = new Sandbox();
  Object.assign(box.env, { CLAUDE_CONFIG_DIR: path.join(box.home, 'claude'), CODEX_HOME: '~/codex' });
  box.write('claude/projects/p/s1.jsonl', String(session()));
  box.write(SESSION, String(session('not-read')));
  const rollout = fs.readFileSync(
    filesUnder(path.join(FIXTURES, 'codex/retry/home')).find((file) => file.endsWith('.jsonl')),
  );
  box.write('codex/archived_sessions/r.jsonl.zst', zstdFrame(rollout));
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const before = await contents(ask);
    expect(before[0].map((run) => run.agent)).toEqual(['codex', 'claude-code']);
    box.write('codex/sessions/2026/r.jsonl', rollout);
    box.write('codex/sessions/2026/r.jsonl.zst', zstdFrame(rollout));
    expect(await ask('scan', {})).toMatchObject({ files: 2, new_events: 0 });
    expect(await contents(ask)).toEqual(before);
  });
});

test('bad lines and files are counted and named, and the rest is read', async () => {
  const box = new Sandbox();
  const [first, ...others] = String(session()).trimEnd().split('\n');
  const last = others.pop() ?? '';
  const lines = [`\ufeff${first}`, 'null', '', '{"CANARY', '{"type":"telepathy"}', ...others, last.slice(0, 50)];
  const file = box.write(SESSION, lines.join('\r\n'));
  const corrupt = box.write('.codex/sessions/r.jsonl.zst', 'not compressed at all');
  const looped = path.join(path.dirname(file), 'loop.jsonl');
  fs.symlinkSync(looped, looped);
  await withRuntime(box, async ({ ask }) => {
    const report = await ask('scan', {});
    expect(report).toMatchObject({ rejected: 2, blank: 1, unknown: { telepathy: 1 } });
    expect(report.rejections).toEqual([
      { file, line: 2, reason: 'not a JSON object' },
      { file, line: 4, reason: 'not valid JSON' },
    ]);
    expect(report.skipped.map((each) => each.file)).toEqual([looped, corrupt]);
    expect((await ask('totals', {})).verdicts).toMatchObject({ incomplete: 1 });
    fs.appendFileSync(file, `${last.slice(50)}\n`);
    expect(await ask('scan', {})).toMatchObject({ records: 1, rejected: 0 });
    expect((await ask('totals', {})).verdicts).toMatchObject({ incomplete: 0, ok: 1 });
  });
});

test('a file that is truncated, replaced or deleted doubles nothing and loses nothing', async () => {
  const box = new Sandbox();
  const file = box.write(SESSION, String(session()));
  await withRuntime(box, async ({ ask }) => {
    const after = async (change) => {
      change();
      await ask('scan', {});
      return (await ask('runs', {})).map((run) => `${run.session_id} ${run.tool_calls} ${run.verdict}`).sort();
    };
    expect(await after(() => {})).toEqual(['s1 1 ok']);
    expect(await after(() => fs.truncateSync(file, 700))).toEqual(['s1 1 ok']);
    expect(await after(() => box.write(SESSION, String(session('s2')) + String(session())))).toEqual([
      's1 1 ok',
      's2 1 ok',
    ]);
    expect(await after(() => fs.rmSync(file))).toEqual(['s1 1 ok', 's2 1 ok']);
  });
});

test.each(['\n', '\r\n'])('a line that is read before its ending (%j) is counted once', async (ending) => {
  const box = new Sandbox();
  const lines = [...String(session()).trim().split('\n'), '{broken'];
  const file = box.write(SESSION, '');
  await withRuntime(box, async ({ ask }) => {
    const reports = [];
    for (const piece of lines.flatMap((line) => [line, ...ending.split('')])) {
      fs.appendFileSync(file, piece);
      reports.push(await ask('scan', {}));
    }
    expect(reports.flatMap(({ rejections }) => rejections)).toMatchObject([{ line: lines.length }]);
    expect(reports.filter(({ blank }) => blank > 0)).toEqual([]);
  });
});

test('a line of 50 MB is read like any other', async () => {
  const box = new Sandbox();
  box.write(
    SESSION,
    String(
      session()
        .sh('/skills/report/sum.sh', `Exit code 3\n${'x'.repeat(50e6)}`)
        .say(),
    ),
  );
  expect((await scannedRuns(box))[0].summary).toContain('sum.sh exited 3');
});

test('Ctrl-C, kill -9 and two commands at once lose nothing and double nothing', async () => {
  const box = new Sandbox();
  const SESSIONS = 120;
  for (let n = 0; n < SESSIONS; n++) {
    const file = session(`s${n}`);
    for (let call = 0; call < 50; call++) file.sh('ls');
    box.write(`.claude/projects/p/s${n}.jsonl`, String(file.say()));
  }
  // The first is stopped as it begins to read, the second once it has written something.
  const log = path.join(box.state, 'data/panorama.duckdb.wal');
  const cues = {
    SIGINT: () => fs.existsSync(path.join(box.state, 'prompt.key')),
    SIGKILL: () => (fs.statSync(log, { throwIfNoEntry: false })?.size ?? 0) > 200_000,
  };
  for (const [signal, cue] of Object.entries(cues)) {
    const child = box.spawn('scan');
    while (child.exitCode === null && !cue()) await sleep(5);
    child.kill(signal as NodeJS.Signals);
    await child.exited;
  }
  const both = await Promise.all([box.json('scan'), box.json('scan')]);
  expect(both.map((report) => report.verdicts.ok)).toEqual([SESSIONS, SESSIONS]);
  await withRuntime(box, async ({ ask }) => {
    expect(await rows(ask, 'select count(*) - count(distinct id) from events')).toEqual([[0]]);
    expect(await rows(ask, 'select tool_calls, output_tokens, count(*) from runs group by all')).toEqual([
      [51, 53, SESSIONS],
    ]);
  });
});

test('a scan that is stopped says so, and the next goes on from there', async () => {
  const box = new Sandbox();
  for (const id of ['s1', 's2', 's3']) box.write(`.claude/projects/p/${id}.jsonl`, String(session(id)));
  await withRuntime(box, async ({ ask }) => {
    const stop = new AbortController();
    expect(await ask('scan', {}, { signal: stop.signal, progress: () => stop.abort() })).toMatchObject({
      interrupted: true,
      files: 1,
    });
    expect(await ask('scan', {})).toMatchObject({ interrupted: false, files: 2 });
    expect((await ask('totals', {})).verdicts.ok).toBe(3);
  });
});
