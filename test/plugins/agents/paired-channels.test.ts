// The recordings of Gemini CLI, Copilot CLI and pi, read through each mix of their channels. The live channels of the
// first two name no turn, and most name no call, so the engine pairs their reports by time.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asExpected, withRuntime } from '../../support/in-process.js';
import { adapt } from '../../support/replay.js';
import { FIXTURES, Sandbox, expectedOf, filesUnder, scenariosOf } from '../../support/sandbox.js';
import { SOURCES } from '../../support/sources.js';

const SESSION_FOLDER = {
  'gemini-cli': '.gemini/tmp',
  'copilot-cli': '.copilot/session-state',
  pi: '.pi/agent/sessions',
};

/** Between them, these pass through each channel alone and each pair. */
const ORDERS = [
  ['transcript', 'hook', 'otel'],
  ['hook', 'otel'],
  ['otel', 'transcript'],
];

/** The scenarios with a run that a channel cannot show. */
const BLIND = { 'gemini-cli': { hook: ['unknown-skill'], otel: ['clean-default-privacy'] } };

const recorded = (agent, scenario, part) => path.join(FIXTURES, agent, scenario, part);

const ofScenario = (agent, scenario, rows) => {
  const log = fs.readFileSync(recorded(agent, scenario, 'hooks.jsonl'), 'utf8');
  return rows.filter((row) => log.includes(`"session_id":"${row.session_id}"`));
};

