// The extractor's version and result types. Separate, so that a scan of known versions loads no Markdown parser.
import type { Expectation } from '../model/expectation.js';
import type { SkillProblem } from '../model/skill.js';

/**
 * Raised whenever the same text may give other expectations, so that stored versions are extracted again. Raise the
 * versions of the agents' session formats with it, for the skills that are known only from sessions.
 */
export const EXTRACTOR_VERSION = 9;

export const DECLARED_FILE = 'expectations.yaml';

const CODES = ['missing_file', 'body_too_complex'] as const;

/** The extractor can report no other, so its problems can be told among all that are stored with a skill. */
export interface ExtractionProblem extends SkillProblem {
  code: (typeof CODES)[number];
}

export const isExtractionProblem = (problem: SkillProblem): problem is ExtractionProblem =>
  CODES.some((code) => code === problem.code);

export interface Extraction {
  expectations: Expectation[];
  problems: ExtractionProblem[];
}

/** Looks up what the current extractor produced for the skill in a folder, when it last had this digest. */
export type ExtractionCache = (folder: string, digest: string) => Promise<Extraction | undefined>;
