import { currentHost, stateFolder } from '../../../core/plugin/host.js';
import { removeConnection, saveConnection } from '../../../pipelines/config/connect.js';
import { testConnection } from '../../../pipelines/team/test-connection.js';
import { serviceStatus } from '../../api/control-client.js';
import type { GlobalOptions } from '../options.js';
import { withTilde } from '../render/words.js';
import { color, note, plain, print, printJson } from '../terminal.js';

export async function connect(
  urls: string[],
  options: GlobalOptions & { tokenFile: string; caFile?: string },
): Promise<void> {
  const host = currentHost();
  const { sender, ...connection } = await testConnection(urls, options);
  const config = await saveConnection(connection, { file: options.config, host });
  const { servers } = connection;
  if (options.json) printJson({ servers, sender, config });
  else print(`${color.green('✓')} ${plain(`Connected to ${servers.join(', ')}${sender ? ` as ${sender}` : ''}.`)}`);
  const running = await serviceStatus(stateFolder(host));
  note(`Nothing has been sent yet. All that sri holds will be, past sessions included.
To keep a project back, first add the exclude redactor to ${withTilde(config)}.
${running ? '`sri restart` starts forwarding.' : '`sri start` forwards continuously, and `sri scan` once.'}`);
}

export async function disconnect(options: GlobalOptions): Promise<void> {
  const host = currentHost();
  const config = await removeConnection({ file: options.config, host });
  if (options.json) printJson({ disconnected: config !== undefined });
  else print(config ? 'Disconnected. What was sent stays on the server.' : 'This machine was not connected.');
  if (config && (await serviceStatus(stateFolder(host)))) note('`sri restart` makes the service read the new config.');
}
