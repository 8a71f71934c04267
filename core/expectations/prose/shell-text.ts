// Finds the simple commands in shell text that is written for people: with prompts, placeholders and optional parts.
import { type Command, type SyntaxNode, parse } from 'unbash';
import { allOf } from '../../util/lists.js';

export interface WrittenCommand {
  words: string[];
  redirects: string[];
  /** From 0. */
  line: number;
  /** Runs whenever the text does: it is in no `if`, loop or function, and not after `||`. */
  certain: boolean;
  piped: boolean;
}

/** Shell reads `<name>` as two redirects, so placeholders become variables. Lines stay where they are. */
function asShell(text: string): string {
  const lines = text.split('\n');
  const prompted = lines.some((line) => line.startsWith('$ '));
  return lines
    .map((line, at) =>
      prompted && !line.startsWith('$ ') && !lines[at - 1]?.endsWith('\\') ? '' : line.replace(/^\$ /, ''),
    )
    .join('\n')
    .replace(/(?<!<)<([\p{L}\w][^<>\n]{0,80}?)(?<! )>/gu, (_, name: string) => `\${${name.replace(/\W/g, '_')}}`)
    .replace(/ \[-[^\]\n]{0,80}\]/g, '');
}

export function commandsIn(text: string): WrittenCommand[] {
  const source = asShell(text);
  const lineAt = allOf(source.split('\n'), (line, at) => Array<number>(line.length + 1).fill(at));
  const found: WrittenCommand[] = [];

  const visit = (node: SyntaxNode | undefined, certain: boolean, piped = false): void => {
    const each = (nodes: readonly (SyntaxNode | undefined)[] | undefined, sure = certain): void => {
      for (const inner of nodes ?? []) visit(inner, sure);
    };
    switch (node?.type) {
      case 'Command':
        // `task(kind=...)` is a call in another language.
        if (node.name && source[node.name.end] !== '(')
          found.push({ ...wordsOf(node), line: lineAt[node.pos] ?? 0, certain, piped });
        return each([...node.prefix, ...node.args]);
      case 'Pipeline':
        return node.commands.forEach((inner, at) => visit(inner, certain, at > 0));
      case 'AndOr':
        return node.commands.forEach((inner, at) => visit(inner, certain && (at === 0 || isPlainChain(node))));
      case 'Script':
      case 'CompoundList':
        return each(node.commands);
      case 'Statement':
      case 'Redirected':
        return each([node.command]);
      case 'Subshell':
      case 'BraceGroup':
        return each([node.body]);
      case 'If':
        each([node.clause]);
        return each([node.then, ...node.elif.map((branch) => branch.then), node.else], false);
      case 'For':
      case 'While':
      case 'Function':
      case 'CaseItem':
        return each([node.body], false);
      case 'Case':
        return each(node.items, false);
      case 'Assignment':
        return each([node.value]);
      case 'Word':
      case 'DoubleQuoted':
        return each(node.parts);
      case 'CommandExpansion':
        return node.text.startsWith('$') ? each([node.script]) : undefined;
      default:
    }
  };
  visit(parse(source), true);
  return found;
}

/** Whether both sides of `a && b` normally run, which is so unless `a` is a test. */
function isPlainChain({ commands: [first], operators }: Extract<SyntaxNode, { type: 'AndOr' }>): boolean {
  const isTest =
    first?.type !== 'Command' || ['[', 'test', 'command', 'which', 'grep'].includes(first.name?.value ?? '');
  return !isTest && !operators.includes('||');
}

function wordsOf(command: Command): Pick<WrittenCommand, 'words' | 'redirects'> {
  return {
    words: [command.name, ...command.args].map((word) => (word?.type === 'Word' ? word.value : (word?.text ?? ''))),
    redirects: command.redirects.flatMap((redirect) =>
      redirect.type === 'Redirect' && ['>', '>>'].includes(redirect.operator) && redirect.target
        ? [redirect.target.value]
        : [],
    ),
  };
}
