// Finds Heddle's workspaces, each of which holds its own sessions and skill states.
import fs from 'node:fs';
import path from 'node:path';
import { type Host, settingsReader } from '../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../core/index.js';

export const AGENT = 'heddle';

export interface Workspace {
  root: string;
  /** Usually `.heddle` in the root. */
  state: string;
}

export const registryFile = (host: Host): string => path.join(host.home, '.heddle', 'daemon-registry.json');

export const activationFile = ({ state }: Workspace): string => path.join(state, 'skills', 'activation.json');

export function workspacesIn(registry: Fields): Workspace[] {
  const found = list(registry.workspaces).flatMap((entry): Workspace[] => {
    const { workspaceRoot, stateRoot } = fields(fields(entry).workspace);
    const root = text(workspaceRoot);
    if (root === undefined || !path.isAbsolute(root)) return [];
    return [{ root: path.resolve(root), state: path.resolve(root, text(stateRoot) ?? '.heddle') }];
  });
  return [...new Map(found.map((workspace) => [workspace.state, workspace])).values()];
}

/** The registered workspaces that still exist, and any of `projects` in which Heddle has left its state. */
export function workspacesOf(host: Host, projects: readonly string[]): Workspace[] {
  const registered = workspacesIn(settingsReader()(registryFile(host))).filter(({ root }) => fs.existsSync(root));
  const others = projects
    .filter((project) => path.isAbsolute(project))
    .map((project) => ({ root: path.resolve(project), state: path.resolve(project, '.heddle') }))
    .filter((each) => [activationFile(each), path.join(each.state, 'workspaces.catalog.json')].some(fs.existsSync));
  return [...new Map([...others, ...registered].map((workspace) => [workspace.root, workspace])).values()];
}
