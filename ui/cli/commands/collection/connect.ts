// `sri connect` and `sri disconnect`: turn forwarding to a team server on and off.
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { plural } from '../../../../core/util/lists.js';
import { removeConnection, saveConnection } from '../../../../pipelines/config/connect.js';
import { testConnection } from '../../../../pipelines/team/test-connection.js';
import { serviceStatus } from '../../../api/control-client.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { withTilde } from '../../render/words.js';
import { color, note, plain, print, printJson } from '../../terminal.js';

/** The connection is saved by now, so a store that cannot be asked is no error. */
async function progressWords(options: GlobalOptions, servers: readonly string[]): Promise<string> {
  const exporters = await withBackend(options, (ask) => ask('exporters', {})).catch(() => []);
  const forward = exporters.find(({ exporter }) => exporter === 'forward');
  if (forward?.sent === 0) return 'Nothing has been sent yet. All stored data will be sent, past sessions included.';
  if (forward?.server !== undefined && servers.includes(forward.server))
    return `${plural(forward.sent, 'event')} already sent to ${forward.server}, and ${forward.pending} waiting.`;
  return 'All stored data that this server lacks will be sent, past sessions included.';
}

export async function connect(
  urls: string[],
  options: GlobalOptions & { tokenFile: string; caFile?: string },
): Promise<void> {
  const host = currentHost();
  const { sender, ...connection } = await testConnection(urls, options, host);
  const config = await saveConnection(connection, { file: options.config, host });
  const { servers } = connection;
  if (options.json) printJson({ servers, sender, config });
  else print(`${color.green('✓')} ${plain(`Connected to ${servers.join(', ')}${sender ? ` as ${sender}` : ''}.`)}`);
  const running = await serviceStatus(stateFolder(host));
  note(`${await progressWords(options, servers)}
To leave a project out, add the exclude redactor to ${withTilde(config)} before it is sent.
${running ? '`sri restart` forwards with these settings.' : '`sri start` forwards continuously, and `sri scan` once.'}`);
}

export async function disconnect(options: GlobalOptions): Promise<void> {
  const host = currentHost();
  const config = await removeConnection({ file: options.config, host });
  if (options.json) printJson({ disconnected: config !== undefined });
  else print(config ? 'Disconnected. What was sent stays on the server.' : 'This machine was not connected.');
  if (config && (await serviceStatus(stateFolder(host)))) note('`sri restart` makes the service read the new config.');
}
