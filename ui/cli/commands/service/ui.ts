// `sri ui`: opens the web app, and starts the service if it is not running.
import { currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { serviceStatus } from '../../../api/control-client.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { openPage } from '../../service/browse.js';
import { startService } from '../../service/process.js';
import { note, print, printJson } from '../../terminal.js';

export async function ui(
  run: string | undefined,
  options: GlobalOptions & { port?: number; open: boolean },
): Promise<void> {
  const state = stateFolder(currentHost());
  const running = await serviceStatus(state);
  const service = running ?? (await startService(state, options));
  if (!running) note('Started the service in the background. `sri stop` stops it.');
  else if (options.port && options.port !== Number(new URL(running.url).port))
    note(`The service is running already, on another port. \`sri restart --port ${options.port}\` moves it.`);
  const path = await withBackend(options, async (ask) =>
    run === undefined ? '/' : `/runs/${(await ask('run', { id: run })).id}`,
  );
  const url = service.url + path;
  if (options.json) return printJson({ url, started: !running });
  print(url);
  if (options.open) await openPage(url);
}
