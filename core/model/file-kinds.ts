// Tells a test from source code and from a document, by the path alone.
import { memoized } from '../util/memoized.js';
import { baseName } from '../util/paths.js';
import type { FileKind } from './vocabulary.js';

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|py|pyi|rb|go|rs|java|kts?|scala|groovy|swift|mm?|c|h|cc|[ch]pp|cxx|cs|fs|php|exs?|erl|clj[sc]?|hs|ml|lua|dart|zig|jl|r|pl|sh|bash|zsh|ps1|bats|sql|feature)$/i;
const DOCUMENT = /\.(?:mdx?|markdown|rst|adoc|txt|org|tex|pdf|docx?|odt|rtf)$/i;
const TEST_FOLDER =
  /(?:^|\/)(?:[Tt]ests?|__tests__|specs?|e2e|cypress|(?:unit|integration|e2e)[-_]tests?|[\w.]{1,80}(?:\.|[a-z]|UI)Tests?)\//;
const TEST_NAME =
  /^(?:test[-_]|conftest\.)|[-_.](?:tests?|unittest|spec)\.\w+$|\.(?:cy|e2e|test-d)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|swift|cs|fs|php|hs|mm?|cc|cpp)$|^tests?\.\w+$|\.(?:bats|feature)$/;
const TEST_DATA = /(?:^|\/)(?:testdata|fixtures|__fixtures__|__snapshots__|__mocks__)\//;

/** These set tools up or list what to install, although their extensions say code or text. */
const SETTINGS =
  /\.config\.[cm]?[jt]s$|^\.\w+rc\.[cm]?js$|^(?:requirements[\w.-]*|constraints|CMakeLists|robots)\.txt$|\.gradle\.kts$/;

export const isTestName = (fileName: string): boolean => CODE.test(fileName) && TEST_NAME.test(fileName);

/** Give the path relative to its project where that is known: the folders above a project say nothing of its files. */
export const fileKindOf = memoized((path): FileKind => {
  if (TEST_DATA.test(path)) return 'test';
  if (SETTINGS.test(baseName(path))) return 'other';
  if (!CODE.test(path)) return DOCUMENT.test(path) ? 'document' : 'other';
  return TEST_NAME.test(baseName(path)) || TEST_FOLDER.test(path) ? 'test' : 'source';
});
