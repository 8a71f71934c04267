// Ranks requests by their resemblance to a skill's description and to the requests that fired it, with BM25.
// `npm run bench -- triggers` measures it. The constants were chosen on its tuning repositories.
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { eng } from 'stopword';
import { unique } from '../../../util/lists.js';

export const THRESHOLD = 0.35;
const FIRED_WEIGHT = 0.5;
const MIN_SHARED_TERMS = 2;
/** A reply such as "yes, go ahead" may fire a skill, and says nothing of its subject. */
const MIN_FIRED_TERMS = 4;
/** A long text shares some words with any description, more than BM25 allows for. Above this, scores are scaled down. */
const LONG_REQUEST_TERMS = 40;
/** In a short history every word would look common, so the index is filled up with empty documents. */
const MIN_DOCUMENTS = 200;

/** With the words in which descriptions say when to use a skill. */
const STOP_TERMS = new Set([...eng, ...'use user skill when whenever want ask say need not'.split(' ')].map(stemmer));

export interface SkillWords {
  name: string;
  description: string | null;
}

export interface Resemblance {
  score: number;
  /** The words of the name and description that the request shares, as the skill spells them. */
  words: string[];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];

const termsOf = (text: string): string[] =>
  wordsOf(text)
    .map(stemmer)
    .filter((term) => !STOP_TERMS.has(term));

const textOf = ({ name, description }: SkillWords): string => `${name.split(':').at(-1)} ${description ?? ''}`;

/** Scores by document. */
type Matches = Map<number, number>;

/** The requests are the documents, so a word that the user writes every day counts for little. */
function searchOver(documents: readonly string[][]): (terms: readonly string[]) => Matches {
  const index = new MiniSearch<{ id: number; text?: string }>({
    fields: ['text'],
    tokenize: (text) => text.split(' '),
    searchOptions: { bm25: { k: 1.2, b: 0.7, d: 0 } },
  });
  const size = Math.max(documents.length, MIN_DOCUMENTS);
  index.addAll(Array.from({ length: size }, (_, id) => ({ id, text: documents[id]?.join(' ') })));
  return (terms) => {
    const query = unique(terms);
    // One threshold must fit any size of history and any length of description.
    const scale = Math.log(size) * Math.sqrt(query.length);
    const hits = index.search(query.join(' ')).filter((hit) => hit.queryTerms.length >= MIN_SHARED_TERMS);
    // MiniSearch multiplies the BM25 score by the number of terms that match.
    return new Map(hits.map((hit) => [hit.id as number, hit.score / hit.queryTerms.length / scale]));
  };
}

export interface ResemblanceInput {
  skill: SkillWords;
  /** The other skills on offer. A request that fits one of them better scores 0. */
  others: readonly SkillWords[];
  fired: readonly string[];
  requests: readonly string[];
}

/** One result for each request. */
export function resemblances({ skill, others, fired, requests }: ResemblanceInput): Resemblance[] {
  const [own, otherTerms] = [termsOf(textOf(skill)), others.map((other) => termsOf(textOf(other)))];
  const examples = fired.map(termsOf).filter((terms) => unique(terms).length >= MIN_FIRED_TERMS);
  const documents = requests.map(termsOf);
  const search = searchOver([...documents, own, ...otherTerms, ...examples]);
  const [described, rivals, likeFired] = [search(own), otherTerms.map(search), examples.map(search)];
  const spellings = new Map(
    wordsOf(textOf(skill))
      .toReversed()
      .map((word) => [stemmer(word), word]),
  );
  return documents.map((terms, id) => {
    const scoreIn = (matches: Matches): number => matches.get(id) ?? 0;
    const shared = unique(own).filter((term) => terms.includes(term));
    const firedScore = likeFired.reduce((sum, matches) => sum + scoreIn(matches), 0) / Math.max(examples.length, 1);
    const score = scoreIn(described) + FIRED_WEIGHT * firedScore;
    const fits = shared.length > 0 && rivals.every((matches) => scoreIn(matches) <= score);
    return {
      score: fits ? score * Math.min(1, LONG_REQUEST_TERMS / unique(terms).length) : 0,
      words: shared.map((term) => spellings.get(term) ?? term),
    };
  });
}
