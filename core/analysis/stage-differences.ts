// Finds how two runs differ within one stage, leaving out all that only one of their adapters could have shown.
import { STAGE_OF } from '../lifecycle/checks/checks.js';
import { unique } from '../util/lists.js';
import type { Check, ResourceUse, Run } from '../model/run.js';
import { type Stage, stageTitle } from '../model/vocabulary.js';

export type Pair<Item> = readonly [Item, Item];

export interface Contrast {
  kind: 'stage' | 'check' | 'resource' | 'artifact';
  /** What differs, in a few words, such as "run scripts/check.sh". */
  subject: string;
  a: string;
  b: string;
}

interface Item extends Contrast {
  /** Why the two values cannot be compared. */
  blind?: string;
}

export const both = <From, To>([a, b]: Pair<From>, map: (each: From) => To): Pair<To> => [map(a), map(b)];

const NO_RESULT = 'One run has no channel that shows how a script ended.';

const lastUse = (run: Run, action: string, path: string): ResourceUse | undefined =>
  run.resources.findLast((use) => use.action === action && use.path === path);

/** A channel without exit codes shows a failed script as one that merely ran. */
function hidesFailure(uses: Pair<ResourceUse | undefined>): boolean {
  const statuses = both(uses, (use) => use?.status);
  return statuses.includes('unknown') && statuses.includes('failed');
}

/** Not every channel that shows a failure has its exit code. */
const withoutLoneExitCode = (words: Pair<string>): Pair<string> =>
  words.includes('failed') ? both(words, (each) => (each.startsWith('exit ') ? 'failed' : each)) : words;

function checkWords(check: Check | undefined): string {
  if (!check) return 'not asked for';
  if (check.status === 'satisfied') return 'satisfied';
  if (check.status !== 'not_evaluable') return check.reason;
  return check.strength === 'required' && check.evaluable ? 'not due' : 'not observed';
}

function checkItems(runs: Pair<Run>, stage: Stage): Item[] {
  const here = runs.flatMap((run) => run.checks).filter((check) => STAGE_OF[check.kind] === stage);
  return [...new Map(here.map((check) => [check.name, check]))].map(([subject, { target }]) => {
    const checks = both(runs, (run) => run.checks.find((check) => check.name === subject));
    const [a, b] = withoutLoneExitCode(both(checks, checkWords));
    const item = { kind: 'check', subject, a, b } as const;
    if (checks.includes(undefined)) return { ...item, blind: `Only one run's version asks to ${subject}.` };
    if (checks.some((check) => !check?.evaluable)) return { ...item, blind: `One run cannot show "${subject}".` };
    const hidden = ['executed', 'read'].some((action) =>
      hidesFailure(both(runs, (run) => lastUse(run, action, target))),
    );
    return hidden ? { ...item, blind: NO_RESULT } : item;
  });
}

function useWords(use: ResourceUse | undefined): string {
  if (!use) return 'not observed';
  if (use.status === 'failed') return use.exit_code === null ? 'failed' : `exit ${use.exit_code}`;
  return use.status === 'denied' ? 'denied' : 'done';
}

/** The bundled files that no check of this stage covers. A verification is compared at Outcome. */
function resourceItems(runs: Pair<Run>): Item[] {
  const checks = runs.flatMap((run) => run.checks);
  const isChecked = ({ action, path }: ResourceUse): boolean =>
    checks.some((check) => check.target === path && (action === 'executed' || !['run', 'verify'].includes(check.verb)));
  const free = runs.flatMap((run) => run.resources).filter((use) => !isChecked(use));
  const named = new Map(free.map((use) => [`${use.action === 'read' ? 'read' : 'run'} ${use.path}`, use]));
  return [...named].map(([subject, { action, path }]) => {
    const uses = both(runs, (run) => lastUse(run, action, path));
    const [a, b] = withoutLoneExitCode(both(uses, useWords));
    const blind = hidesFailure(uses) ? NO_RESULT : undefined;
    return { kind: 'resource', subject, a, b, blind };
  });
}

/** The written files that no check covers. */
function artifactItems(runs: Pair<Run>): Item[] {
  const cited = new Set(
    runs.flatMap((run) => run.checks).flatMap((check) => (check.kind === 'output' ? check.evidence : [])),
  );
  const free = runs.flatMap((run) => run.artifacts).filter((artifact) => !cited.has(artifact.event_id));
  return unique(free.map((artifact) => artifact.path)).map((path) => {
    const [a, b] = both(runs, (run) => (run.artifacts.some((each) => each.path === path) ? 'written' : 'not observed'));
    return { kind: 'artifact', subject: `write ${path}`, a, b };
  });
}

/** Agents differ in whether they record these at all, whatever their channels can carry. */
const CONTEXT: readonly Stage[] = ['request', 'discovery', 'instructions'];

function maskOf(runs: Pair<Run>, stage: Stage): string | undefined {
  const blind = runs.filter((run) => run.stages[stage] === 'unsupported');
  if (blind.length === 2) return 'No channel of either run can show it.';
  if (blind[0]) return `No channel of run ${blind[0] === runs[0] ? 'A' : 'B'} can show it.`;
  const [first, second] = both(runs, (run) => `${run.agent} ${run.channels.join()}`);
  if (CONTEXT.includes(stage) && first !== second && runs[0].stages[stage] !== runs[1].stages[stage])
    return 'The two adapters do not record it alike.';
  return undefined;
}

/** `masked` gives the reason why the stage cannot be compared. */
export function compareStage(runs: Pair<Run>, stage: Stage): { masked?: string; contrasts: Contrast[] } {
  const masked = maskOf(runs, stage);
  if (masked) return { masked, contrasts: [] };
  const items = runs.every((run) => run.loaded)
    ? [
        ...checkItems(runs, stage),
        ...(stage === 'resources' ? resourceItems(runs) : []),
        ...(stage === 'artifacts' ? artifactItems(runs) : []),
      ]
    : [];
  const contrasts = items.filter((item) => !item.blind && item.a !== item.b).map(({ blind: _, ...item }) => item);
  const [a, b] = both(runs, (run) => run.stages[stage].replace('_', ' '));
  if (contrasts.length > 0 || a === b) return { contrasts };
  const blind = items.find((item) => item.blind)?.blind ?? (stage === 'resources' ? hiddenScript(runs) : undefined);
  if (blind) return { masked: blind, contrasts };
  return { contrasts: [{ kind: 'stage', subject: stageTitle(stage), a, b }] };
}

/** A verification's script fails Resources too, though its check belongs to Outcome. */
function hiddenScript(runs: Pair<Run>): string | undefined {
  const hidden = runs[0].resources.some(({ action, path }) =>
    hidesFailure(both(runs, (run) => lastUse(run, action, path))),
  );
  return hidden ? NO_RESULT : undefined;
}
