// Finds the steps that a run may pass over, because another step says "skip to step 5" or "skip step 3".

export interface NumberedStep {
  number: number | undefined;
  text: string;
}

/** "Never skip step 2" and "only go to step 4 once" make a step firmer. */
const NOT_BANNED = String.raw`(?<!\b(?:never|not|\w{2,6}n.t|ever|circumstances?|only|tempt(?:ed|ing) to) (?:just |simply )?)`;
const STEP = '(?:step|phase|stage)';
const SKIP_TO = new RegExp(
  String.raw`\b${NOT_BANNED}(?:skip|go|jump|proceed|continue|move)(?: (?:directly|straight|ahead|on|right))? to ${STEP} (\d{1,2})\b`,
  'gi',
);
const SKIP = new RegExp(
  String.raw`\b${NOT_BANNED}skip (?:both )?${STEP}s? (\d{1,2})(?:( ?[-–] ?| through | and (?:${STEP} )?)(\d{1,2}))?\b`,
  'gi',
);

/** The numbers of the steps that can be passed over. */
export function skippableSteps(steps: readonly NumberedStep[]): Set<number | undefined> {
  const skippable = new Set<number | undefined>();
  const addRange = (first: number, last: number): void => {
    for (let number = first; number <= last; number++) skippable.add(number);
  };
  for (const { number, text } of steps) {
    for (const [, target] of number === undefined ? [] : text.matchAll(SKIP_TO))
      addRange((number as number) + 1, Number(target) - 1);
    for (const [, first, joint = '', last = first] of text.matchAll(SKIP)) {
      if (joint.includes('and')) skippable.add(Number(first)).add(Number(last));
      else addRange(Number(first), Number(last));
    }
  }
  return skippable;
}
