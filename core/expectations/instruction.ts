// Classifies a passage as a step: whom it addresses, and on what condition. The modules in prose/ find its actions.
import type { Passage, Scope } from './markdown/blocks.js';
import { isGuarded, withoutLoop } from './prose/clause-mood.js';

export interface Instruction {
  /** Passages with the same number are one step, or one section where the skill has no steps. */
  step: number;
  /** `other`: the user, a subagent, or whoever reads what the agent writes. */
  actor: 'agent' | 'other';
  /** `each`: for every item of a list, which may be empty. `sometimes`: on a condition that no event shows. */
  condition: 'always' | 'each' | 'sometimes';
  /** The steps come first, then the text around them, then the opening summary, then the rest. */
  rank: number;
}

const OTHER_ACTOR =
  /\b(?:sub-?agents?|the user|users|they|reviewers?|implementers?) (?:should|must|will|needs? to|can)\b(?! (?:all |still )?(?:fail|pass)\b)|\b(?:tell|instruct|remind|advise|guide|have) (?:the |each )?(?:user|them|it|(?:sub-?)?agents?)\b|\bfollow that skill\b/i;

export const isMainLine = ({ place }: Scope): boolean => place === 'step' || place === 'procedure';

function conditionOf(scope: Scope, text: string): Instruction['condition'] {
  if (!(isMainLine(scope) || scope.loop) || isGuarded(withoutLoop(text))) return 'sometimes';
  return scope.loop || withoutLoop(text) !== text ? 'each' : 'always';
}

/** `text` is the passage's own wording, as far as it may set a condition. */
export function instructionOf({ scope }: Passage, text = ''): Instruction {
  const rank = scope.place === 'step' ? 3 : scope.summary ? 1 : isMainLine(scope) || scope.loop ? 2 : 0;
  return {
    step: scope.step,
    actor: OTHER_ACTOR.test(scope.lead) || OTHER_ACTOR.test(text) ? 'other' : 'agent',
    condition: conditionOf(scope, text),
    rank,
  };
}
