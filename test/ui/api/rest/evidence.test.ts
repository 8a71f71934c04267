import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FIXTURES, Sandbox } from '../../../support/sandbox.js';
import { envelope } from '../../../support/service.js';
import { teamService } from '../../../support/team.js';
import { withApi } from './support.js';

const KEY = `ghp_${'a1B2'.repeat(9)}`;

const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\r\n`).join('');

/** A Zstandard frame of one uncompressed block. */
function asZstd(content) {
  const head = Buffer.from('28b52ffd0058000000', 'hex');
  head.writeUIntLE(content.length * 8 + 1, 6, 3);
  return Buffer.concat([head, content]);
}

const eventIds = async (get) =>
  (await get('/api/sql', { sql: 'select id from events order by occurred_at' })).map(({ id }) => id);

test('an event has a grade, its link has another, and every channel that saw it is named', () => {
  const box = new Sandbox().lay('claude-code', 'script-fails');
  const hooks = box.restore(path.join(FIXTURES, 'claude-code/script-fails/hooks.jsonl'), 'hooks.jsonl');
  return withApi(box, async ({ ask, get }) => {
    await ask('import', { paths: [hooks] });
    const [run] = await get('/api/runs');
    const script = run.resources.find((use) => use.status === 'failed');
    const event = await get(`/api/events/${script.event_id}`);
    expect(event).toMatchObject({ grade: 'observed', basis: 'source_record', source_unavailable: null });
    expect(event.links).toContainEqual({ run_id: run.id, kind: 'resource', basis: 'skill_path', grade: 'derived' });
    expect(event.channels.map(({ label }) => label).sort()).toEqual(['Transcript fallback', 'hooks']);
    const line = fs.readFileSync(event.source.uri).subarray(event.locator).toString().split('\n')[0];
    expect(Object.keys(JSON.parse((await get(`/api/events/${event.id}/source`)).text))).toEqual(
      Object.keys(JSON.parse(line)),
    );
  });
});

test.each([
  ['events.jsonl', (text) => `\ufeff${text}`],
  ['events.jsonl.gz', (text) => gzipSync(text.trimEnd())],
])('the source in %s is shown redacted, and nothing of it is kept', async (name, save) => {
  const box = new Sandbox();
  const prompt = `CANARY é use\n${KEY} and {"password": "hunter2"}`;
  const records = [
    envelope('turn.started', { payload: { prompt, api_key: 'opaque-value' } }),
    envelope('skill.activated', { payload: { output: `${'x '.repeat(9995)}${KEY} and more` } }),
  ];
  const file = box.write(name, save(lines(...records)));
  await withApi(box, async ({ ask, get, call, warnings }) => {
    await ask('import', { paths: [file], profile: 'events' });
    const [first, second] = await eventIds(get);
    const { body, headers } = await call(`/api/events/${first}/source`);
    expect(body).toMatchObject({ file, locator: 0, truncated: false, text: expect.stringContaining('CANARY é') });
    expect(body.text).not.toMatch(/ghp_|hunter2|opaque-value/);
    expect(headers.get('cache-control')).toBe('no-store');
    const long = await get(`/api/events/${second}/source`);
    expect([long.truncated, long.text.includes(records[1].event_id), long.text.includes('ghp_')]).toEqual([
      true,
      true,
      false,
    ]);
    expect(warnings).toEqual([]);

    fs.writeFileSync(file, save(lines(...records.toReversed())));
    expect((await call(`/api/events/${first}/source`)).body.error.message).toMatch(/replaced/);
    fs.rmSync(file);
    expect((await get(`/api/events/${first}`)).source_unavailable).toMatch(/no such file/);
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
});

test('no source or locator that a producer names makes it read a file', () => {
  const box = new Sandbox();
  const unread = box.write('notes.jsonl', lines({ note: 'CANARY' }));
  const read = box.write('events.jsonl', lines(envelope('turn.started', { payload: { prompt: 'CANARY' } })));
  return withApi(box, async ({ ask, get, call, runtime }) => {
    await ask('import', { paths: [read], profile: 'events' });
    const [own] = await eventIds(get);
    for (const uri of [unread, read]) {
      const source = { adapter: 'my-agent', uri, locator: 0, record_locator: `${uri}:1` };
      await get('/api/events', envelope('skill.activated', { source, locator: 0 }));
    }
    // As a third party's receiver would, if it named its source as the producer told it to.
    const intake = runtime.openIntake(runtime.wiring.routes);
    const feed = intake.open(
      intake.adapters.flatMap(({ formats }) => formats).find(({ name }) => name === 'events'),
      unread,
      'resume',
    );
    feed.push(envelope('skill.activated'), { position: 0, time: 0, time_source: 'received' });
    await feed.advance({ offset: 0 });
    await feed.commit();

    const foreign = (await eventIds(get)).filter((id) => id !== own);
    expect(foreign).toHaveLength(3);
    for (const id of foreign) {
      const { status, body } = await call(`/api/events/${id}/source`);
      expect([status, body.error.message]).toEqual([404, (await get(`/api/events/${id}`)).source_unavailable]);
    }
    expect((await call(`/api/events/${own}/source?file=${unread}`)).status).toBe(400);
  });
});

test("a team's service shows no source, even of a file that it read itself", async () => {
  const { ask, call, tokens } = await teamService(new Sandbox().lay('claude-code', 'clean'), { behindProxy: true });
  const [[id]] = (await ask('sql', { sql: 'select id from events' })).rows as string[][];
  const asAdmin = { token: tokens.admin, headers: { 'x-forwarded-proto': 'https' } };
  expect((await call(`/api/events/${id}/source`, asAdmin)).body.error.message).toMatch(/switched off/);
  expect((await call(`/api/events/${id}`, asAdmin)).body.source_unavailable).toMatch(/switched off/);
});

test('a scanned file may grow, but one that was replaced shows nothing', () =>
  withApi(new Sandbox().lay('claude-code', 'clean'), async ({ get, call }) => {
    const id = (await eventIds(get)).at(-1);
    const shown = await get(`/api/events/${id}/source`);
    const recorded = fs.readFileSync(shown.file, 'utf8');
    fs.appendFileSync(shown.file, lines({ type: 'note' }));
    expect(await get(`/api/events/${id}/source`)).toEqual(shown);
    fs.writeFileSync(shown.file, lines({ type: 'note' }) + recorded);
    expect((await call(`/api/events/${id}/source`)).body.error.message).toMatch(/replaced/);
  }));

test('a session that its agent has archived still shows its lines, each with its number', async () => {
  const box = new Sandbox().lay('codex', 'clean');
  const [id, shown] = await withApi(box, async ({ get }) => {
    const last = (await eventIds(get)).at(-1);
    return [last, await get(`/api/events/${last}/source`)];
  });
  const content = fs.readFileSync(shown.file);
  expect(shown.line).toBe(content.subarray(0, shown.locator).toString().split('\n').length);
  fs.rmSync(shown.file);
  const file = box.write(`.codex/archived_sessions/${path.basename(shown.file)}`, content);
  await withApi(box, async ({ ask, get, call }) => {
    expect(await get(`/api/events/${id}/source`)).toEqual({ ...shown, file });
    fs.writeFileSync(file, lines({ type: 'note' }) + content.toString());
    expect((await call(`/api/events/${id}/source`)).body.error.message).toMatch(/replaced/);

    fs.rmSync(file);
    const packed = box.write(`${file}.zst`, asZstd(content));
    await ask('scan', {});
    expect(await get(`/api/events/${id}/source`)).toEqual({ ...shown, file: packed });
  });
});

test('an event of a file that is one JSON list shows its item, and the line that it starts on', () =>
  withApi(new Sandbox().lay('heddle', 'season'), async ({ get, call }) => {
    const [{ id }] = await get('/api/sql', { sql: "select id from events where type = 'tool.completed'" });
    const { file, locator, line, text } = await get(`/api/events/${id}/source`);
    const content = fs.readFileSync(file, 'utf8');
    expect(JSON.parse(text)).toEqual(JSON.parse(content)[locator]);
    const itemStarts = content.split('\n').flatMap((each, at) => (/^( {2})?\{/.test(each) ? at + 1 : []));
    expect(line).toBe(itemStarts[locator]);
    fs.writeFileSync(file, 'null');
    expect((await call(`/api/events/${id}/source`)).body.error.message).toMatch(/replaced/);
  }));
