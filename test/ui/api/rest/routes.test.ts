import { Validator } from '@seriousme/openapi-schema-validator';
import { expect, test } from 'vitest';
import { ROUTES } from '../../../../ui/api/rest/routes.js';
import { storeRuns } from '../../../core/analysis/support.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope, serve } from '../../../support/service.js';
import { asLines, recordsAs } from '../../../support/vendors.js';
import { withApi } from './support.js';

const SCENARIOS =
  'clean script-fails steps-skipped banned-command interrupted subagent two-skills typed unknown-skill'.split(' ');

function recordings() {
  const box = new Sandbox();
  for (const agent of ['claude-code', 'codex']) for (const scenario of SCENARIOS) box.lay(agent, scenario);
  return box;
}

const nextOf = (headers) => /^<(.+)>; rel="next"$/.exec(headers.get('link') ?? '')?.[1];

test('on the recordings, every route answers as the OpenAPI document says', { timeout: 180_000 }, () => {
  const box = recordings();
  return withApi(box, async ({ ask, get, document, answered }) => {
    expect(await new Validator().validate(document)).toEqual({ valid: true });
    const runs = await get('/api/runs?limit=1000');
    expect(runs.length).toBeGreaterThanOrEqual(20);
    for (const run of runs) await get(`/api/runs/${run.id}`);
    const failed = runs.find((run) => run.first_boundary === 'resources' && run.verdict === 'failed');
    for (const { evidence } of (await get(`/api/runs/${failed.id}`)).timeline) {
      await get(`/api/events/${evidence[0].event_id}`);
      await get(`/api/events/${evidence[0].event_id}/source`);
    }
    expect((await get(`/api/sessions/${failed.session_id}`)).runs).toContainEqual(failed);
    expect((await get(`/api/skills/${failed.skill}`)).why[0].reason).toBe('fires');
    expect((await get(`/api/skills/${failed.skill}/why?show_requests=true`))[0].missed.searched.turns).toBeGreaterThan(
      0,
    );
    expect((await get(`/api/skills/${failed.skill}/lines`)).lines).not.toEqual([]);
    expect((await get(`/api/runs/${failed.id}/skill-text`)).text).toContain(`name: ${failed.skill}`);
    await get(
      `/api/compare?a=${failed.id}&b=${runs.find((run) => run.skill === failed.skill && run.verdict === 'ok').id}&same_task=true`,
    );
    for (const by of ['version', 'agent', 'model']) await get(`/api/compare?skill=${failed.skill}&by=${by}`);
    expect((await get(`/api/runs/${failed.id}/explanations`)).inferences).not.toEqual([]);
    const trials = runs
      .slice(0, 20)
      .map((run, at) => [at >> 1, at % 2 ? 'skill' : 'no-skill', run.session_id, at % 2 === 1]);
    await ask('experiment_import', {
      paths: [box.write('trials.csv', `task,arm,session_id,passed\n${trials.join('\n')}`)],
    });
    expect((await get('/api/experiments/trials?control=no-skill')).effects[0].claim).toBe('better');
    await get('/api/sql', { sql: 'from runs' });
    for (const { name, method, path, media } of ROUTES)
      if (method === 'get' && !media && !answered.has(name)) await get(path);
    expect(ROUTES.map(({ name }) => name).filter((name) => !answered.has(name))).toEqual(['forget', 'prune', 'stream']);
  });
});

test('so does a run from a trace, which says what named its skill', () => {
  const box = new Sandbox();
  return withApi(box, async ({ ask, get }) => {
    await ask('import', { paths: [box.write('runs.jsonl', asLines(recordsAs('langsmith')))] });
    const [{ id }] = await get('/api/runs');
    expect((await get(`/api/runs/${id}`)).activation.asserted_by).toEqual(['langsmith:tool:Skill']);
  });
});

