import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const here = import.meta.dirname;
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** The pinned version of each agent's package. */
export const pinned = readJson(join(here, 'package.json')).dependencies;

const [major, minor] = process.versions.node.split('.').map(Number);
const NEWER_NODE = join(here, 'node_modules/.node');

/** pi needs Node 22.19 or later. Under an older one, `installAgents` takes one from conda-forge. */
export const NODE_FOR_PI = major * 100 + minor >= 2219 ? process.execPath : join(NEWER_NODE, 'bin/node');

/** Installs the pinned agents unless they are there. It needs the network, so call it before `runIsolated`. */
export function installAgents() {
  const installed = ([name, version]) => {
    const manifest = join(here, 'node_modules', name, 'package.json');
    return existsSync(manifest) && readJson(manifest).version === version;
  };
  const run = (program, ...args) => execFileSync(program, args, { cwd: here, stdio: ['ignore', 2, 2] });
  // It follows the lock too. `npm ci` would refuse it for lacking OpenCode's builds for other systems.
  if (!Object.entries(pinned).every(installed))
    run('npm', 'install', '--no-save', '--ignore-scripts', '--loglevel=error');
  if (!existsSync(NODE_FOR_PI))
    run('micromamba', 'create', '-y', '-q', '-p', NEWER_NODE, '-c', 'conda-forge', 'nodejs>=22.19');
}

export const packageFile = (name, ...path) => join(here, 'node_modules', name, ...path);

/** A file in the package that holds an agent's native build for this platform. */
export function nativeFile(name, ...path) {
  return packageFile(`${name}-${process.platform}-${process.arch}`, ...path);
}
