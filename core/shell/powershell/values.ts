// Works out the values of PowerShell's words and expressions, as far as the line shows them.
import { folderOf, UNKNOWN_FOLDER } from '../../util/paths.js';
import { isRooted, UNKNOWN, withSlashes } from '../operand.js';
import { bounded, type Scope } from '../scope.js';
import { isSafeToExpand } from '../variable-values.js';
import { childOf, findAll, type Node } from './syntax.js';

/** A scalar is a list of one. */
export type Values = readonly string[];

export interface Evaluator {
  scope: Scope;
  /** Runs the statements inside an expression, and returns their output. `hidden`: the expression does not pass it on. */
  run(node: Node, hidden?: boolean): Values;
  /** Called for each variable whose value the expression passes on. */
  passOn(name: string): void;
  /** Called for a method of .NET's `File` class, with the values of its first argument. */
  accessFile(method: string, files: Values): void;
}

export const NOT_KNOWN: Values = [UNKNOWN];

const PRESET = new Map([
  ['home', '~'],
  ['env:home', '~'],
  ['env:userprofile', '~'],
  ['env:appdata', '~/AppData/Roaming'],
  ['env:localappdata', '~/AppData/Local'],
]);
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: UNKNOWN };
const INTERPOLATED = /`([^])|""|\$(?:\{[^}]{1,200}\}|(?:\w+:)?\w+)/g;
const QUOTED_OR_BARE = /'([^']*)'|"((?:`[^]|[^"`])*)"|[^'"]+/g;
/** These members tell something about a text, and do not show it. */
const MEASURE = /^(?:count|length|contains|startswith|endswith|indexof)$/i;

/** Names ignore case, and the scopes of one line are not told apart. */
export const nameOf = (variable: string): string =>
  variable
    .trim()
    .replace(/^[$@]\{?(?:(?:script|global|local):)?|\}$/gi, '')
    .toLowerCase();

export const single = (values: Values): string => (values.length === 1 ? (values[0] ?? UNKNOWN) : UNKNOWN);

export const workingFolder = ({ cwd = UNKNOWN_FOLDER }: Scope): string =>
  isRooted(cwd) && cwd !== UNKNOWN_FOLDER ? cwd : UNKNOWN;

export const parentOf = (path: string): string => (path.endsWith(UNKNOWN) ? UNKNOWN : folderOf(withSlashes(path)));

function variable(text: string, evaluator: Evaluator): Values {
  const name = nameOf(text);
  if (name === 'pwd') return [workingFolder(evaluator.scope)];
  evaluator.passOn(name);
  const values = evaluator.scope.variables.get(name)?.values ?? [PRESET.get(name) ?? UNKNOWN];
  // The test for a secret's name expects words that are joined by underscores.
  const words = nameOf(text.replace(/([a-z])([A-Z])/g, '$1_$2')).replace(':', '_');
  return values.map(withSlashes).map((value) => (isSafeToExpand(words, value) ? value : UNKNOWN));
}

const interpolate = (text: string, evaluator: Evaluator): string =>
  text.replace(INTERPOLATED, (match, escaped: string | undefined) => {
    if (escaped !== undefined) return ESCAPES[escaped] ?? escaped;
    return match === '""' ? '"' : single(variable(match, evaluator));
  });

function expandable(node: Node, evaluator: Evaluator): string {
  const quote = node.type === 'expandable_here_string_literal' ? 3 : 1;
  let at = node.text.search(/\S/) + quote;
  let value = '';
  for (const inner of findAll(node, 'sub_expression')) {
    value += interpolate(node.text.slice(at, inner.start - node.start + inner.text.indexOf('$(')), evaluator);
    value += single(evaluator.run(inner));
    at = inner.end - node.start;
  }
  return value + interpolate(node.text.slice(at, -quote), evaluator);
}

const bareWord = (text: string, evaluator: Evaluator): string =>
  text.replace(
    QUOTED_OR_BARE,
    (part, verbatim: string | undefined, quoted: string | undefined) =>
      verbatim ?? interpolate(quoted ?? part, evaluator),
  );

/** Runs the commands inside an expression whose value is not followed. */
function opaque(nodes: readonly Node[], evaluator: Evaluator): Values {
  for (const node of nodes) evaluate(node, evaluator);
  return NOT_KNOWN;
}

function member({ children }: Node, evaluator: Evaluator): Values {
  const [owner, , named, list] = children;
  if (!owner) return NOT_KNOWN;
  const name = named?.text.toLowerCase() ?? '';
  if (MEASURE.test(name))
    return opaque([owner], { ...evaluator, passOn() {}, run: (node) => evaluator.run(node, true) });
  const args = (childOf(list, 'argument_expression_list')?.children ?? [])
    .filter((argument) => argument.type !== ',')
    .map((argument) => evaluate(argument, evaluator));
  const type = /^\[(?:system\.)?io\.(file|path)\]$/i.exec(owner.text.trim())?.[1]?.toLowerCase();
  if (type === 'file') evaluator.accessFile(name, args[0] ?? []);
  if (type === 'path' && name === 'combine') return [args.map(single).join('/')];
  const values = evaluate(owner, evaluator);
  return name === 'path' || name === 'fullname' ? values : NOT_KNOWN;
}

function sum({ children }: Node, evaluator: Evaluator): Values {
  const [left, operator, right] = children;
  if (!left || !right || operator?.type !== '+') return opaque(children, evaluator);
  return bounded([single(evaluate(left, evaluator)) + single(evaluate(right, evaluator))]);
}

export function evaluate(node: Node, evaluator: Evaluator): Values {
  const text = node.text.trim();
  switch (node.type) {
    case 'variable':
      return variable(text, evaluator);
    case 'verbatim_string_characters':
      return [text.slice(1, -1).replaceAll("''", "'")];
    case 'verbatim_here_string_characters':
      return [text.slice(3, -3)];
    case 'expandable_string_literal':
    case 'expandable_here_string_literal':
      return [expandable(node, evaluator)];
    case 'generic_token':
    case 'command_name':
    case 'path_command_name':
    case 'command_parameter':
    case 'integer_literal':
    case 'real_literal':
      return [bareWord(text, evaluator)];
    case 'string_literal':
    case 'command_name_expr':
    case 'array_literal_expression':
      return bounded(node.children.flatMap((child) => (child.type === ',' ? [] : evaluate(child, evaluator))));
    case 'parenthesized_expression':
    case 'sub_expression':
    case 'array_expression':
    case 'pipeline':
      return evaluator.run(node);
    case 'member_access':
    case 'invokation_expression':
      return member(node, evaluator);
    case 'additive_expression':
    case 'additive_argument_expression':
      return sum(node, evaluator);
    case 'expression_with_unary_operator':
      return /^-\d+$/.test(text) ? [text] : opaque(node.children, evaluator);
    // A script block is only a value until a command calls it.
    case 'script_block_expression':
      return NOT_KNOWN;
    default:
      return opaque(node.children, evaluator);
  }
}
