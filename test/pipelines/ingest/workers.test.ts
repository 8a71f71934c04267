import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../../pipelines/ingest/workers/pool.js';
import { ConfigWatch } from '../../../pipelines/service/config-watch.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox, filesUnder } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

const FOLDER = '.claude/projects/p';
const PADDING = `${JSON.stringify({ type: 'progress', data: 'x'.repeat(1e6) })}\n`.repeat(33);
const session = (id, common = {}) => new Transcript(id, common).user('Go.').load('/skills/report');

/** Makes the next scan large enough for threads. */
function pad(box) {
  fs.mkdirSync(path.join(box.home, FOLDER), { recursive: true });
  fs.appendFileSync(path.join(box.home, FOLDER, 'padding.jsonl'), PADDING);
}

function configure(box, threads, redactors = {}, plugins: string[] = []) {
  const pipeline = { receivers: ['sessions', 'skills'], adapters: ['claude-code', 'codex'] };
  const config = {
    plugins,
    receivers: { sessions: { threads }, skills: {} },
    adapters: { 'claude-code': {}, codex: {} },
    redactors: { secrets: {}, ...redactors },
    pipelines: { main: { ...pipeline, redactors: ['secrets', ...Object.keys(redactors)] } },
  };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
}

function watchThreads(onStart: (worker: Worker) => void = () => {}) {
  const started: Worker[] = [];
  const listener = (worker) => onStart(started[started.push(worker) - 1]);
  process.on('worker', listener);
  onTestFinished(() => void process.off('worker', listener));
  return started;
}

const rows = async (ask, sql) => (await ask('sql', { sql })).rows;
const byFile = (notes) => notes.toSorted((a, b) => a.file.localeCompare(b.file));

/** The report of a scan, and all that the store then holds. */
const scanned = (box) =>
  withRuntime(box, async ({ ask, runtime }) => {
    const { skipped, rejections, ...report } = await ask('scan', {});
    return {
      report: { ...report, skipped: byFile(skipped), rejections: byFile(rejections) },
      metered: ['adapter_records', 'adapter_rejected_records', 'adapter_unknown_records', 'redactor_passed_events'].map(
        (name) => runtime.metrics.totals(name).sort(),
      ),
      runs: await ask('runs', {}),
      events: await rows(ask, 'select * exclude (source_id) from events order by id'),
      checkpoints: await rows(ask, 'from state.checkpoints order by key'),
    };
  });

const removeStore = (box) => fs.rmSync(path.join(box.state, 'data'), { recursive: true });

test('any number of threads gives the same reports and the same store, also when files have grown', async () => {
  const box = new Sandbox();
  for (const scenario of ['fork', 'compact', 'subagent-background']) box.lay('claude-code', scenario);
  for (const scenario of ['fork', 'subagent-inherits', 'background-command']) box.lay('codex', scenario);
  const files = filesUnder(box.home)
    .filter((file) => file.endsWith('.jsonl'))
    .map((file) => [file, fs.readFileSync(file)] as const);
  box.write(`${FOLDER}/bad.jsonl`, `${session('bad').toString()}\n{broken\n{"type":"novel"}\n`);
  box.write('.codex/sessions/rollout-damaged.jsonl.zst', 'not compressed');
  const started = watchThreads();
  const twoScans = async (threads) => {
    configure(box, threads);
    fs.rmSync(path.join(box.home, FOLDER, 'padding.jsonl'), { force: true });
    const scans = [];
    for (const share of [0.5, 1]) {
      for (const [file, bytes] of files) fs.writeFileSync(file, bytes.subarray(0, bytes.length * share));
      pad(box);
      for (const file of filesUnder(box.home).filter((each) => /\.jsonl/.test(each))) fs.utimesSync(file, share, share);
      scans.push(await scanned(box));
    }
    removeStore(box);
    return scans;
  };
  const alone = await twoScans(0);
  expect(started).toEqual([]);
  expect(alone[0].report).toMatchObject({ rejected: 1, blank: 1, unknown: { novel: 1 }, skipped: [{}] });
  expect(alone[1].runs.length).toBeGreaterThan(5);
  for (const threads of [1, 3]) {
    expect(await twoScans(threads)).toEqual(alone);
    expect(started.splice(0)).toHaveLength(2 * threads);
  }
});

