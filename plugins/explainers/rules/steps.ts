// The rule that explains a required step that an agent always skips.
import { unique } from '../../../core/util/lists.js';
import type { Check, Run } from '../../../core/model/run.js';
import type { Dossier, Inference } from '../../../core/plugin/explainer.js';

const MIN_RUNS = 3;
const CITED_RUNS = 5;

const wasSkipped = (check: Check | undefined): boolean =>
  check?.status === 'needs_review' && check.evidence.length === 0;

const checkIn = (run: Run, { name }: Check): Check | undefined =>
  run.checks.find((each) => each.name === name && each.strength === 'required' && each.status !== 'not_evaluable');

export function habituallySkipped({ run, history }: Dossier): Inference[] {
  // Another version words the step otherwise, and an unfinished run may not have reached it.
  const alike = history.filter(
    (each) => each.loaded && each.outcome.reported === 'completed' && each.version?.digest === run.version?.digest,
  );
  if (!alike.some(({ id }) => id === run.id)) return [];
  return run.checks.filter(wasSkipped).flatMap((check) => {
    const evaluated = alike.filter((each) => checkIn(each, check));
    const own = evaluated.filter(({ agent }) => agent === run.agent);
    if (own.length < MIN_RUNS || !own.every((each) => wasSkipped(checkIn(each, check)))) return [];
    const satisfying = evaluated.filter((each) => checkIn(each, check)?.status === 'satisfied');
    const others = satisfying.length > 0 ? ` ${unique(satisfying.map(({ agent }) => agent)).join(' and ')} did.` : '';
    const { name, verb, file, line } = check;
    const isFile = verb === 'read';
    const step = name.replace(/^verify /, 'run ');
    return {
      code: isFile ? 'file_never_read' : 'step_never_taken',
      message: `${run.agent} did not ${step} in any of ${own.length} finished runs of this version, so ${file}:${line} may not come across as required.${others}`,
      next_step: isFile
        ? `Say at ${file}:${line} what the file holds and why it must be read first, or move what matters into SKILL.md.`
        : `Make it a numbered step at ${file}:${line} with the reason for it, or say that it is optional.`,
      evidence: [run, ...own.slice(-CITED_RUNS), ...satisfying.slice(-1)].map(({ id }) => id),
      missing: [
        "the model's reason for passing it over",
        isFile
          ? 'whether its content reached the model in another way'
          : 'whether it was done in a way that sri cannot match',
      ],
    };
  });
}
