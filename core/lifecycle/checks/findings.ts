// Why a run is not ok. A new kind of finding is a new entry in RULES.
import type { FailureReason } from '../../model/facts.js';
import { baseName } from '../../util/paths.js';
import type { Check, Discovery, Finding, Outcome, ResourceUse } from '../../model/run.js';
import { type Judged, STAGE_OF } from '../checks.js';
import type { Signal } from '../runs/load-signals.js';

export interface Facts {
  loaded: boolean;
  signals: readonly Signal[];
  discovery: Discovery | undefined;
  resources: readonly ResourceUse[];
  /** The files of the skill's version, where that is known. */
  bundled: readonly string[] | undefined;
  judged: readonly Judged[];
  outcome: Outcome;
  /** The events that ended the turn. */
  endings: string[];
  /** The event that holds an outside verifier's word. */
  attestation: string | undefined;
}

type Rule = (facts: Facts) => Finding[];

const finding = (fields: Omit<Finding, 'target' | 'grade'> & Partial<Finding>): Finding => ({
  target: null,
  grade: 'derived',
  ...fields,
});

const WHY_NOT_LOADED: Record<FailureReason, string> = {
  unknown_skill: 'the agent has no skill of that name',
  barred: 'it is barred from use by the model',
  not_active: 'it was not active or not found, and its state at the time is not known',
  denied: 'permission was denied',
  malformed: 'the call was malformed',
  unreadable: 'its SKILL.md could not be read',
  error: 'the agent reported an error',
};

const notLoaded: Rule = ({ loaded, signals, discovery }) => {
  if (loaded) return [];
  const evidence = signals.flatMap((signal) => signal.events.map((event) => event.id));
  const last = signals.at(-1)?.result;
  if (last === undefined || last === 'unanswered' || last === 'loaded') {
    const message = 'The skill was asked for, and no answer is on record.';
    return [finding({ code: 'load_unanswered', verdict: 'incomplete', stage: 'activation', message, evidence })];
  }
  if (last === 'not_active' && discovery?.explanation) {
    const message = `The skill did not load: ${discovery.explanation}`;
    return [finding({ code: 'not_loaded', verdict: 'failed', stage: 'activation', message, evidence })];
  }
  const message = `The skill did not load: ${WHY_NOT_LOADED[last]}.`;
  return [
    finding({ code: 'not_loaded', verdict: 'failed', stage: 'activation', grade: 'observed', message, evidence }),
  ];
};

const stemOf = (path: string): string => baseName(path).replace(/\.\w+$/, '');

/** Only a script's last run counts: a failure that a retry cured raises no alarm. */
function failedScripts({ resources, bundled }: Facts): ResourceUse[] {
  const runs = resources.filter((use) => use.action === 'executed' && use.status !== 'denied');
  const ran = new Set(runs.map((use) => use.path));
  // A wrong guess at a script's folder or extension is cured by running the real one.
  const nameOf = ({ path }: ResourceUse): string =>
    bundled?.includes(path) ? path : (bundled?.find((file) => stemOf(file) === stemOf(path) && ran.has(file)) ?? path);
  return [...new Map(runs.map((use) => [nameOf(use), use])).values()].filter((use) => use.status === 'failed');
}

/** A shell exits 127 for a file that is not there. */
const isMissing = (path: string, code: number | null, { bundled }: Facts): boolean =>
  code === 127 && bundled?.includes(path) === false;

const scriptFailed: Rule = (facts) =>
  failedScripts(facts).map(({ path, exit_code, event_id }) =>
    finding({
      code: 'script_failed',
      verdict: 'failed',
      stage: 'resources',
      target: path,
      grade: 'observed',
      message: `${path} ${exit_code === null ? 'failed' : `exited ${exit_code}`}${isMissing(path, exit_code, facts) ? ': the skill has no such file' : ''}.`,
      evidence: [event_id],
    }),
  );

const ofCheck = (check: Check, code: string, verdict: Finding['verdict'], message: string): Finding =>
  finding({ code, verdict, stage: STAGE_OF[check.kind], target: check.target, message, evidence: check.evidence });

const where = (check: Check): string => `${check.file}:${check.line}`;

const checkViolated: Rule = (facts) =>
  facts.judged.flatMap(({ check, outOfOrder }) => {
    const { target, reason } = check;
    if (check.status !== 'violated') return [];
    if (check.strength === 'prohibited')
      return [
        ofCheck(
          check,
          'ban_broken',
          'failed',
          `${where(check)} forbids ${check.kind === 'output' ? 'writing ' : ''}${target}: ${reason}.`,
        ),
      ];
    if (outOfOrder) return [ofCheck(check, 'out_of_order', 'failed', `${target} ${reason}, against ${where(check)}.`)];
    if (check.kind === 'verification')
      return [ofCheck(check, 'verification_failed', 'failed', `The verification ${target} did not pass (${reason}).`)];
    if (failedScripts(facts).some((script) => check.evidence.includes(script.event_id))) return [];
    return [ofCheck(check, 'resource_unreadable', 'failed', `${target} ${reason}.`)];
  });

const rejectedByVerifier: Rule = ({ outcome, attestation }) => {
  if (attestation === undefined || outcome.verification !== 'failed') return [];
  const message = `${outcome.verified_by} found the outcome wrong.`;
  return [
    finding({
      code: 'verifier_failed',
      verdict: 'failed',
      stage: 'outcome',
      grade: 'observed',
      message,
      evidence: [attestation],
    }),
  ];
};

const UNFINISHED: Partial<Record<Outcome['reported'], [code: string, message: string]>> = {
  open: ['turn_open', 'The turn has not ended.'],
  interrupted: ['turn_cut_off', 'The turn was cut off.'],
  failed: ['turn_failed', 'The turn ended in an error.'],
};

const unfinished: Rule = ({ loaded, outcome, endings }) => {
  const [code, message] = UNFINISHED[outcome.reported] ?? [];
  return loaded && code && message
    ? [finding({ code, verdict: 'incomplete', stage: 'outcome', message, evidence: endings })]
    : [];
};

const PAST: Record<string, string> = { read: 'read', run: 'run', use: 'used', call: 'called', write: 'written' };

function reviewOf({ check, result }: Judged): [code: string, message: string] {
  const { target, reason } = check;
  if (result === 'stale') return ['verification_stale', `The verification ${target} ${reason}.`];
  if (result === 'unknown')
    return ['verification_masked', `The result of the verification ${target} is not known: ${reason}.`];
  const why = reason === 'not observed' ? '' : ` (${reason})`;
  if (result === 'not_run') return ['verification_not_run', `The verification ${target} was not run${why}.`];
  return ['step_not_observed', `${target} was not ${PAST[check.verb]}${why}.`];
}

/** In an unfinished turn a step is missing only if a later one was taken: the rest were simply not reached. */
const needsReview: Rule = ({ judged, outcome }) => {
  const wasPassedOver = ({ check }: Judged): boolean =>
    check.evidence.length > 0 ||
    !UNFINISHED[outcome.reported] ||
    judged.some(
      ({ check: later }) => later.line > check.line && later.strength === 'required' && later.evidence.length > 0,
    );
  return judged
    .filter((each) => each.check.status === 'needs_review' && wasPassedOver(each))
    .map((each) => {
      const [code, message] = reviewOf(each);
      return ofCheck(each.check, code, 'needs_review', message);
    });
};

const RULES: readonly Rule[] = [notLoaded, scriptFailed, checkViolated, rejectedByVerifier, unfinished, needsReview];

/** The gravest first. */
export const findingsOf = (facts: Facts): Finding[] => RULES.flatMap((rule) => rule(facts));
