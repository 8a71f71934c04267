// The sender for machines with no C compiler. It does what plugins/receivers/hooks/sender.c does.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_BODY_BYTES, frame } from '../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../plugins/receivers/hooks/socket.js';
import type { SenderSettings } from './sender-settings.js';

const BATCH_MS = 200;
const SERVICE_MS = 5000;
const SPOOL_MS = 30_000;
const GIVE_UP_MS = 120_000;

/** Reads stdin, and hands it to detached children. A writer that stays open has its whole lines sent in batches. */
export async function send({ entry }: SenderSettings, settingsFile: string, format: string): Promise<void> {
  let chunks: Buffer[] = [];
  let timer: NodeJS.Timeout | undefined;
  let stamp = 0;
  let next = 0;

  function detach(atEnd: boolean): void {
    const bytes = Buffer.concat(chunks);
    const body = bytes.subarray(0, atEnd ? bytes.length : bytes.lastIndexOf('\n') + 1);
    chunks = [bytes.subarray(body.length)];
    clearTimeout(timer);
    timer = undefined;
    if (body.length === 0) return;
    const child = spawn(process.execPath, [entry, 'deliver', settingsFile], {
      cwd: os.tmpdir(),
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    child.stdin.end(frame({ format, stamp, body: body.subarray(0, MAX_BODY_BYTES) }));
    child.unref();
    for (let at = body.indexOf('\n'); at >= 0; at = body.indexOf('\n', at + 1)) stamp++;
    next = stamp;
  }

  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if (timer) continue;
    stamp = Math.max(next, Date.now() * 1000 + (Math.floor(performance.now() * 1000) % 1000));
    if (chunk.includes('\n')) timer = setTimeout(detach, BATCH_MS, false);
  }
  detach(true);
}

/** Delivers the message on stdin. Where no spooler answers, this process becomes one. */
export async function deliver(settings: SenderSettings, settingsFile: string): Promise<void> {
  const framed = await buffer(process.stdin);
  if (await acknowledged(settings.service_socket, framed, SERVICE_MS)) return;
  let spooling: Promise<void> | undefined;
  for (const deadline = performance.now() + GIVE_UP_MS; performance.now() < deadline; await sleep(100)) {
    if ((await acknowledged(settings.spool_socket, framed, SPOOL_MS)) || !fs.existsSync(settingsFile)) break;
    spooling ??= import('./spool-server.js')
      .then(({ runSpooler }) => runSpooler(settings, settingsFile))
      .catch(() => undefined)
      .then(() => (spooling = undefined));
  }
  await spooling;
}
