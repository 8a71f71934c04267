// One service with a capped heap is given input past each limit. It must refuse, say why, and go on.
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { socketPath } from '../../core/util/sockets.js';
import { frame } from '../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../plugins/receivers/hooks/socket.js';
import { toolEnd } from '../support/hooks.js';
import { Sandbox } from '../support/sandbox.js';
import { envelope, serve } from '../support/service.js';
import { asLines, asTable, recordsAs } from '../support/vendors.js';

const MEGABYTE = 2 ** 20;
const HEAP_MEGABYTES = 512;
/** Buffers and DuckDB lie outside the heap. */
const PROCESS_MEGABYTES = 1400;
const [JSON_TYPE, PROTOBUF] = ['application/json', 'application/x-protobuf'];

/** Gzip members may follow one another, so a large body costs nothing to make. */
function gzipped(before, unit, megabytes, after = '') {
  const member = gzipSync(Buffer.alloc(MEGABYTE - (MEGABYTE % unit.length), unit));
  return Buffer.concat([gzipSync(before), ...Array(megabytes).fill(member), gzipSync(after)]);
}

/** Zstd blocks that each repeat one byte 128 KiB times. */
const zstd = (megabytes) => Buffer.from(`28b52ffd0038${'02001078'.repeat(megabytes * 8 - 1)}03001078`, 'hex');

async function withCappedService(work) {
  const box = new Sandbox();
  box.env.NODE_OPTIONS = `--max-old-space-size=${HEAP_MEGABYTES}`;
  const service = await serve(box);
  await work({ box, ...service });
  expect(await service.post(envelope('skill.activated'))).toMatchObject({ status: 200, body: { accepted: 1 } });
  if (process.platform !== 'linux') return;
  const [, peak] = /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${service.child.pid}/status`, 'utf8')) ?? [];
  expect(Number(peak) / 1024).toBeLessThan(PROCESS_MEGABYTES);
}

test('a request past a limit gets 413, and a hook past one is dropped', () =>
  withCappedService(async ({ box, url, ask }) => {
    const spans = '{"resourceSpans":[{"scopeSpans":[{"spans":[';
    const nested = Array.from({ length: 60 }).reduce<Buffer>((inner) => field(0x2a, field(0x0a, inner)), Buffer.of());
    const deepAttribute = [0x12, 0x0a, 0x0a, 0x0a].reduce((inner, tag) => field(tag, inner), nested);
    const cases: [string, string, Buffer, RegExp][] = [
      ['/v1/traces', JSON_TYPE, gzipped('', ' ', 4096), /over 64 MiB/],
      ['/api/events', JSON_TYPE, gzipped('', ' ', 4096), /over 64 MiB/],
      ['/v1/traces', JSON_TYPE, gzipped('', '[', 60), /more than 1000 levels/],
      ['/api/events', JSON_TYPE, gzipSync(`{"event_id":${'['.repeat(9000)}${']'.repeat(9000)}}`), /1000 levels/],
      ['/v1/traces', JSON_TYPE, gzipped(spans, '{},', 60, '{}]}]}]}'), /5 million values/],
      ['/api/events', JSON_TYPE, gzipped('[', '{},', 60, '{}]'), /5 million values/],
      ['/v1/traces', JSON_TYPE, gzipped(spans, '{},', 1, '{}]}]}]}'), /more than 100000 records/],
      ['/api/events', JSON_TYPE, gzipped('[', '{},', 1, '{}]'), /more than 100000 records/],
      ['/v1/traces', PROTOBUF, gzipped('', '\n\0', 60), /5 million values/],
      ['/v1/logs', PROTOBUF, gzipSync(deepAttribute), /more than 100 levels/],
    ];
    for (const [route, type, body, message] of cases) {
      const headers = { 'content-type': type, 'content-encoding': 'gzip' };
      const response = await fetch(url + route, { method: 'POST', headers, body });
      expect([response.status, await response.text()], `${route} ${message}`).toEqual([
        413,
        expect.stringMatching(message),
      ]);
    }

    const flood = {
      method: 'POST',
      headers: { 'content-type': PROTOBUF, 'content-encoding': 'gzip' },
      body: gzipped('', ' ', 100),
    };
    const answers = await Promise.all(Array.from({ length: 30 }, () => fetch(`${url}/v1/traces`, flood)));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([413]));

    const hook = (body) =>
      acknowledged(socketPath(box.state, 'hook'), frame({ format: 'claude-code-hooks', stamp: 1e15, body }), 200_000);
    for (const unit of ['[', '{}\n']) expect(await hook(Buffer.alloc(60 * MEGABYTE, unit))).toBe(true);
    const large = toolEnd(box, 1, { tool_response: 'x'.repeat(20 * MEGABYTE) });
    expect(await hook(Buffer.from(JSON.stringify(large)))).toBe(true);
    expect((await ask('sql', { sql: 'select distinct call_id from events' })).rows).toEqual([['call_1']]);
  }));

function field(tag, bytes) {
  const length = bytes.length < 128 ? [bytes.length] : [(bytes.length & 127) | 128, bytes.length >> 7];
  return Buffer.concat([Buffer.of(tag, ...length), bytes]);
}

test('a file past a limit is refused with its cause, and its other records are kept', () =>
  withCappedService(async ({ box, ask }) => {
    const records = recordsAs('langfuse');
    const [lines, list] = [asLines(records), `[${records.map((each) => JSON.stringify(each)).join(',\n')},\n`];
    const cases: [Buffer, RegExp][] = [
      [gzipped(`${lines}"`, 'x', 600, `"\n${lines}`), /"line":9,"reason":"longer than 128 MB/],
      [gzipped(lines, '[', 30, `\n${lines}`), /"line":9,"reason":"nested more than 1000/],
      [gzipped(`${lines}{"a":[`, '{},', 30, `{}]}\n`), /"line":9,"reason":"made of more than 5 million/],
      [gzipped(`${list}"`, 'x', 4096), /a record is longer than 128 MB/],
      [gzipped(asTable(records), ',', 4096), /a row is longer than 16 MB/],
      [gzipped(`${asTable(records)}"`, 'x', 4096), /a quote is never closed/],
    ];
    for (const [content, message] of cases) {
      const report = await ask('import', { paths: [box.write('export.gz', content)] });
      expect(JSON.stringify(report)).toMatch(message);
      expect(report.runs, String(message)).toBe(1);
    }
    await expect(ask('import', { paths: [box.write('deep.gz', gzipped('', '[', 4096))] })).rejects.toThrow(
      /nested more than 1000/,
    );
    await expect(ask('import', { paths: [box.write('long.zst', zstd(4096))] })).rejects.toThrow(/Only its first 64 MB/);

    const row = (uuid) =>
      JSON.stringify({ type: 'user', uuid, sessionId: 's', message: { role: 'user', content: 'hi' } });
    const session = box.write('sessions.tmp', `${row('a')}\n${'['.repeat(30 * MEGABYTE)}\n`);
    // A hole in the file is a line of zeros.
    fs.truncateSync(session, 900 * MEGABYTE);
    fs.appendFileSync(session, `\n${row('b')}\n`);
    expect(await ask('import', { paths: [session], profile: 'claude-code' })).toMatchObject({
      records: 4,
      rejections: [
        { line: 2, reason: expect.stringContaining('nested') },
        { line: 3, reason: 'longer than 128 MB' },
      ],
    });
  }));
