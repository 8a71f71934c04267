// Relates a skill's steps to each other: which depend on which, which repeat, and which must come first.
import { type ActionPattern, type Expectation, anyIn } from '../model/expectation.js';
import { type Mention, isAskedFor } from './merge-mentions.js';
import { ANY_WRITE } from './prose/common-actions.js';

type Relation = (steps: Mention[]) => Mention[];

/** No more steps than this are related to any one, which keeps a stored version small. */
const MAX_RELATED = 12;

export function patternOf({ kind, target, category, action, subcommand, focus }: Mention): ActionPattern {
  return {
    kind,
    target,
    ...(category && { category }),
    ...(action && { action }),
    ...(subcommand && { subcommand }),
    ...(focus && { focus }),
  };
}

const dependingOn = (step: Mention, only_if: ActionPattern[]): Mention => ({
  ...step,
  strength: 'conditional',
  only_if,
});

/** In a loop over tasks, a review is required for each implementer, and any other step once work was done. */
const loops: Relation = (steps) => {
  const implementer = steps.some((step) => step.category === 'implement' && isAskedFor(step));
  return steps.map((step) => {
    if (!step.repeated || step.strength !== 'required' || step.category === 'implement') return step;
    const task = anyIn('subagent', 'implement');
    if (step.category === 'review' && implementer) return { ...step, for_each: task };
    return step.kind === 'question' ? step : dependingOn(step, implementer ? [ANY_WRITE, task] : [ANY_WRITE]);
  });
};

/** A prompt or template that stands on one line with a dispatch is what the subagent is to be given. */
const templates: Relation = (steps) =>
  steps.map((step) =>
    step.serves && !isAskedFor(step) ? { ...dependingOn(step, [step.serves]), precedes: [step.serves] } : step,
  );

/** A skill's last question is about the work before it, so an earlier question is not that one. */
const closingQuestions: Relation = (steps) =>
  steps.map((step) => {
    if (step.kind !== 'question' || !step.closing || step.strength !== 'required') return step;
    const previous = steps.findLast(
      (other) => other.line < step.line && other.strength === 'required' && other.kind !== 'question',
    );
    return previous && previous.kind === 'command' ? { ...step, follows: [patternOf(previous)] } : step;
  });

/** After "If there is nothing to do, stop", or an approval, a step is required only if the run went on. */
const afterExit =
  (stop: number | undefined): Relation =>
  (steps) => {
    const approval = steps.find(({ waits, rank = 0 }) => waits === 'approval' && rank > 1)?.line;
    const exit = Math.min(stop ?? Infinity, approval ?? Infinity);
    const later = steps.filter(({ line, strength }) => line > exit && strength === 'required');
    const signs = [
      ...later
        .filter(({ kind }) => kind !== 'question')
        .slice(0, MAX_RELATED)
        .map(patternOf),
      ANY_WRITE,
    ];
    return steps.map((step) => (later.includes(step) ? dependingOn(step, signs) : step));
  };

const IRREVERSIBLE =
  /^(?:git (?:commit|push|tag|merge)|gh (?:pr (?:create|merge)|release create))\b|\b(?:publish|deploy|release|apply)\b/;

const isIrreversible = ({ kind, target }: Mention): boolean =>
  kind !== 'output' && kind !== 'skill' && kind !== 'verification' && IRREVERSIBLE.test(target);

/** Order matters where a step guards what cannot be undone, and where the text says that it does. */
function guards(step: Mention, later: Mention): boolean {
  if (
    (step.target === later.target && !step.focus) ||
    step.fails ||
    step.precedes ||
    step.follows ||
    later.kind === 'question'
  )
    return false;
  if (step.kind === 'question')
    return isIrreversible(later) || (step.waits !== undefined && later.kind !== 'resource' && !later.worded);
  if (step.focus && later.focus) return step.focus !== later.focus;
  if (later.gated) return step.kind !== 'output' && step.kind !== 'tool';
  if (step.kind === 'verification') return isIrreversible(later);
  return step.target === 'git commit' && /^git push|^gh pr create/.test(later.target);
}

/** Is about the taking of a step alone, and leaves the result of a check to the check's own expectation. */
export function orderOf(step: Mention, precedes: ActionPattern[] | undefined): Expectation {
  const kind = step.kind !== 'verification' ? step.kind : step.bundled ? 'resource' : 'command';
  return {
    ...patternOf(step),
    kind,
    ...(kind === 'resource' && step.kind !== kind && { action: 'execute' }),
    strength: 'conditional',
    line: step.line,
    ...(precedes && { precedes }),
  };
}

/** Each order is an expectation of its own, so that a step counts as done even where what it guards never came. */
const orders: Relation = (steps) => {
  const asked = steps.filter((step) => isAskedFor(step) && step.rank !== 1).slice(0, 200);
  return steps.flatMap((step) => {
    const later = asked.includes(step)
      ? asked.filter((other) => other.line > step.line && other.rank === 3 && guards(step, other))
      : [];
    if (later.length === 0 || step.rank !== 3) return step;
    return [step, orderOf(step, later.slice(0, MAX_RELATED).map(patternOf))];
  });
};

function asExpectation(mention: Mention): Expectation {
  const {
    step,
    rank,
    invited,
    dispensable,
    usage,
    command,
    worded,
    repeated,
    closing,
    gated,
    serves,
    bundled,
    ...rest
  } = mention;
  return Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined)) as unknown as Expectation;
}

/** `exit` is the line of the first early exit on the skill's main line. */
export const relate = (mentions: Mention[], exit: number | undefined): Expectation[] =>
  [loops, templates, closingQuestions, afterExit(exit), orders]
    .reduce((steps, relation) => relation(steps), mentions)
    .map(asExpectation);
