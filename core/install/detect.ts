// Tells an installer whether its agent is on this machine.
import fs from 'node:fs';
import path from 'node:path';
import type { Host } from '../plugin/host.js';

/** Whether an agent has its folder, or its program is on PATH. The program is not run. */
export const isInstalled = (host: Host, folder: string, program: string): boolean =>
  fs.existsSync(folder) ||
  (host.env.PATH ?? '').split(path.delimiter).some((each) => each !== '' && fs.existsSync(path.join(each, program)));
