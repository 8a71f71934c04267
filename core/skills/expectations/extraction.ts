// Apart from the extractor, so that a scan which finds only known versions loads no Markdown parser.
import type { Expectation, Problem } from '../../model/skill.js';

/** Raised whenever the same text may give other expectations, so that stored versions are extracted again. */
export const EXTRACTOR_VERSION = 4;

export const DECLARED_FILE = 'expectations.yaml';

const CODES = ['missing_file', 'body_too_complex', 'expectations_invalid', 'expectations_unused_ignore'] as const;

/** The extractor can report no other, so its problems can be told among all that are stored with a skill. */
export interface ExtractionProblem extends Problem {
  code: (typeof CODES)[number];
}

export const isExtractionProblem = (problem: Problem): problem is ExtractionProblem =>
  CODES.some((code) => code === problem.code);

export interface Extraction {
  expectations: Expectation[];
  problems: ExtractionProblem[];
}

/** What the present extractor made of the skill in a folder, when it last had this digest. */
export type Recall = (folder: string, digest: string) => Promise<Extraction | undefined>;
