// Why a required step was not taken.
import { unique } from '../../../core/util/lists.js';
import type { Check, Run } from '../../../core/model/run.js';
import type { Dossier, Inference } from '../../../core/plugin/explainer.js';

/** Fewer runs make no habit. */
const FEWEST_RUNS = 3;
const CITED_RUNS = 5;

const wasSkipped = (check: Check | undefined): boolean =>
  check?.status === 'needs_review' && check.evidence.length === 0;

const checkIn = (run: Run, { kind, target }: Check): Check | undefined =>
  run.checks.find(
    (each) => each.kind === kind && each.target === target && each.strength === 'required' && each.evaluable,
  );

export function habituallySkipped({ run, history }: Dossier): Inference[] {
  // Another version words the step otherwise, and an unfinished run may not have reached it.
  const alike = history.filter(
    (each) => each.loaded && each.outcome.reported === 'completed' && each.version?.digest === run.version?.digest,
  );
  if (!alike.some(({ id }) => id === run.id)) return [];
  return run.checks.filter(wasSkipped).flatMap((check) => {
    const judged = alike.filter((each) => checkIn(each, check));
    const own = judged.filter(({ agent }) => agent === run.agent);
    if (own.length < FEWEST_RUNS || !own.every((each) => wasSkipped(checkIn(each, check)))) return [];
    const takers = judged.filter((each) => checkIn(each, check)?.status === 'satisfied');
    const others = takers.length > 0 ? ` ${unique(takers.map(({ agent }) => agent)).join(' and ')} did.` : '';
    const { verb, target, file, line } = check;
    const isFile = verb === 'read';
    const step = check.kind === 'verification' ? `run ${target}` : `${verb} ${target}`;
    return {
      code: isFile ? 'file_never_read' : 'step_never_taken',
      message: `${run.agent} did not ${step} in any of ${own.length} finished runs of this version, so ${file}:${line} may not come across as required.${others}`,
      next_step: isFile
        ? `Say at ${file}:${line} what the file holds and why it must be read first, or move what matters into SKILL.md.`
        : `Make it a numbered step at ${file}:${line} with the reason for it, or say that it is optional.`,
      evidence: [run, ...own.slice(-CITED_RUNS), ...takers.slice(-1)].map(({ id }) => id),
      missing: [
        "the model's reason for passing it over",
        isFile
          ? 'whether its content reached the model in another way'
          : 'whether it was done in a way that sri cannot match',
      ],
    };
  });
}
