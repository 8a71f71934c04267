// Stands in for the service on a second socket, so that a burst of hooks loads the config once.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { socketPath } from '../../core/util/sockets.js';
import { countLoss } from '../../plugins/receivers/hooks/dropped-events.js';
import { type Message, payloadsOf } from '../../plugins/receivers/hooks/message.js';
import { listen } from '../../plugins/receivers/hooks/socket.js';
import { locateConfig } from '../config/locate.js';
import type { SenderSettings } from './sender-settings.js';
import type { Spool } from './spool.js';

const IDLE_MS = 30_000;
const CHECK_MS = 500;

/** Serves until it has been idle for a while, or sri is uninstalled. Returns at once if another spooler serves. */
export async function runSpooler({ home, state, config }: SenderSettings, settingsFile: string): Promise<void> {
  const host = { home, env: { ...process.env, HOME: home, SRI_HOME: state, SRI_CONFIG: config } };
  let loaded: { version: string; spool: Spool | undefined } | undefined;
  let lastUsed = performance.now();

  async function keep(messages: Message[]): Promise<void> {
    const file = locateConfig({ host });
    const version = `${file} ${fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs}`;
    if (loaded?.version !== version) {
      const { openSpool } = await import('./spool.js');
      loaded = { version, spool: await openSpool(host, file).catch(() => undefined) };
    }
    // Without the user's redactors, nothing may be kept.
    if (loaded.spool) loaded.spool(messages);
    else countLoss(state, 'bad_config', messages.flatMap(payloadsOf).length);
    lastUsed = performance.now();
  }

  const listener = await listen(socketPath(state, 'spool'), keep);
  if (!listener) return;
  // An install replaces the settings file, and this process may then be of an older release.
  const installation = (): number | undefined => fs.statSync(settingsFile, { throwIfNoEntry: false })?.mtimeMs;
  const mine = installation();
  while (mine !== undefined && installation() === mine && performance.now() - lastUsed < IDLE_MS) await sleep(CHECK_MS);
  await listener.close();
}
