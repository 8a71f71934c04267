// Parses expectations.yaml and checks its shape. The well-formed parts are kept, so that their errors are found too.
import { type Document, LineCounter, type YAMLError, isMap, isNode, isScalar, parseDocument, visit } from 'yaml';
import type { z } from 'zod';
import type { Issue, Path } from './location.js';
import { type DeclaredFile, declaredFile } from './schema.js';

export interface ParsedFile {
  /** Without the keys that have errors. */
  file: DeclaredFile;
  errors: Issue[];
  lineOf: (path: Path) => number;
}

export interface YamlError {
  line: number;
  message: string;
}

const UNQUOTED_GLOB = 'An alias has no anchor. Put quotes around a path that starts with *.';

/** The parser's own messages may quote the file. */
const SYNTAX_ERRORS: Partial<Record<YAMLError['code'], string>> = {
  BAD_ALIAS: UNQUOTED_GLOB,
  BAD_DQ_ESCAPE: 'A backslash starts an escape in double quotes. Write paths with forward slashes.',
  BAD_SCALAR_START: 'A value starts with a reserved character, such as a backtick. Remove it, or quote the value.',
  BLOCK_AS_IMPLICIT_KEY:
    'Two keys run together. Check the indentation, and put braces around an action, as in `never: { run: git push }`.',
  DUPLICATE_KEY: 'Keys must be unique. Start each entry with `- `, and give several actions as a list.',
  MULTIPLE_DOCS: 'The file has multiple documents. Remove the `---`.',
  TAB_AS_INDENT: 'Tabs cannot indent. Use spaces.',
};

/** What comes along when text is pasted from a page or a chat, and which the parser reports as something else. */
function pasteError(text: string): YamlError | undefined {
  const lines = text.split('\n');
  const fence = lines.findIndex((line) => line.startsWith('```'));
  if (fence >= 0) return { line: fence + 1, message: 'This is a Markdown fence. Keep only the YAML inside it.' };
  const space = lines.findIndex((line) => /^[^#]*\u00a0/.test(line));
  return space < 0 ? undefined : { line: space + 1, message: 'This line has a no-break space. Type its spaces again.' };
}

export function readDeclared(text: string): ParsedFile | YamlError[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const notYaml = (offset: number, cause = 'Check its indentation, quotes and brackets.'): YamlError => ({
    line: lineAt(offset),
    message: `This is not valid YAML. ${cause}`,
  });
  try {
    const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
    // The parser's later errors mostly follow from its first.
    const [error] = [...document.errors, ...document.warnings];
    if (error) return [pasteError(text) ?? notYaml(error.pos[0], SYNTAX_ERRORS[error.code])];
    const aliases = unresolvedAliases(document);
    if (aliases.length > 0) return aliases.map((offset) => notYaml(offset, UNQUOTED_GLOB));
    return { ...checkShape(document.toJS() ?? {}), lineOf: (path) => lineAt(offsetOf(document, path)) };
  } catch {
    return [notYaml(0, 'It is nested too deeply, or has too many aliases. Write each entry out.')];
  }
}

/** YAML reads an unquoted `*.md` as an alias. */
function unresolvedAliases(document: Document): number[] {
  const anchors = new Set<string | undefined>();
  const offsets: number[] = [];
  visit(document, {
    Value: (_, node) => void anchors.add(node.anchor),
    Alias(_, node) {
      if (!anchors.has(node.source)) offsets.push(node.range?.[0] ?? 0);
    },
  });
  return offsets;
}

function checkShape(value: unknown): Pick<ParsedFile, 'file' | 'errors'> {
  const parsed = declaredFile.safeParse(value);
  if (parsed.success) return { file: parsed.data, errors: [] };
  const errors = parsed.error.issues.flatMap((issue) => issuesOf(issue, []));
  for (const { path } of errors) removeKey(value, path);
  return { file: declaredFile.safeParse(value).data ?? {}, errors };
}

/** Removes the key of an entry, or of the file, that holds `path`. Entries keep their positions. */
function removeKey(file: unknown, [key, at, entryKey]: Path): void {
  if (key === undefined) return;
  const list: unknown = Reflect.get(file as object, key);
  if (!Array.isArray(list) || at === undefined) Reflect.deleteProperty(file as object, key);
  else if (entryKey === undefined) list[at as number] = {};
  else Reflect.deleteProperty(list[at as number] as object, entryKey);
}

/** Of a union's alternatives, the one whose type the author wrote has the errors worth showing. */
function issuesOf(issue: z.core.$ZodIssue, parent: Path): Issue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ path: [...path, key], message: issue.message }));
  const meant =
    issue.code === 'invalid_union'
      ? issue.errors.find((issues) => !issues.some((each) => each.code === 'invalid_type' && each.path.length === 0))
      : undefined;
  return meant?.flatMap((each) => issuesOf(each, path)) ?? [{ path, message: issue.message }];
}

/** Where the key or entry at `path` starts, or the nearest thing around it when it is missing. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
