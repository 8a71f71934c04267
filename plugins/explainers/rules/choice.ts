// Rules that explain why the model chose this skill, or asked for one that does not exist.
import type { Dossier, Inference, NearbySkill } from '../../../core/plugin/explainer.js';

/** Stop words, which are ignored when descriptions are compared. */
const COMMON = new Set(
  `a about all also an and any are as ask asked asks at be by can do does each for from has have how if in include
   includes including into is it its like mention mentions need needs not of on or other should skill such that the their
   them then they this to trigger triggers use used user users using want wants what when whenever which with you your`.split(
    /\s+/,
  ),
);

/** The share of their words that two descriptions must have in common. */
const OVERLAP = 0.5;
const MIN_SHARED_WORDS = 3;
const MAX_SIMILAR_SKILLS = 3;

function wordsOf(text: string | null): Set<string> {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment((text ?? '').replaceAll('_', ' '));
  const words = [...segments].filter((each) => each.isWordLike).map((each) => each.segment.toLowerCase());
  return new Set(
    words.filter((word) => !COMMON.has(word)).map((word) => word.replace(/(?<=...)(?:['’]s|(?<!s)s)$/, '')),
  );
}

/** Jaccard's index, with the words that make it up. */
function overlapOf(a: Set<string>, b: Set<string>): { share: number; words: string[] } {
  const words = [...a].filter((word) => b.has(word));
  return { share: words.length / (a.size + b.size - words.length || 1), words };
}

const bareName = (name: string): string => name.slice(name.lastIndexOf(':') + 1).toLowerCase();

/** A description that sends some requests to the other skill already separates the two. */
const pointsTo = ({ description }: NearbySkill, other: NearbySkill): boolean =>
  /[-_]/.test(bareName(other.name)) && (description ?? '').toLowerCase().includes(bareName(other.name));

export function overlappingDescriptions({ run, skills }: Dossier): Inference[] {
  const own = skills.find(({ name }) => name === run.skill);
  const chosenByModel = run.activation.mode === 'tool' || run.activation.mode === 'instruction_read';
  if (!own || !run.loaded || !chosenByModel) return [];
  const words = wordsOf(own.description);
  const choice = run.timeline.find(({ stage }) => stage === 'activation')?.evidence[0]?.event_id;
  return skills
    .filter((other) => other.name !== own.name && !pointsTo(own, other) && !pointsTo(other, own))
    .map((other) => ({ other, ...overlapOf(words, wordsOf(other.description)) }))
    .filter((each) => each.share >= OVERLAP && each.words.length >= MIN_SHARED_WORDS)
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_SIMILAR_SKILLS)
    .map(({ other, share, words: shared }) => ({
      code: 'descriptions_overlap',
      message: `${own.name} and ${other.name} may take each other's requests: their descriptions share ${Math.round(share * 100)}% of their words (${shared.slice(0, 6).join(', ')}).`,
      next_step: 'Say in each description when to use the other skill instead, or merge the two.',
      evidence: [choice ?? run.id, own.version, other.version],
      missing: ["the request's words, which are never kept", 'which skill the user meant'],
    }));
}

export function misnamedSkill({ run, skills }: Dossier): Inference[] {
  if (run.loaded || !run.activation.failed_attempts.includes('unknown_skill')) return [];
  if (skills.some(({ name }) => name === run.skill)) return [];
  const asked = wordsOf(bareName(run.skill));
  const [nearest] = skills
    .map((skill) => ({ skill, ...overlapOf(asked, wordsOf(bareName(skill.name))) }))
    .filter(({ share }) => share >= OVERLAP)
    .sort((a, b) => b.share - a.share);
  if (!nearest) return [];
  return [
    {
      code: 'misnamed_skill',
      message: `The model may have meant ${nearest.skill.name} when it asked for ${run.skill}.`,
      next_step: `Search your instructions and other skills for "${run.skill}", and write ${nearest.skill.name} there.`,
      evidence: [run.id, nearest.skill.version],
      missing: ['where the model took the name from'],
    },
  ];
}