test('it gives what the commands give with --json', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails').lay('claude-code', 'clean');
  const { url, post, ask } = await serve(box);
  await ask('scan');
  const [a, b] = await ask('runs');
  const pairs = {
    '/api/runs?verdict=failed': ['runs', '--verdict', 'failed'],
    [`/api/runs/${a.id.slice(0, 9)}`]: ['show', a.id],
    '/api/skills': ['skills'],
    '/api/overview': ['overview'],
    [`/api/compare?a=${a.id}&b=${b.id}`]: ['compare', a.id, b.id],
    '/api/sql/recipes': ['sql', '--recipes'],
  };
  for (const [address, command] of Object.entries(pairs)) {
    const printed = await box.json(...command);
    expect(await (await fetch(url + address)).json(), address).toEqual(printed);
  }
  const sql = 'from runs order by id';
  expect((await post({ sql }, '/api/sql')).body).toEqual(await box.json('sql', sql));
});

test('pages hold every run once, in order, whatever the sort and while runs arrive', () =>
  withApi(recordings(), async ({ get, call }) => {
    for (const sort of ['started_at', 'skill', 'agent', 'project', 'verdict', 'duration_ms']) {
      for (const order of ['asc', 'desc']) {
        const whole = await get(`/api/runs?sort=${sort}&order=${order}&limit=1000`);
        const keys = whole.map((run) => run[sort] ?? (sort === 'project' ? '' : -1));
        expect(order === 'asc' ? keys : keys.toReversed()).toEqual(keys.toSorted((a, b) => (a < b ? -1 : +(a > b))));
        const paged: unknown[] = [];
        for (let next: string | undefined = `/api/runs?sort=${sort}&order=${order}&limit=9`; next; ) {
          const { body, headers } = await call(next);
          expect(headers.get('x-total-count')).toBe(String(whole.length));
          paged.push(...body);
          next = nextOf(headers);
        }
        expect(paged).toEqual(whole);
      }
    }
    const all = await get('/api/runs?limit=1000');
    const { headers } = await call('/api/runs?limit=5');
    await get('/api/events', envelope('skill.activated', { occurred_at: '2099-01-01T00:00:00Z' }));
    expect(await get(nextOf(headers))).toEqual(all.slice(5, 10));

    const filters = {
      'agent=codex&verdict=failed,needs_review&skill=': (run) =>
        run.agent === 'codex' && /failed|review/.test(run.verdict),
      'verdict=ok&verdict=failed&project=garden': (run) => /ok|failed/.test(run.verdict),
      'boundary=resources': (run) => run.first_boundary === 'resources',
      [`session=${all[3].session_id}`]: (run) => run.session_id === all[3].session_id,
      [`since=${all[9].started_at}&until=${all[2].started_at}`]: (run) =>
        run.started_at >= all[9].started_at && run.started_at < all[2].started_at,
    };
    for (const [query, passes] of Object.entries(filters))
      expect(await get(`/api/runs?limit=1000&${query}`), query).toEqual(all.filter(passes));
  }));

test('every error has one shape, and names its cause', () =>
  withApi(new Sandbox(), async ({ url, call }) => {
    const faults = [
      ['/api/runs?verdict=bad', undefined, 400, /^verdict: .*needs_review/],
      ['/api/runs?since=soon', undefined, 400, /^since: Give an age/],
      ['/api/runs?limit=0', undefined, 400, /^limit/],
      ['/api/runs?skil=pdf', undefined, 400, /skil/],
      ['/api/runs?cursor=xyz', undefined, 400, /cursor/],
      ['/api/runs/%E0', undefined, 400, /malformed/],
      ['/api/runs/r_00', undefined, 404, /No run/],
      ['/api/experiments/none', undefined, 404, /no experiment/],
      ['/api/skills/none', undefined, 404, /No skill/],
      ['/api/compare?a=1&skill=pdf', undefined, 400, /either two runs or one skill/],
      ['/api/sessions/none', undefined, 404, /No session/],
      ['/api/events/0123456789abcdef', undefined, 404, /No event/],
      ['/api/events/notes.txt/source', undefined, 404, /No event/],
      ['/api/sql', undefined, 405, /takes POST/],
      ['/api/sql', [], 400, /not a JSON object/],
      ['/api/sql', { sql: ' ' }, 400, /Give a query/],
      ['/api/sql', { sql: 'delete from runs' }, 400, /read-only/],
      ['/api/sql', { sql: 'x'.repeat(2 ** 20) }, 413, /1 MiB/],
      ['/api/sql', { sql: 'select max(hash(range)) from range(1e12::bigint)', timeout_ms: 50 }, 400, /stopped/],
    ];
    for (const [address, sent, status, message] of faults) {
      const answer = await call(address, sent);
      expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringMatching(message as RegExp)]);
    }
    expect((await fetch(`${url}/api/sql`, { method: 'POST', body: '{"sql": "select 1"}' })).status).toBe(415);
  }));

