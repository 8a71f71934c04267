// Expands a word of the syntax tree into the arguments that the program received, as far as the line shows them.
import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { allOf } from '../util/lists.js';
import { baseName, folderOf, isWindowsPath, UNKNOWN_FOLDER } from '../util/paths.js';
import { isRooted, UNKNOWN, withSlashes } from './operand.js';
import type { Scope } from './scope.js';
import { isSafeToExpand } from './variable-values.js';

const MAX_FIELDS = 100;
const MAX_PARTS = 2000;
/** Separates the arguments that one word splits into. */
const BREAK = '\u0001';
const WINDOWS_PATH = /^([A-Za-z]:|\.{1,2})\\[\w.][\w.\\-]*$/;
const RELATIVE_WINDOWS_PATH = /^[\w.-]+(\\[\w.][\w.-]*)+$/;

export interface Expander {
  scope: Scope;
  /** Called for each `$(...)`, in order. */
  substitute(script: ParsedScript): void;
}

function workingFolder(cwd: string | undefined): string {
  if (cwd === undefined || cwd === UNKNOWN_FOLDER) return UNKNOWN;
  return isRooted(cwd) ? cwd : `${UNKNOWN}/${cwd}`;
}

function assignedValues(name: string, scope: Scope): readonly string[] | undefined {
  if (name === '@' || name === '*') return scope.positional;
  if (/^[1-9]$/.test(name)) return scope.positional?.slice(Number(name) - 1, Number(name));
  return scope.variables.get(name)?.values ?? (name === 'HOME' || name === 'USERPROFILE' ? ['~'] : undefined);
}

const safely = (name: string, value: string): string => (isSafeToExpand(name, withSlashes(value)) ? value : UNKNOWN);

function valuesOf(name: string, scope: Scope): readonly string[] | undefined {
  if (name === 'PWD') return [workingFolder(scope.cwd)];
  if (name === 'OLDPWD') return [workingFolder(scope.previousCwd)];
  return assignedValues(name, scope)?.map((value) => safely(name, value));
}

function parameter(part: ParameterExpansionPart, expander: Expander): string {
  const { operation, index } = part;
  const values = valuesOf(part.parameter, expander.scope);
  const all = part.parameter === '@' || index?.text === '@';
  const value = all ? values?.join(BREAK) : values?.[Number(index?.text ?? 0)];
  if (part.prefix) return UNKNOWN;
  if (!operation) return value ?? UNKNOWN;
  if (operation.type === 'Default' && !operation.operator.endsWith('+')) {
    return (
      value ||
      (operation.operator.endsWith('?') ? UNKNOWN : safely(part.parameter, expandValue(operation.operand, expander)))
    );
  }
  if (operation.type !== 'Remove' || value === undefined || !operation.operator.startsWith('%')) return UNKNOWN;
  const suffix = operation.operand.text;
  if (!/^[\w./-]+$/.test(suffix)) return UNKNOWN;
  return value.endsWith(suffix) ? value.slice(0, -suffix.length) : value;
}

/** The output of the few commands that only compute a path. */
function computedPath(script: ParsedScript, scope: Scope): string {
  const command = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  if (command?.type !== 'Command') return UNKNOWN;
  const name = command.name?.text;
  if (name === 'pwd') return workingFolder(scope.cwd);
  const [operand, extra] = command.args;
  if ((name !== 'dirname' && name !== 'basename') || operand?.type !== 'Word' || extra) return UNKNOWN;
  const path = expandValue(operand, { scope, substitute: () => {} });
  if (path.endsWith(UNKNOWN)) return UNKNOWN;
  return name === 'dirname' ? folderOf(path) : baseName(path);
}

function expandPart(part: WordPart, expander: Expander, split: boolean): string {
  const fields = (value: string): string => (split ? value.replace(/[ \t\n]+/g, BREAK) : value);
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      return /[$`]/.test(part.text) ? UNKNOWN : part.text;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, expander, false);
    case 'SimpleExpansion': {
      const values = valuesOf(part.text.slice(1), expander.scope);
      return fields((part.text === '$@' ? values?.join(BREAK) : values?.[0]) ?? UNKNOWN);
    }
    case 'ParameterExpansion':
      return fields(parameter(part, expander));
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      if (!part.script) return UNKNOWN;
      expander.substitute(part.script);
      return computedPath(part.script, expander.scope);
    case 'ArithmeticExpansion':
      return UNKNOWN;
  }
}

const expandParts = (parts: readonly WordPart[], expander: Expander, split: boolean): string =>
  parts.length > MAX_PARTS ? UNKNOWN : parts.map((part) => expandPart(part, expander, split)).join('');

function alternatives(braces: string): string[] {
  if (braces.length > 2000 || /[$`'"\\]/.test(braces)) return [UNKNOWN];
  const range = /^\{(0|[1-9]\d?)\.\.([1-9]\d?)\}$/.exec(braces);
  if (range) {
    const [from, to] = [Number(range[1]), Number(range[2])];
    return Array.from({ length: Math.abs(to - from) + 1 }, (_, step) => String(from + Math.sign(to - from) * step));
  }
  const done = new Set<string>();
  const pending = [braces];
  for (const text of pending) {
    const innermost = /\{([^{},]*,[^{}]*)\}/.exec(text);
    if (!innermost) done.add(text.includes('{') ? UNKNOWN : text);
    else if (pending.length > MAX_FIELDS * 4) return [UNKNOWN];
    else pending.push(...(innermost[1] ?? '').split(',').map((choice) => text.replace(innermost[0], () => choice)));
  }
  return [...done];
}

/** One value, as on the right of an assignment: neither split nor brace-expanded. */
export const expandValue = (word: Word, expander: Expander): string =>
  word.parts ? expandParts(word.parts, expander, false) : word.value;

function fieldsOf(word: Word, expander: Expander): string[] {
  if (!word.parts) return [word.value];
  if (word.parts.length > MAX_PARTS) return [UNKNOWN];
  let texts = [''];
  for (const part of word.parts) {
    const choices = part.type === 'BraceExpansion' ? alternatives(part.text) : [expandPart(part, expander, true)];
    texts = allOf(texts, (text) => choices.map((choice) => text + choice)).slice(0, MAX_FIELDS);
  }
  const quoted = /['"]/.test(word.text);
  return allOf(texts, (text) => text.split(BREAK, MAX_FIELDS)).filter((field) => quoted || field !== '');
}

export function expandWord(word: Word, expander: Expander): string[] {
  const onWindows = isWindowsPath(expander.scope.cwd);
  if (WINDOWS_PATH.test(word.text) || (onWindows && RELATIVE_WINDOWS_PATH.test(word.text)))
    return [withSlashes(word.text)];
  const fields = fieldsOf(word, expander);
  return onWindows ? fields.map(withSlashes) : fields;
}
