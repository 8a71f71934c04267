// Chooses the path of Node that login units and hooks keep.
import fs from 'node:fs';
import path from 'node:path';
import type { Host } from '../plugin/host.js';

/** Folders on PATH that last only as long as one shell or one package script. */
const SHORT_LIVED = /fnm_multishells|node_modules|[/\\](?:yarn--|xfs-)/;

/** `process.execPath` has its links resolved, so it may name a version's folder that an upgrade removes. */
export function lastingNodePath({ env }: Host, running = process.execPath): string {
  const links = [
    running.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'),
    running.replace(/^(\/snap\/[^/]+)\/\d+\//, '$1/current/'),
    ...(env.PATH ?? '')
      .split(path.delimiter)
      .filter((folder) => path.isAbsolute(folder) && !SHORT_LIVED.test(folder))
      .map((folder) => path.join(folder, path.basename(running))),
  ];
  return links.find((link) => link !== running && fs.existsSync(link) && fs.realpathSync(link) === running) ?? running;
}