test('what is redacted, excluded or forgotten stays out', async () => {
  const box = new Sandbox();
  const token = `ghp_${'a1'.repeat(18)}`;
  box.write(`${FOLDER}/kept.jsonl`, session('kept').sh(`cat ACME-17.md ${token}.txt`).say('CANARY').toString());
  box.write(`${FOLDER}/client.jsonl`, session('client', { cwd: '/work/CANARY' }).sh('ls').toString());
  const forgotten = session('forgotten');
  box.write(`${FOLDER}/forgotten.jsonl`, forgotten.toString());
  configure(box, 1, { patterns: { match: ['ACME-\\d+'] }, exclude: { projects: ['/work/CANARY'] } });
  const started = watchThreads();
  pad(box);
  await scanned(box);
  await withRuntime(box, ({ ask }) => ask('forget', { session: 'forgotten' }));
  box.write(`${FOLDER}/forgotten.jsonl`, forgotten.sh('cat CANARY.md').toString());
  box.write(`${FOLDER}/later.jsonl`, session('later').sh('cat ACME-17.md').toString());
  pad(box);
  const { runs, events } = await scanned(box);
  expect(started).toHaveLength(2);
  expect(runs.map(({ session_id }) => session_id).sort()).toEqual(['kept', 'later']);
  expect(JSON.stringify(events)).toContain('[redacted].md');
  fs.rmSync(path.join(box.state, 'sri.config.yaml'));
  for (const hidden of ['CANARY', 'ACME-17', token]) expect(await box.placesHolding(hidden)).toEqual([]);
});

const ADDED_REDACTORS = { patterns: { match: ['ACME'] }, exclude: { projects: ['/work/ACME'] } };

test.each([0, 1].flatMap((threads) => Object.keys(ADDED_REDACTORS).map((type) => [type, threads] as const)))(
  'the redactor %s, added during a scan with %i threads, reaches every file by the next scan',
  async (type, threads) => {
    const box = new Sandbox();
    const inProject = { cwd: '/work/ACME' };
    box.write(`${FOLDER}/first.jsonl`, session('first', inProject).sh('cat a.md').toString());
    box.write(`${FOLDER}/rest.jsonl`, new Transcript('rest', inProject).user('Go.').sh('cat b.md').toString());
    box.write(`${FOLDER}/other.jsonl`, new Transcript('other').user('Go.').sh('cat c.md').toString());
    configure(box, threads);
    pad(box);
    const events = await withRuntime(box, async ({ ask, runtime }) => {
      const onRedactors = vi.fn();
      const watch = new ConfigWatch(runtime, onRedactors);
      const onRuns = () => (configure(box, threads, { [type]: ADDED_REDACTORS[type] }), watch.check());
      await runtime.scanner.scan({ onRuns });
      expect(onRedactors).toHaveBeenCalledOnce();
      await runtime.scanner.scan();
      return JSON.stringify(await rows(ask, 'from events'));
    });
    expect(events).toContain('c.md');
    expect(events).not.toContain('ACME');
  },
);

test("a third-party redactor keeps its adapters' reading on the main thread", async () => {
  const box = new Sandbox();
  const plugin = box.write(
    'own.mjs',
    `export default ({ z }) => ({ kind: 'redactor', type: 'own', description: '', config: z.object({}),
       create: () => ({ redact: (text) => text.replace('CANARY', 'bird') }) });`,
  );
  box.write(`${FOLDER}/s.jsonl`, session('s').sh('cat CANARY.md').toString());
  configure(box, 2, { own: {} }, [plugin]);
  pad(box);
  const started = watchThreads();
  expect(JSON.stringify((await scanned(box)).events)).toContain('bird.md');
  expect(started).toEqual([]);
});