/** Reads the channels one after another, and gives what the store holds after each. */
async function readInOrder(agent, order) {
  const box = new Sandbox();
  const paths = { hook: [] as string[], otel: [] as string[] };
  for (const scenario of scenariosOf(agent)) {
    const restore = (part) => box.restore(recorded(agent, scenario, part), path.join(scenario, part));
    box.lay(agent, scenario);
    paths.hook.push(restore('hooks.jsonl'));
    if (fs.existsSync(recorded(agent, scenario, 'otlp'))) paths.otel.push(...filesUnder(restore('otlp')));
  }
  const [sessions, aside] = [SESSION_FOLDER[agent], 'aside'].map((folder) => path.join(box.home, folder));
  fs.renameSync(sessions, aside);
  box.write('.skill-runtime/prompt.key', 'the same in every store');
  const steps = await withRuntime(box, async ({ ask }) => {
    const found: object[] = [];
    for (const [at, channel] of order.entries()) {
      if (channel === 'transcript') fs.renameSync(aside, sessions);
      else {
        const profile = channel === 'hook' ? `${agent}-hooks` : 'otlp';
        const report = await ask('import', { profile, paths: paths[channel] });
        expect([report.rejections, report.skipped, report.unknown]).toEqual([[], [], {}]);
      }
      // Telemetry names no project, so the scan does.
      await ask('scan', { cwd: box.project });
      const listed = (await ask('runs', {})).reverse();
      const hasTranscript = order.slice(0, at + 1).includes('transcript');
      const runs = hasTranscript ? await Promise.all(listed.map(({ id }) => ask('run', { id }))) : listed;
      const { rows } = await ask('sql', { sql: 'select session_id, turns, input_tokens, output_tokens from sessions' });
      const totals = rows.map(([session_id, ...figures]) => ({ session_id, figures: figures.map(Number) }));
      found.push({ channels: order.slice(0, at + 1), runs, totals });
    }
    return found;
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
  return steps;
}

const sumOf = (totals) => [0, 1, 2].map((at) => totals.reduce((sum, { figures }) => sum + figures[at], 0));

const factsOf = (run) => ({
  ...asExpected(run),
  same: [run.id, run.prompt_hash, run.tokens, run.tool_calls, run.turns, run.adherence],
  timeline: run.timeline.filter(({ stage }) => stage !== 'outcome').length,
});

describe.each(Object.keys(SESSION_FOLDER))('%s', (agent) => {
  test('every mix of channels, in any order, gives the runs that happened', { timeout: 180_000 }, async () => {
    const orders = agent === 'pi' ? [['transcript', 'hook'], ['hook']] : ORDERS;
    const steps: { channels; runs; totals }[] = [];
    for (const order of orders) steps.push(...(await readInOrder(agent, order)));
    const [transcript] = steps;

    for (const { channels, ...store } of steps) {
      expect.soft(new Set(store.runs.map((run) => run.agent)), channels.join('+')).toEqual(new Set([agent]));
      for (const scenario of scenariosOf(agent)) {
        const check = (actual, what) => expect.soft(actual, `${scenario} by ${channels.join('+')}: ${what}`);
        const expected = expectedOf(agent, scenario);
        const [runs, totals, whole] = [store.runs, store.totals, transcript.runs].map((rows) =>
          ofScenario(agent, scenario, rows),
        );
        const [turns, input, output] = sumOf(totals);
        if (channels.includes('transcript')) {
          if (channels.length === 1) check(runs.map(asExpected), 'runs').toEqual(expected.runs);
          check(runs.map(factsOf), 'the same as by the transcript').toEqual(whole.map(factsOf));
          check({ input, output }, 'tokens').toEqual(expected.tokens);
          check(turns, 'turns').toBe(sumOf(ofScenario(agent, scenario, transcript.totals))[0]);
          for (const run of runs) check(run.channels, 'channels').toContain('transcript');
        } else if (channels.every((channel) => BLIND[agent]?.[channel].includes(scenario))) {
          check(runs, 'a blind spot').toEqual([]);
        } else {
          const loads = (run) => [run.skill, run.loaded, run.activation.mode];
          check(runs.map(loads), 'runs').toEqual(whole.map(loads));
          for (const [at, run] of runs.entries()) {
            if (whole[at]?.verdict === 'ok') check(run.verdict, run.summary).toBe('ok');
            if (run.verdict === 'failed') check(whole[at]?.verdict, run.summary).toBe('failed');
            if (scenario === 'script-fails')
              check(asExpected(run).executed, 'codes').toEqual(expected.runs[0].executed);
          }
        }
      }
    }
  });

  test('a payload that is read alone, as it is live, gives the events that it gives in a log', () => {
    const logs = SOURCES.filter(({ format }) => format.name === `${agent}-hooks`);
    expect(logs).not.toEqual([]);
    const placeless = ({ events }) => events.map((event) => ({ ...event, position: 0 }));
    for (const { title, format, records } of logs) {
      const alone = records.flatMap((record) => placeless(adapt(format, [record])));
      expect(alone, title).toEqual(placeless(adapt(format, records)));
    }
  });
});

test('a verification of a run that only hooks have shown stays with it when the session file is read', async () => {
  const box = new Sandbox().lay('copilot-cli', 'clean');
  const [sessions, aside] = [SESSION_FOLDER['copilot-cli'], 'aside'].map((folder) => path.join(box.home, folder));
  fs.renameSync(sessions, aside);
  const log = box.restore(recorded('copilot-cli', 'clean', 'hooks.jsonl'), 'hooks.jsonl');
  const runs = await withRuntime(box, async ({ ask }) => {
    await ask('import', { profile: 'copilot-cli-hooks', paths: [log] });
    const [{ id }] = await ask('runs', {});
    await ask('verify', { run: id, passed: false, by: 'ci' });
    fs.renameSync(aside, sessions);
    await ask('scan', {});
    return ask('runs', {});
  });
  expect(runs).toMatchObject([{ channels: expect.arrayContaining(['transcript']), outcome: { verified_by: 'ci' } }]);
});

test('each log of hooks is taken for its own agent alone', () => {
  const formats = [...new Set(SOURCES.map(({ format }) => format))].filter(({ channel }) => channel === 'hook');
  for (const { title, format, records } of SOURCES.filter((source) => source.format.channel === 'hook')) {
    const claiming = formats.filter((each) => records.some((record) => each.recognises(record)));
    if (format.agent !== 'qoder') expect(claiming, title).toEqual([format]);
  }
});

test("payloads that Copilot CLI or Cursor sends to Claude Code's hooks give no event", () => {
  const hooksOf = (agent) => SOURCES.filter(({ format }) => format.name === `${agent}-hooks`);
  const [{ format, records: own }] = hooksOf('claude-code');
  const fromCursor = own.map((payload) => ({ ...payload, cursor_version: '2.0.0' }));
  const fromCopilot = hooksOf('copilot-cli').flatMap(({ records }) => records.filter((each) => each.hook_event_name));
  expect(adapt(format, own).events).not.toEqual([]);
  expect(adapt(format, [...fromCursor, ...fromCopilot])).toMatchObject({ events: [], refusals: [] });
});
