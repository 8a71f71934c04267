import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { isFields } from '../../core/util/json.js';
import { asExpected } from '../support/in-process.js';
import { expectedOf } from '../support/sandbox.js';
import { installAgents, runIsolated } from './agents/index.mjs';

beforeAll(installAgents);

const IDS_AND_TIMES = [
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g,
  /\b(toolu|call|msg|resp|ctc|fc)_[0-9a-f]{12}\b/g,
  /\d{4}-\d\d-\d\d/g,
  /(?<=(Wall time:? |wall_time_seconds\\*":|_unix_ms\\*":|create_time":))[\d.e-]+/g,
  /(?<=chunk_id\\*":\\*")\w+/g,
];
// Codex writes its metadata in a new order each time.
const sortKeys = (_, value) =>
  isFields(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;
const withoutIdsAndTimes = (requests) =>
  IDS_AND_TIMES.reduce((text, pattern) => text.replace(pattern, '0'), JSON.stringify(requests, sortKeys, 1));

describe.each(['claude-code', 'codex'])('real %s', (agent) => {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'sri-live-')));
  let seen;
  beforeAll(async () => {
    const { code, stderr } = await runIsolated(join(import.meta.dirname, 'live-turns.mjs'), [agent], { scratch });
    expect(code, stderr).toBe(0);
    seen = JSON.parse(readFileSync(join(scratch, 'result.json'), 'utf8'));
  });
  afterAll(() => rmSync(scratch, { recursive: true, force: true }));

  const [clean] = expectedOf(agent, 'clean').runs;
  const statuses = ({ channels }) => channels.filter((row) => row.channel !== 'transcript').map((row) => row.status);

  test('its run is seen live, from hooks and telemetry', () => {
    const { runs } = seen.turns.running;
    expect(runs.map(asExpected)).toEqual([clean]);
    expect(runs[0].channels).toEqual(['hook', 'otel']);
  });

  test('its run arrives from the queue when the service was stopped', () => {
    // Codex's hooks have no exit codes.
    const blind = { executed: { 'scripts/forecast.sh': null, 'scripts/check.sh': null }, verification: 'unknown' };
    expect(seen.turns.stopped.runs.map(asExpected)).toEqual([{ ...clean, ...(agent === 'codex' && blind) }]);
    expect(seen.leaks).toEqual([]);
  });

  test.each(['running', 'stopped', 'deleted'])('the model gets the same requests with sri %s as without', (state) => {
    const { absent, [state]: turn } = seen.turns;
    expect(absent.requests).toHaveLength(6);
    expect(turn).toMatchObject({ code: 0, mentionsSri: false });
    expect(withoutIdsAndTimes(turn.requests)).toBe(withoutIdsAndTimes(absent.requests));
  });

  test('doctor says pending, then live', () => {
    expect(statuses(seen.pending)).toEqual(['pending', 'pending']);
    expect(seen.pending.problems.map(({ problem }) => problem)).toEqual(
      agent === 'codex' ? [expect.stringContaining('not trusted')] : [],
    );
    expect(statuses(seen.live)).toEqual(['live', 'live']);
    expect(seen.live.problems).toEqual([]);
  });

  test('a second install changes nothing, and uninstall gives the settings back', () => {
    expect(seen.again.agents).toMatchObject([{ changes: [], notes: [] }]);
    expect([seen.restored, seen.hooksLeft]).toEqual([true, []]);
  });
});
