// What the installed sender runs: `send SETTINGS FORMAT`, `deliver SETTINGS` or `spool SETTINGS`.
// Installed senders hold this file's path and these arguments, so both must outlast upgrades.
import { readSenderSettings } from './hooks/sender-settings.js';

// Whatever goes wrong, the agent must see no output and no exit code.
process.on('uncaughtException', () => process.exit(0));

const [role, file = '', format = 'unnamed'] = process.argv.slice(2);
const settings = readSenderSettings(file);
if (role === 'send') await (await import('./hooks/node-sender.js')).send(settings, file, format);
else {
  if (role === 'spool') await (await import('./hooks/spool-server.js')).runSpooler(settings, file);
  else await (await import('./hooks/node-sender.js')).deliver(settings, file);
  // A third-party plugin may have left a timer running.
  process.exit(0);
}