/** Sessions of several batches in all, each longer than a thread reads at once. */
function layLongSessions(box) {
  for (const id of ['a', 'b', 'c']) {
    const long = session(id);
    for (let call = 0; call < 3000; call++) long.sh(`cat part-${call}.md`);
    box.write(`${FOLDER}/${id}.jsonl`, long.toString());
  }
  configure(box, 1);
  pad(box);
}

const MISHAPS = {
  'it is stopped': async ({ ask, runtime }) => {
    const stop = new AbortController();
    runtime.writer.on('stored', () => stop.abort());
    expect(await ask('scan', {}, { signal: stop.signal })).toMatchObject({ interrupted: true, skipped: [] });
  },
  'its thread dies': async ({ ask }) => {
    watchThreads((worker) => worker.once('message', () => void worker.terminate()));
    const { skipped } = await ask('scan', {});
    // It costs only the file that the thread had in hand.
    expect(skipped).toEqual([{ file: expect.stringMatching(/[ab]\.jsonl$/), reason: 'a reading thread ended early' }]);
  },
  'one batch cannot be stored': async ({ ask, runtime }) => {
    const { store } = runtime;
    const write = store.write.bind(store);
    // The engine writes between the batches, so a batch is told by the events that it adds.
    const count = async (db) => (await db.all('select count(*)::integer as n from normalized.events'))[0].n;
    runtime.writer.once('stored', () => {
      store.write = (work) =>
        write(async (db) => {
          const [before, result] = [await count(db), await work(db)];
          if ((await count(db)) === before) return result;
          store.write = write;
          throw new Error('no room');
        });
    });
    await expect(ask('scan', {})).rejects.toThrow('no room');
  },
};

test.each(Object.keys(MISHAPS))('when %s, a scan says so, and the next loses nothing', async (mishap) => {
  const box = new Sandbox();
  layLongSessions(box);
  await withRuntime(box, MISHAPS[mishap]);
  configure(box, 0);
  await withRuntime(box, async ({ ask }) => {
    expect((await ask('scan', {})).new_events).toBeGreaterThan(0);
    const calls = `select count(*)::integer, count(distinct call_id)::integer from events where type = 'tool.completed'`;
    expect(await rows(ask, calls)).toEqual([[9000, 9000]]);
  });
});

test('a scan whose thread never gets going reads everything itself', async () => {
  const box = new Sandbox();
  box.write(`${FOLDER}/s.jsonl`, session('s').toString());
  configure(box, 1);
  pad(box);
  const started = watchThreads((worker) => void worker.terminate());
  expect(await scanned(box)).toMatchObject({ report: { skipped: [] }, runs: [{ session_id: 's' }] });
  expect(started).toHaveLength(1);
});

test('a stop ends every thread, however far ahead of the scan one of them is', async () => {
  const box = new Sandbox();
  const long = session('long');
  for (let call = 0; call < 12_000; call++) long.sh('ls');
  // The first batch is empty, so taking it makes no room.
  const ahead = box.write('ahead.jsonl', PADDING.slice(0, 2e6) + long.toString());
  const endless = Array(5000).fill(box.write('padding.jsonl', PADDING));
  const stop = new AbortController();
  let untaken = 0;
  watchThreads((worker) => worker.on('message', ({ batch }) => (untaken += batch?.redacted.events.length ?? 0)));
  const stall = async () => {
    await vi.waitUntil(() => untaken > 5000, 10_000);
    for (let before; before !== untaken; await sleep(500)) before = untaken;
    stop.abort();
  };
  await withRuntime(box, async ({ runtime }) => {
    const { workerConfig: config, adapter } = runtime.wiring.routes.find(({ id }) => id === 'claude-code');
    const [format] = adapter.formats;
    const files = [ahead, ...endless].map((file) => ({
      source: { file, format, onEnd: () => {} },
      task: { file, format: format.name, adapter: config.adapter.id, resumePoint: {} },
      open: () => ({ write: file === ahead ? stall : async () => {} }),
    }));
    const started = watchThreads();
    const pool = new WorkerPool(2, [config], stop.signal);
    pool.add(files);
    await pool.finish();
    expect(started.map(({ threadId }) => threadId)).toEqual([-1, -1]);
  });
});
