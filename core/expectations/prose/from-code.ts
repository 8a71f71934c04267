// Finds the scripts and programs that Python or JavaScript samples use. Sample code requires nothing.
import type { Code } from 'mdast';
import { type Bundle, isScript } from '../bundled-paths.js';
import { lineOf } from '../markdown/clauses.js';
import type { Mention } from '../merge-mentions.js';
import { mentionsOfCommand } from './from-command.js';
import { commandsIn } from './shell-text.js';

const IMPORT = /^\s*(?:from ([\w.]+) import\b|import ([\w.]+))/;
/** Authors put command lines in fences that they mark as Python. */
const COMMAND_LINE = /^(?:python3?|node|uv run) \S/;
const ARGUMENT_LIST = /^\s*(?:.*(?:subprocess\.\w+\(|(?:cmd|command|args) = )\[)?\s*((?:["'][\w.-]+["'],? *)+)/;

export function mentionsOfCode(fence: Code, bundle: Bundle): Mention[] {
  if (!/^(?:py|python3?|js|javascript)$/i.test(fence.lang ?? '')) return [];
  const lines = fence.value.split('\n');
  return lines.flatMap((text, at): Mention[] => {
    if (text.length > 400) return [];
    const line = lineOf(fence) + 1 + at;
    const module = IMPORT.exec(text)?.slice(1).find(Boolean);
    const target = module && bundle.find(`${module.replaceAll('.', '/')}.py`);
    if (target && isScript(target))
      return [{ kind: 'resource', target, strength: 'conditional', line, action: 'execute' }];
    const opensList = /(?:subprocess\.\w+\(|(?:cmd|command) = )\[/.test(
      `${text}${/\[\s*$/.test(lines[at - 1] ?? '') ? lines[at - 1] : ''}`,
    );
    const listed =
      opensList && fence.value.includes('subprocess')
        ? ARGUMENT_LIST.exec(text)?.[1]?.replace(/["',]/g, ' ')
        : undefined;
    const written = COMMAND_LINE.test(text) ? text.replace(/\\$/, '') : (listed ?? '');
    const order = { line, strength: 'conditional', verifying: false, announced: true, fenced: true } as const;
    return written === '' ? [] : commandsIn(written).flatMap((each) => mentionsOfCommand(each, bundle, order));
  });
}
