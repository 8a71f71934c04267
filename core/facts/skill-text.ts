// Turns the text of a skill, as a session holds it, into facts. Called by adapters. The text itself is never kept.
import { hash } from 'node:crypto';
import { extractExpectations } from '../expectations/extract.js';
import { filesGuessedFrom } from '../expectations/guess-files.js';
import { asTyped } from '../expectations/markdown/typed-text.js';
import { lineWordsOf } from '../expectations/stated/line-words.js';
import { EXTRACTOR_VERSION } from '../expectations/version.js';
import type { SkillCopy } from '../model/facts.js';
import { fingerprintOf, withoutFrontmatter } from '../skills/fingerprint.js';
import { baseName } from '../util/paths.js';
import { collectRawInputs } from '../util/raw-inputs.js';

const MAX_LENGTH = 2 ** 20;
const MAX_CACHED = 200;
/** An agent fills these in with nothing when the skill is given no arguments. */
const ARGUMENTS = /\$ARGUMENTS(?:\[\d+\])?|\$\d/g;

/** Extraction takes milliseconds, and a history loads the same few skills again and again. */
const extracted = new Map<string, SkillCopy>();

const listeners = new Set<(text: string) => void>();

/** The skills' texts that adapters meet while `read` runs. This is how a text is shown on demand, and never stored. */
export async function skillTextsSeenIn(read: () => Promise<unknown>): Promise<string[]> {
  const seen = new Set<string>();
  const listener = (text: string): void => void seen.add(text);
  listeners.add(listener);
  await read().finally(() => listeners.delete(listener));
  return [...seen];
}

function copyOf(whole: string, folderName: string): SkillCopy {
  const body = withoutFrontmatter(whole);
  const firstLine = whole.slice(0, whole.length - body.length).split('\n').length;
  const files = filesGuessedFrom(asTyped(body, []), folderName);
  return {
    digest: hash('sha256', body.replace(ARGUMENTS, '').replace(/\s+/g, ' ').trim()),
    extractor_version: EXTRACTOR_VERSION,
    files,
    expectations: extractExpectations({ body, firstLine, folderName, files }).expectations,
    line_words: lineWordsOf(whole),
  };
}

/**
 * The `fingerprint` and `copy` of the fact that says a skill's text reached the model. Put back the placeholders that
 * the agent filled in first, so that one version stays one.
 *
 * @example
 * emit({ type: 'instruction.loaded', skill, dir, ...skillTextFacts(body, dir) });
 */
export function skillTextFacts(given: string, dir = ''): { fingerprint: string; copy?: SkillCopy } {
  const text = given.slice(0, MAX_LENGTH).replace(/\r\n?/g, '\n');
  if (text.trim() === '') return { fingerprint: '' };
  // Frontmatter or arguments alone are no version.
  if (withoutFrontmatter(text).replace(ARGUMENTS, '').trim() === '') return { fingerprint: fingerprintOf(text) };
  for (const listener of listeners) listener(text);
  // With an empty name, every absolute path would seem to lie in the skill's folder.
  const folderName = baseName(dir) || 'skill';
  const key = hash('sha256', `${folderName}\0${text}`);
  if (extracted.size >= MAX_CACHED) extracted.clear();
  // The commands in a skill's text are not the session's, and an example token in one must mask nothing.
  if (!extracted.has(key))
    extracted.set(
      key,
      collectRawInputs(undefined, () => copyOf(text, folderName)),
    );
  return { fingerprint: fingerprintOf(text), copy: { ...(extracted.get(key) as SkillCopy), dir: dir || undefined } };
}