test('SQL comes as objects, a table or CSV, and says when it was cut', () =>
  withApi(new Sandbox(), async ({ url, get, call }) => {
    const endless = await call('/api/sql', {
      sql: 'select range as n from range(1e12::bigint)',
      limit: 2,
      format: 'table',
    });
    expect(endless.body).toEqual({ columns: [{ name: 'n', type: 'BIGINT' }], rows: [[0], [1]], truncated: true });
    expect(endless.headers.get('x-truncated')).toBe('true');
    expect((await get('/api/sql', { sql: 'from range(2)', limit: 2, format: 'table' })).truncated).toBe(false);
    const sorted = await get('/api/sql', { sql: 'from range(5000) order by range desc; -- the last', limit: 1 });
    expect(sorted).toEqual([{ range: 4999 }]);
    const csv = await fetch(`${url}/api/sql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ sql: `select '=1+1' as a, -1 as b`, format: 'csv' }),
    });
    expect([csv.headers.get('content-type'), await csv.text()]).toEqual(['text/csv; charset=utf-8', "a,b\n'=1+1,-1\n"]);
  }));

test('settings show what is in force, and no secret', () => {
  const box = new Sandbox();
  box.env.TICKETS = 'CANARY';
  box.write(
    '.skill-runtime/sri.config.yaml',
    `version: 1
retention_days: 30
adapters: { events: {} }
receivers: { events: {} }
redactors: { exclude: { projects: ['~/clients'] }, patterns: { match: ['\${env:TICKETS}'] } }
pipelines: { main: { receivers: [events], adapters: [events], redactors: [exclude, patterns], engine: lifecycle } }`,
  );
  return withApi(box, async ({ get }) => {
    const settings = await get('/api/settings');
    expect(settings).toMatchObject({
      deployment: { mode: 'workstation', config_file: `${box.state}/sri.config.yaml` },
      privacy: { show_source: true, redactors: [{ id: 'exclude' }, { id: 'patterns' }] },
      exclusions: ['~/clients'],
      retention_days: 30,
    });
    expect(JSON.stringify(settings)).not.toContain('CANARY');
  });
});

test('runs are filtered by adherence, and the unchecked ones sort before those that passed', () =>
  withApi(new Sandbox().lay('claude-code', 'clean'), async ({ get, call, runtime }) => {
    const [{ id, ...clean }] = await get('/api/runs');
    const unchecked = {
      ...clean,
      id: 'r_1',
      session_id: 'other',
      started_at: '2020-01-01T00:00:00.000Z',
      adherence: 'unchecked',
      checks: [],
    };
    await storeRuns(runtime, [unchecked]);
    const ids = async (query) => (await get(`/api/runs?${query}`)).map((run) => run.id);
    expect(await ids('adherence=unchecked,deviated')).toEqual(['r_1']);
    expect(await ids('verdict=ok&adherence=followed')).toEqual([id]);
    expect(await ids('sort=verdict')).toEqual(['r_1', id]);
    expect((await call('/api/runs?adherence=ok')).status).toBe(400);
  }));
