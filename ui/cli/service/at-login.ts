// Writes the systemd or launchd unit for `sri start --at-login`. No system command is run.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../core/util/errors.js';
import type { Host } from '../../../core/plugin/host.js';
import type { Plugin } from '../../../core/plugin/plugin.js';

const LABEL = 'sri';
/** A unit starts with an almost empty environment. These paths are passed on, with plugins' `variables`. */
const FOLDER_VARIABLES = /^(SRI_HOME|SRI_CONFIG|[A-Z]+_CONFIG_DIR)$/;
/** Both service managers set these. */
const LOGIN_VARIABLES = /^(HOME|USER|LOGNAME|SHELL|PATH)$/;

export interface LoginUnit {
  file: string;
  text: string;
  /** What `systemctl --user enable` would make. */
  link?: string;
  /** How the user gives the unit a variable that it lacks. */
  advice: string;
}

const systemdQuoted = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
const xmlText = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function systemdUnit(host: Host, argv: readonly string[], env: readonly [string, string][]): LoginUnit {
  const folder = path.join(host.env.XDG_CONFIG_HOME || path.join(host.home, '.config'), 'systemd', 'user');
  const lines = [
    '[Unit]',
    'Description=sri: Skill Runtime Intelligence',
    '',
    '[Service]',
    `ExecStart=${argv.map((word) => systemdQuoted(word).replaceAll('$', '$$$$')).join(' ')}`,
    ...env.map(([name, value]) => `Environment=${systemdQuoted(`${name}=${value}`)}`),
    'Restart=on-failure',
    'RestartSec=30',
    '',
    '[Install]',
    'WantedBy=default.target',
  ];
  const name = `${LABEL}.service`;
  return {
    file: path.join(folder, name),
    text: `${lines.join('\n')}\n`,
    link: path.join(folder, 'default.target.wants', name),
    advice: `Put NAME=value lines in a file that only you can read. Then run \`systemctl --user edit ${LABEL}\`, and add EnvironmentFile=/that/file under [Service].`,
  };
}

function launchdAgent(host: Host, argv: readonly string[], env: readonly [string, string][], log: string): LoginUnit {
  const string = (text: string): string => `<string>${xmlText(text)}</string>`;
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<plist version="1.0"><dict>',
    `  <key>Label</key>${string(LABEL)}`,
    `  <key>ProgramArguments</key><array>${argv.map(string).join('')}</array>`,
    `  <key>EnvironmentVariables</key><dict>${env.map(([name, value]) => `<key>${name}</key>${string(value)}`).join('')}</dict>`,
    `  <key>StandardErrorPath</key>${string(log)}`,
    '  <key>RunAtLoad</key><true/>',
    '  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>',
    '</dict></plist>',
  ];
  return {
    file: path.join(host.home, 'Library', 'LaunchAgents', `${LABEL}.plist`),
    text: `${lines.join('\n')}\n`,
    advice:
      'Make that file readable only by you, and add each under EnvironmentVariables, again after every `sri start --at-login`.',
  };
}

/** How a variable is passed to the unit. Undefined if it is not passed. */
const passedAs = (name: string, plugins: readonly Plugin[]): 'path' | 'verbatim' | undefined =>
  FOLDER_VARIABLES.test(name) ? 'path' : plugins.find(({ variables }) => variables?.[name])?.variables?.[name];

/** Those of `names` that a unit will not have. Any of them may hold a secret, so none is written into the unit. */
export const lackedAtLogin = (names: readonly string[], plugins: readonly Plugin[]): string[] =>
  names.filter((name) => !passedAs(name, plugins) && !LOGIN_VARIABLES.test(name));

export function loginUnit(
  host: Host,
  argv: readonly string[],
  log: string,
  plugins: readonly Plugin[] = [],
  platform: NodeJS.Platform = process.platform,
): LoginUnit {
  const env = Object.entries(host.env).flatMap(([name, value]): [string, string][] => {
    const kind = passedAs(name, plugins);
    if (!value || !kind) return [];
    return [[name, kind === 'verbatim' || value.startsWith('~') ? value : path.resolve(value)]];
  });
  if (platform === 'linux') return systemdUnit(host, argv, env);
  if (platform === 'darwin') return launchdAgent(host, argv, env, log);
  throw new UserError(
    '--at-login needs systemd or launchd.',
    "Run `sri start` from this system's own scheduler instead.",
  );
}

export function removeLoginUnit({ file, link }: LoginUnit): void {
  for (const each of link === undefined ? [file] : [link, file]) fs.rmSync(each, { force: true });
}

export function writeLoginUnit(unit: LoginUnit): void {
  removeLoginUnit(unit);
  fs.mkdirSync(path.dirname(unit.link ?? unit.file), { recursive: true });
  fs.writeFileSync(unit.file, unit.text);
  if (unit.link !== undefined) fs.symlinkSync(unit.file, unit.link);
}
