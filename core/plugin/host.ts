// The home folder, environment and paths that plugins are given in place of the process's own.
import { homedir } from 'node:os';
import path from 'node:path';

/** The account whose agents are observed. */
export interface Host {
  home: string;
  env: Readonly<Record<string, string | undefined>>;
}

export interface Paths {
  /** `SRI_HOME`. */
  state: string;
  /** What relative paths in the config are relative to. */
  config: string;
}

/** Never pass a record's content: logs are as private as the store. */
export interface Logger {
  info(message: string): void;
  warn(message: string): void;
}

export const currentHost = (): Host => ({ home: homedir(), env: process.env });

export const stateFolder = (host: Host): string =>
  path.resolve(expandHome(host.env.SRI_HOME || '~/.skill-runtime', host));

/** Replaces a leading `~` with the host's home folder. */
export const expandHome = (file: string, host: Host): string => file.replace(/^~(?=$|[/\\])/, () => host.home);

/** A path as a user writes it in the config. */
export const configuredPath = (file: string, { host, paths }: { host: Host; paths: Paths }): string =>
  path.resolve(paths.config, expandHome(file, host));
