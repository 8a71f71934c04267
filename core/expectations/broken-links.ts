// Finds the links and paths in a skill's text that name a missing bundled file.
import type { Bundle } from './bundled-paths.js';
import { lineOf } from './markdown/clauses.js';
import type { ExtractionProblem } from './version.js';
import type { Passage } from './markdown/blocks.js';

function pathsIn(passage: Passage): { spelling: string; isLink: boolean; line: number }[] {
  const words = (text: string, line: number): ReturnType<typeof pathsIn> =>
    text
      .split(/\s+/)
      .filter((word) => word.includes('/') && word.length < 400)
      .map((spelling) => ({ spelling, isLink: false, line }));
  if ('fence' in passage) {
    const { fence } = passage;
    return /^(?:ba|z)?sh|^shell$/.test(fence.lang ?? '')
      ? fence.value.split('\n').flatMap((text, at) => words(text, lineOf(fence) + 1 + at))
      : [];
  }
  const { text, spans } = passage.clause;
  const ofAnotherSkill = /\uFFFC skill\b/.test(text);
  return spans.flatMap(({ type, value, line }) =>
    type === 'link' ? [{ spelling: value, isLink: true, line }] : ofAnotherSkill ? [] : words(value, line),
  );
}

/** Each missing file is reported once, where it is first named. Lines are counted from the start of the body. */
export function missingFiles(passages: readonly Passage[], bundle: Bundle): ExtractionProblem[] {
  const problems = new Map<string, ExtractionProblem>();
  for (const { spelling, isLink, line } of passages.flatMap(pathsIn)) {
    const path = bundle.missing(spelling, isLink);
    if (path === undefined || problems.has(path)) continue;
    const message = `${path} is not in the skill's folder. Add the file, or correct the ${isLink ? 'link' : 'path'}.`;
    problems.set(path, {
      severity: isLink ? 'error' : 'warning',
      code: 'missing_file',
      message,
      file: 'SKILL.md',
      line,
    });
  }
  return [...problems.values()];
}

/** The files that the text places in the skill's own folder. The agent is to use them whether or not they are on disk. */
export const filesNamedIn = (passages: readonly Passage[], bundle: Bundle): string[] =>
  passages
    .flatMap(pathsIn)
    .flatMap(({ spelling, isLink }) => (isLink ? undefined : bundle.namedInside(spelling)) ?? []);
