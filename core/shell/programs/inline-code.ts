// A rough reading of Python and JavaScript: enough to tell code from strings, and to work out a path made of literals.
import { UNKNOWN } from '../operand.js';

const MAX_CODE = 50_000;
const MAX_ARGUMENTS_TEXT = 600;
const MAX_VALUE = 1024;
const MAX_CALLS = 50;

export type Language = 'python' | 'javascript';

const QUOTED = String.raw`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?`;
/** Strings and comments. One that is never closed runs to the end, so that no text is read twice. */
const LITERALS: Record<Language, RegExp> = {
  python: new RegExp(String.raw`#.*|(?:\b[rfb]{1,2})?(?:"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED})`, 'gi'),
  javascript: new RegExp(String.raw`//.*|/\*[^]*?(?:\*/|$)|\x60(?:\\[^]|[^\x60\\])*\x60?|${QUOTED}`, 'g'),
};
const ASSIGNMENT = /(?:^|;)[ \t]{0,40}(?:(?:const|let|var) )?([A-Za-z_]\w{0,60}) ?= ?([^=;\n][^;\n]{0,300})/gm;
/** Functions that join paths or pass one on. */
const PATH_FUNCTIONS =
  /\.(?:resolve|expanduser|absolute)\(\)|\b(?:str|(?:pathlib\.)?Path|(?:os\.)?path\.(?:join|resolve|expanduser|abspath|realpath))(?=\()/g;

export class InlineCode {
  /** The code without its comments, and with `§` and a number in place of each string. */
  readonly text: string;
  readonly #strings: string[] = [];
  readonly #constants = new Map<string, string | undefined>();

  constructor(code: string, language: Language) {
    this.text = code
      .slice(0, MAX_CODE)
      .replace(LITERALS[language], (found) => (/^[#/]/.test(found) ? '' : `§${this.#strings.push(found) - 1}`));
    for (const [, name = '', value = ''] of this.text.matchAll(ASSIGNMENT))
      this.#constants.set(name, this.valueOf(value));
  }

  #stringAt(index: number): string {
    const literal = this.#strings[index] ?? '';
    if (literal.length > MAX_VALUE) return UNKNOWN;
    const content = literal.replace(/^[a-z]*["'`]+|["'`]$/gi, '');
    if (!/^(r?f|`)/i.test(literal)) return content;
    return content.replace(/\$?\{([^{}]*)\}/g, (_, name: string) => this.#constants.get(name) ?? UNKNOWN);
  }

  /** The value of an expression that only joins strings and constants. */
  valueOf(expression: string): string | undefined {
    const bare = expression
      .replace(/\b(?:pathlib\.)?Path\.home\(\)|\bos\.homedir\(\)/g, '~')
      .replace(PATH_FUNCTIONS, '')
      .replace(/[()\s]/g, '');
    let value = '';
    for (const token of bare.split(/([+,/])/)) {
      if (token === '+') continue;
      const part = /^§\d+$/.test(token)
        ? this.#stringAt(Number(token.slice(1)))
        : /^[,/~]$/.test(token)
          ? token.replace(',', '/')
          : this.#constants.get(token);
      if (part === undefined || value.length + part.length > MAX_VALUE) return undefined;
      value += part;
    }
    return value;
  }

  /** The arguments of each call whose start `opening` matches. The items of a list count as arguments of their own. */
  calls(opening: RegExp): string[][] {
    return [...this.text.matchAll(opening)].slice(0, MAX_CALLS).map(({ index, 0: found }) => {
      const args = [''];
      let depth = 0;
      for (const character of this.text.slice(index + found.length, index + found.length + MAX_ARGUMENTS_TEXT)) {
        depth += Number(character === '(') - Number(character === ')');
        if (depth < 0) break;
        if (character === ',' && depth === 0) args.push('');
        else if (character !== '[' && character !== ']') args[args.length - 1] += character;
      }
      return args.map((argument) => argument.trim());
    });
  }
}
