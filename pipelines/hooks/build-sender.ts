// Builds the hook command in $SRI_HOME/bin. Its path never changes, whichever kind it is.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { shellQuote } from '../../core/install/hook-command.js';
import { lastingNodePath } from '../../core/install/node-path.js';
import { writeAtomically } from '../../core/install/write.js';
import { type Host, stateFolder } from '../../core/plugin/host.js';
import { MANAGED_MARKER } from '../../core/plugin/installer.js';
import { socketPath } from '../../core/util/sockets.js';
import { locateConfig } from '../config/locate.js';
import { type SenderSettings, readSenderSettings, senderSettingsFile } from './sender-settings.js';
import { packageFile } from '../../core/util/package-files.js';

const WINDOWS = process.platform === 'win32';

export const senderFile = (state: string): string =>
  path.join(state, 'bin', WINDOWS ? `${MANAGED_MARKER}.mjs` : MANAGED_MARKER);

export const senderArgv = (state: string): string[] => (WINDOWS ? ['node', senderFile(state)] : [senderFile(state)]);

const lockFile = (state: string): string => path.join(state, 'bin', `${MANAGED_MARKER}.lock`);

/** Every byte as an escape, so that no path can be taken for code. */
const cString = (text: string): string =>
  `"${[...Buffer.from(text)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')}"`;

function compile(settings: Omit<SenderSettings, 'kind'>, { env }: Host): boolean {
  const succeeds = (program: string, args: string[], input = ''): boolean =>
    spawnSync(program, args, { env, input, timeout: 60_000 }).status === 0;
  // Without the developer tools, macOS has a `cc` that opens a dialog.
  if (WINDOWS || (process.platform === 'darwin' && !succeeds('xcode-select', ['-p']))) return false;
  const { state } = settings;
  const defined = Object.entries({
    SERVICE_SOCKET: settings.service_socket,
    SPOOL_SOCKET: settings.spool_socket,
    SPOOL_LOCK: lockFile(state),
    NODE: settings.node,
    ENTRY: settings.entry,
    SETTINGS: senderSettingsFile(state),
  }).map(([name, value]) => `#define ${name} ${cString(value)}\n`);
  const source = defined.join('') + fs.readFileSync(packageFile('plugins/receivers/hooks/sender.c'), 'utf8');
  const fresh = `${senderFile(state)}.${process.pid}`;
  // A static program starts sooner, but not every system can link one.
  const built = (env.CC ? [env.CC] : ['cc', 'gcc', 'clang']).some((compiler) =>
    [['-static'], []].some(
      (flags) => succeeds(compiler, [...flags, '-O2', '-o', fresh, '-x', 'c', '-'], source) && succeeds(fresh, []),
    ),
  );
  if (built) fs.renameSync(fresh, senderFile(state));
  else fs.rmSync(fresh, { force: true });
  return built;
}

function script({ node, entry, state }: Omit<SenderSettings, 'kind'>): string {
  const file = senderSettingsFile(state);
  if (WINDOWS)
    return `process.argv.splice(2, 0, 'send', ${JSON.stringify(file)});
await import(${JSON.stringify(pathToFileURL(entry))}).catch(() => process.stdin.resume());
`;
  return `#!/bin/sh
exec >/dev/null 2>&1
unset NODE_OPTIONS
node=${shellQuote(node)}
[ -x "$node" ] || node=node
"$node" ${shellQuote(entry)} send ${shellQuote(file)} "$1" || cat
exit 0
`;
}

/** The config that was named by `--config` or SRI_CONFIG. Otherwise the sender finds it anew each time. */
const namedConfig = (host: Host, file: string | undefined): string | undefined =>
  file || host.env.SRI_CONFIG ? locateConfig({ file, host }) : undefined;

export function buildSender(host: Host, configFile?: string): SenderSettings {
  const state = stateFolder(host);
  // A recursive mkdir would call a read-only folder missing.
  if (fs.existsSync(state)) fs.accessSync(state, fs.constants.W_OK);
  fs.mkdirSync(path.dirname(senderFile(state)), { recursive: true, mode: 0o700 });
  const paths = {
    home: host.home,
    state,
    config: namedConfig(host, configFile),
    node: lastingNodePath(host),
    entry: packageFile('dist/pipelines/offline-main.js'),
    service_socket: socketPath(state, 'hook'),
    spool_socket: socketPath(state, 'spool'),
  };
  const settings: SenderSettings = { kind: compile(paths, host) ? 'native' : 'node', ...paths };
  if (settings.kind === 'node') writeAtomically(senderFile(state), script(paths), 0o700);
  writeAtomically(senderSettingsFile(state), `${JSON.stringify(settings, null, 2)}\n`, 0o600);
  return settings;
}

export function installedSender(state: string): SenderSettings | undefined {
  try {
    fs.accessSync(senderFile(state), fs.constants.X_OK);
    return readSenderSettings(senderSettingsFile(state));
  } catch {
    return undefined;
  }
}

export const senderFiles = (state: string): string[] =>
  [senderFile(state), senderSettingsFile(state), lockFile(state)].filter((file) => fs.existsSync(file));
