// Paths that a skill says are to be written.

const PLACEHOLDER =
  /\$\{[^}]*\}|\$\([^)]*\)|\$\w+|\{\{[^}]*\}\}|\{[^}]*\}|<[^>]*>|\[[^\]]*\]|(?<![A-Z])(?:YYYY|MM|DD|HH|SS)+(?![A-Z])|hhmm(?:ss)?|\bWww\b|\b[NX]{2,}\b|[xX]\.[yY]\.[zZ]\b|(?<![a-z])[a-z]{1,20}[-_]name(?![a-z])|\.{3}|…/g;
const FILE_TYPES = `md mdx txt rst adoc tex html htm css scss json jsonc jsonl ndjson yaml yml toml ini cfg conf xml csv tsv sql log
  lock mod pdf docx xlsx pptx ipynb png jpg jpeg gif svg webp mp3 mp4 wav zip gz js jsx mjs cjs ts tsx vue py rb go rs java kt swift
  c h cpp cs php sh tf bicep proto graphql prisma patch diff sarif mmd drawio excalidraw feature gradle properties plist pbxproj csproj`;
const EXTENSIONS = new Set(FILE_TYPES.split(/\s+/));
/** The name of a setting, written in place of the folder that it holds: `config.outputDir/`, `OUT_DIR/`. */
const SETTING = /^[\w.]{1,60}(?:Dir|Path|Folder|_(?:DIR|PATH|dir|path))(?=\/)/;
const STAND_IN = /(?:^|\/)(?:path\/to|your[-_]|my[-_]|foo\b|example\b)|\.md\//i;

/** The path as a pattern relative to the project, or undefined when it is no such file. */
export function outputTarget(spelling: string, folder = ''): string | undefined {
  const named = spelling.includes('/') ? spelling : folder + spelling;
  const path = named
    .replace(/^\.\//, '')
    .replace(SETTING, '*')
    .replace(PLACEHOLDER, '*')
    .replace(/\*(?:[-_]?\*)+/g, '*');
  const extension = /[^/]\.(\w+)$/.exec(path)?.[1] ?? '';
  if (path.length > 200 || !EXTENSIONS.has(extension) || !/^[\p{L}\w.*][\p{L}\w.*/@+-]*$/u.test(path)) return undefined;
  if (path.includes('..') || STAND_IN.test(path) || /^\$\{?(?:HOME|TMP)/.test(named)) return undefined;
  // A placeholder at the start may stand for any number of folders.
  return path.replace(/^\*\//, '**/');
}

/** `*.md` would be met by almost any run, and names nothing. */
export const isVague = (target: string): boolean => /^[*/]+\.\w+$/.test(target);
