import { Bundle } from '../../expectations/bundled-paths.js';
import { applyDeclared } from './declared.js';
import type { Extraction } from './extraction.js';
import { mentionsOfFence } from '../../expectations/prose/from-fence.js';
import { missingFiles } from '../../expectations/broken-links.js';
import { parseMarkdown } from '../../expectations/markdown/parse.js';
import { settle } from './mention.js';
import { type Passage, passagesOf } from '../../expectations/markdown/blocks.js';
import { mentionsOfClause } from '../../expectations/prose/from-clause.js';
import { replacedName } from '../../expectations/prose/clause-mood.js';

export interface SkillText {
  /** SKILL.md after its frontmatter, with LF line ends. */
  body: string;
  /** The line of SKILL.md on which `body` begins. */
  firstLine: number;
  folderName: string;
  /** Bundled files, relative to the skill's folder. */
  files: readonly string[];
  /** The text of expectations.yaml, if the skill has one. */
  declared?: string;
}

/**
 * What a skill asks for and forbids, from its text and its expectations.yaml. Faults come back as problems.
 *
 * @example
 * extractExpectations({ body: '1. Run `npm test`.', firstLine: 5, folderName: 'ship', files: [] }).expectations
 * // [{ kind: 'verification', target: 'npm test', strength: 'required', line: 5 }]
 */
export function extractExpectations(input: SkillText): Extraction {
  const bundle = new Bundle(input.files, input.folderName);
  const extracted = fromBody(input, bundle);
  if (input.declared === undefined) return extracted;
  const { expectations, problems } = applyDeclared(input.declared, extracted.expectations, bundle);
  return { expectations, problems: [...extracted.problems, ...problems] };
}

const replacedIn = (passages: Passage[]): Set<string> =>
  new Set(passages.flatMap((passage) => ('clause' in passage ? (replacedName(passage.clause) ?? []) : [])));

function fromBody({ body, firstLine }: SkillText, bundle: Bundle): Extraction {
  try {
    const passages = passagesOf(parseMarkdown(body));
    const mentions = passages.flatMap((passage) =>
      'fence' in passage
        ? mentionsOfFence(passage.fence, passage.scope, bundle)
        : mentionsOfClause(passage.clause, passage.scope, bundle),
    );
    const inFile = <Found extends { line: number | null }>(found: Found): Found => ({
      ...found,
      line: (found.line ?? 1) + firstLine - 1,
    });
    return {
      expectations: settle(mentions, replacedIn(passages)).map(inFile),
      problems: missingFiles(passages, bundle).map(inFile),
    };
  } catch {
    // Nesting deep enough is refused by the parser, or overflows the stack.
    const message = 'SKILL.md is too deeply nested to be read for expectations. Flatten its lists and quotes.';
    return {
      expectations: [],
      problems: [{ severity: 'warning', code: 'body_too_complex', message, file: 'SKILL.md', line: null }],
    };
  }
}
