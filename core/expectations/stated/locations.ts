// Where expectations files are kept outside a skill, and how a file's name gives its skill.
import fs from 'node:fs/promises';
import path from 'node:path';

const EXTENSION = /\.ya?ml$/i;

export const userFolder = (stateFolder: string): string => path.join(stateFolder, 'expectations');
export const projectFolder = (project: string): string => path.join(project, '.sri', 'expectations');

/** A plugin's skill, `plugin:name`, is `plugin/name.yaml`, since Windows allows no colon in a file's name. */
export const fileNameFor = (skill: string): string =>
  `${skill
    .split(':')
    .map((part) => part.replace(/^\.+|[\\/]/g, '_'))
    .join('/')}.yaml`;

/** The files in such a folder, each with the name of the skill that it is for. */
export async function listStatedFiles(folder: string): Promise<{ path: string; name: string }[]> {
  const names = await fs.readdir(folder, { recursive: true }).catch(() => []);
  return names
    .filter((name) => EXTENSION.test(name) && !path.basename(name).startsWith('.'))
    .sort()
    .map((name) => ({
      path: path.join(folder, name),
      name: name
        .replace(/[\\/]expectations\.ya?ml$/i, '')
        .replace(EXTENSION, '')
        .split(path.sep)
        .join(':'),
    }));
}

/** As in filters, a name without a prefix means a plugin's skill only where no skill has exactly that name. */
export function skillsCalled(name: string, known: readonly string[]): string[] {
  const wanted = name.toLowerCase();
  const exact = known.filter((each) => each.toLowerCase() === wanted);
  return exact.length > 0 ? exact : known.filter((each) => each.toLowerCase().endsWith(`:${wanted}`));
}
