// The extractor's entry point: turns SKILL.md into expectations.
import { Bundle } from './bundled-paths.js';
import type { Extraction } from './version.js';
import { instructionOf, isMainLine } from './instruction.js';
import { filesNamedIn, missingFiles } from './broken-links.js';
import { type Passage, passagesOf } from './markdown/blocks.js';
import { parseMarkdown } from './markdown/parse.js';
import { asTyped } from './markdown/typed-text.js';
import { type Mention, isAskedFor, mergeMentions } from './merge-mentions.js';
import { isEarlyExit, replacedName } from './prose/clause-mood.js';
import { mentionsOfCalls } from './prose/from-calls.js';
import { mentionsOfClause } from './prose/from-clause.js';
import { mentionsOfCode } from './prose/from-code.js';
import { mentionsOfFence } from './prose/from-fence.js';
import { isGraph, mentionsOfGraph } from './prose/from-graph.js';
import { mentionsOfPhrases } from './prose/from-phrase.js';
import { SOURCE } from './prose/common-actions.js';
import { writesCode } from './prose/process-actions.js';
import { precedenceIn } from './prose/precedence.js';
import { patternOf, relate } from './relations.js';
import { type Sides, withPrecedenceRules } from './precedence-rules.js';

export interface SkillText {
  /** SKILL.md after its frontmatter, with LF line ends. */
  body: string;
  firstLine: number;
  folderName: string;
  /** Bundled files, relative to the skill's folder. */
  files: readonly string[];
}

const replacedIn = (passages: Passage[]): Set<string> =>
  new Set(passages.flatMap((passage) => ('clause' in passage ? (replacedName(passage.clause) ?? []) : [])));

/** The line of the first place on the main line at which a run may rightly stop. */
const earlyExitIn = (passages: Passage[]): number | undefined =>
  passages.flatMap((each) =>
    'clause' in each && each.scope.depth <= 1 && isEarlyExit(each.clause.text, each.scope.lead) ? each.clause.line : [],
  )[0];

function actionsOf(passage: Passage, bundle: Bundle): Mention[] {
  const { scope } = passage;
  if ('fence' in passage) {
    const { fence } = passage;
    return isGraph(fence)
      ? mentionsOfGraph(fence, scope)
      : [...mentionsOfFence(fence, scope, bundle), ...mentionsOfCode(fence, bundle), ...mentionsOfCalls(fence, scope)];
  }
  const named = mentionsOfClause(passage.clause, scope, bundle);
  const worded = mentionsOfPhrases(passage.clause, scope);
  const dispatch = worded.find(({ kind }) => kind === 'subagent');
  const isPrompt = ({ kind, action, target }: Mention): boolean =>
    kind === 'resource' && action !== 'execute' && /prompt|template/i.test(target);
  if (!dispatch || !named.some(isPrompt)) return [...named, ...worded];
  const { kind, target, category, focus } = dispatch;
  return named
    .map((mention) =>
      isPrompt(mention) ? { ...mention, serves: { kind, target, category, ...(focus && { focus }) } } : mention,
    )
    .concat(isAskedFor(dispatch) ? worded : []);
}

function mentionsOf(passage: Passage, bundle: Bundle): Mention[] {
  const { step, rank } = instructionOf(passage);
  const gated = /^\W*only (?:then|after|once)\b/i.test('clause' in passage ? passage.clause.text : passage.scope.lead);
  return actionsOf(passage, bundle).map((mention) => ({
    step,
    rank,
    gated,
    bundled: bundle.has(mention.target),
    ...mention,
  }));
}

function sidesOf(passage: Passage, bundle: Bundle): Sides[] {
  const precedence = precedenceIn(passage);
  const later = (precedence?.later ?? []).flatMap((each) =>
    'clause' in each && writesCode(each.clause.text) ? SOURCE : mentionsOf(each, bundle).slice(0, 1).map(patternOf),
  );
  if (!precedence || later.length === 0) return [];
  return [
    { first: mentionsOf(precedence.first, bundle), later, general: passage.scope.general || isMainLine(passage.scope) },
  ];
}

/** What a skill's text asks for and forbids. Errors come back as problems. */
export function extractExpectations({ body, firstLine, folderName, files }: SkillText): Extraction {
  const bundle = new Bundle(files, folderName);
  try {
    const passages = passagesOf(parseMarkdown(asTyped(body, files)));
    const named = new Bundle([...files, ...filesNamedIn(passages, bundle)], folderName);
    const isOwnName = ({ kind, target }: Mention): boolean =>
      kind === 'skill' && target.split(':').at(-1) === folderName;
    const mentions = passages
      .flatMap((passage) => mentionsOf(passage, named))
      .filter((mention) => !isOwnName(mention))
      .map(
        (mention): Mention =>
          mention.bundled && !bundle.has(mention.target) ? { ...mention, kind: 'resource' } : mention,
      );
    const inFile = <Found extends { line: number | null }>(found: Found): Found => ({
      ...found,
      line: (found.line ?? 1) + firstLine - 1,
    });
    const steps = mergeMentions(mentions, replacedIn(passages));
    const precedences = passages.flatMap((passage) => sidesOf(passage, bundle));
    return {
      expectations: withPrecedenceRules(precedences, steps, relate(steps, earlyExitIn(passages))).map(inFile),
      problems: missingFiles(passages, bundle).map(inFile),
    };
  } catch {
    // Nesting deep enough is refused by the parser.
    const message = 'SKILL.md is too deeply nested to be read for expectations. Flatten its lists and quotes.';
    return {
      expectations: [],
      problems: [{ severity: 'warning', code: 'body_too_complex', message, file: 'SKILL.md', line: null }],
    };
  }
}
