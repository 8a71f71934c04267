// Lists the shell and browser access that a skill asks for.
import type { SkillVersion } from '../model/skill.js';

export interface Access {
  kind: 'shell' | 'browser';
  /** The tools, commands and scripts that ask for it. */
  through: string[];
}

const SHELL_TOOL = /(^|[^a-z])(bash|shell|powershell|terminal|exec_command)([^a-z]|$)/i;
const BROWSER = /browser|playwright|puppeteer|selenium|chrom(e|ium)(?![a-z])/i;

/** What a skill asks to use, by its `allowed-tools` and its instructions. A ban asks for nothing. */
export function accessOf({ allowed_tools, expectations }: SkillVersion): Access[] {
  const asked = expectations.filter(({ strength }) => strength !== 'prohibited');
  const tools = [...allowed_tools, ...asked.filter(({ kind }) => kind === 'tool').map(({ target }) => target)];
  const commands = asked
    .filter(({ kind, action }) => kind === 'command' || kind === 'verification' || action === 'execute')
    // An agent can look at a project with its own tools.
    .filter(({ category }) => category !== 'inspect')
    .map(({ target }) => target);
  const all: Access[] = [
    { kind: 'shell', through: [...new Set([...tools.filter((tool) => SHELL_TOOL.test(tool)), ...commands])] },
    { kind: 'browser', through: [...new Set([...tools, ...commands])].filter((name) => BROWSER.test(name)) },
  ];
  return all.filter(({ through }) => through.length > 0);
}
