// expectations.yaml: what an author states exactly, laid over what was extracted.
import { type Document, LineCounter, isMap, isNode, isScalar, parseDocument } from 'yaml';
import { messageOf } from '../../util/errors.js';
import type { Expectation } from '../../model/skill.js';
import type { Bundle } from '../../expectations/bundled-paths.js';
import { type Fault, entryFaults, orderFaults, spelled } from './declared-rules.js';
import { type DeclaredFile, declaredFile } from './declared-schema.js';
import { DECLARED_FILE, type Extraction, type ExtractionProblem } from './extraction.js';

type LineOf = (path: readonly PropertyKey[]) => number;

const invalid = (line: number, message: string): ExtractionProblem => ({
  severity: 'error',
  code: 'expectations_invalid',
  message: `${message} Until this is mended, all of ${DECLARED_FILE} is set aside.`,
  file: DECLARED_FILE,
  line,
});

/** A file with an error is set aside whole: applying a part of it would mean something that nobody wrote. */
export function applyDeclared(text: string, extracted: Expectation[], bundle: Bundle): Extraction {
  const setAside = (problems: ExtractionProblem[]): Extraction => ({
    expectations: extracted,
    problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
  });
  const read = readDeclared(text);
  if ('problems' in read) return setAside(read.problems);

  const { file, lineOf } = read;
  const entries = (file.expectations ?? []).map((entry) => ({
    ...entry,
    target: spelled(entry.target),
    ...(entry.before && { before: entry.before.map(spelled) }),
  }));
  const ignored = (file.ignore ?? []).map(spelled);
  const replaced = new Set([...ignored, ...entries.map(({ target }) => target)]);
  const kept = file.extract ? extracted.filter(({ target }) => !replaced.has(target)) : [];
  const faults: Fault[] = [...entryFaults(entries, ignored, bundle), ...orderFaults(entries, kept)];
  if (faults.length > 0) return setAside(faults.map(({ path, message }) => invalid(lineOf(path), message)));

  const stated = entries.map((entry, at) => ({ ...entry, line: lineOf(['expectations', at]), file: DECLARED_FILE }));
  const known = new Set(extracted.map(({ target }) => target));
  const problems = ignored.flatMap((target, at) => (known.has(target) ? [] : [unusedIgnore(lineOf(['ignore', at]))]));
  return { expectations: [...kept, ...stated], problems };
}

const unusedIgnore = (line: number): ExtractionProblem => ({
  severity: 'warning',
  code: 'expectations_unused_ignore',
  message: 'SKILL.md gives no expectation with this target. Spell it as `sri skills inspect` does, or remove it.',
  file: DECLARED_FILE,
  line,
});

function readDeclared(text: string): { file: DeclaredFile; lineOf: LineOf } | { problems: ExtractionProblem[] } {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  // What follows a colon in the parser's messages is a quotation from the file.
  const notYaml = (line: number, cause: string): ExtractionProblem =>
    invalid(line, `This is not valid YAML: ${cause.split(/[:;] /)[0]}.`);
  try {
    const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
    const [fault] = [...document.errors, ...document.warnings];
    if (fault) return { problems: [notYaml(lineAt(fault.pos[0]), fault.message)] };
    const lineOf: LineOf = (path) => lineAt(offsetOf(document, path));
    const parsed = declaredFile.safeParse(document.toJS() ?? {});
    if (parsed.success) return { file: parsed.data, lineOf };
    return {
      problems: parsed.error.issues.flatMap((issue) =>
        (issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path]).map(
          (path) => invalid(lineOf(path), issue.message),
        ),
      ),
    };
  } catch (error) {
    // An alias without an anchor, such as an unquoted `*.md`, fails only when it is resolved.
    const line = text.split('\n').findIndex((each) => /(?:[:-] |\[)\*/.test(each)) + 1;
    return {
      problems: [
        notYaml(
          line || 1,
          `${messageOf(error).split(/[:(]/)[0]?.trim()}. Put quotes around a target that starts with *`,
        ),
      ],
    };
  }
}

/** Where the key or entry at `path` starts, or the nearest thing around it when it is missing. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
