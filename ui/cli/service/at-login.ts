// A user unit that starts the service at login. Writing the files is all that it takes: no system command is run.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../core/util/errors.js';
import type { Host } from '../../../core/plugin/host.js';

const LABEL = 'sri';
/** A unit starts with an almost empty environment. These say where sri and the agents keep their files. */
const FOLDER_VARIABLES = /^(SRI_HOME|SRI_CONFIG|XDG_(CONFIG|DATA)_HOME|[A-Z]+_CONFIG_DIR|CODEX_HOME|OPENCODE_CONFIG)$/;
/** These are passed as they are: a relative OPENCODE_DB starts at OpenCode's data folder. */
const VERBATIM_VARIABLES = /^OPENCODE_(DB|DISABLE_(CLAUDE_CODE|CLAUDE_CODE_SKILLS|EXTERNAL_SKILLS|PROJECT_CONFIG))$/;
/** Both service managers set these. */
const LOGIN_VARIABLES = /^(HOME|USER|LOGNAME|SHELL|PATH)$/;

export interface LoginUnit {
  file: string;
  text: string;
  /** What `systemctl --user enable` would make. */
  link?: string;
  /** How the user gives it a variable that it lacks. */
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

const isPassedOn = (name: string): boolean => FOLDER_VARIABLES.test(name) || VERBATIM_VARIABLES.test(name);

/** Those of `names` that a unit will not have. Any of them may hold a secret, so none is written into it. */
export const lackedAtLogin = (names: readonly string[]): string[] =>
  names.filter((name) => !isPassedOn(name) && !LOGIN_VARIABLES.test(name));

export function loginUnit(
  host: Host,
  argv: readonly string[],
  log: string,
  platform: NodeJS.Platform = process.platform,
): LoginUnit {
  const env = Object.entries(host.env).flatMap(([name, value]): [string, string][] => {
    if (!value || !isPassedOn(name)) return [];
    return [[name, VERBATIM_VARIABLES.test(name) || value.startsWith('~') ? value : path.resolve(value)]];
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
