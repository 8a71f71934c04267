// Derives the findings that say why a run is not ok. A new kind of finding is a new entry in RULES.
import { actionName, isGeneric, sourceOf, withoutRepeatNumber } from '../../model/expectation-names.js';
import type { FailureReason } from '../../model/facts.js';
import { baseName } from '../../util/paths.js';
import type { Check, Discovery, Finding, Outcome, ResourceUse } from '../../model/run.js';
import { DID_IT, type EvaluatedCheck, STAGE_OF } from './checks.js';
import type { Signal } from '../runs/load-signals.js';
import { LAST_CALL_FAILED } from './results.js';

export interface Facts {
  loaded: boolean;
  signals: readonly Signal[];
  discovery: Discovery | undefined;
  resources: readonly ResourceUse[];
  /** The files of the skill's version, where that is known. */
  bundled: readonly string[] | undefined;
  evaluated: readonly EvaluatedCheck[];
  outcome: Outcome;
  awaitsAnswer: boolean;
  endings: string[];
  /** The id of the event that holds an outside verifier's result. */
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

/** Only a script's last run counts, so a failure that was retried successfully is not reported. */
function failedScripts({ resources, bundled }: Facts): ResourceUse[] {
  const runs = resources.filter((use) => use.action === 'executed' && use.status !== 'denied');
  const ran = new Set(runs.map((use) => use.path));
  // A wrong guess at a script's folder or extension is ignored once the real script has run.
  const nameOf = ({ path }: ResourceUse): string =>
    bundled?.includes(path) ? path : (bundled?.find((file) => stemOf(file) === stemOf(path) && ran.has(file)) ?? path);
  return [...new Map(runs.map((use) => [nameOf(use), use])).values()].filter((use) => use.status === 'failed');
}

/** A shell exits 127 for a file that is not there. */
const isMissingScript = (path: string, code: number | null, { bundled }: Facts): boolean =>
  code === 127 && bundled?.includes(path) === false;

const scriptFailed: Rule = (facts) =>
  failedScripts(facts).map(({ path, exit_code, event_id }) =>
    finding({
      code: 'script_failed',
      verdict: 'failed',
      stage: 'resources',
      target: path,
      grade: 'observed',
      message: `${path} ${exit_code === null ? 'failed' : `exited ${exit_code}`}${isMissingScript(path, exit_code, facts) ? ': the skill has no such file' : ''}.`,
      evidence: [event_id],
    }),
  );

const ofCheck = (check: Check, code: string, verdict: Finding['verdict'], message: string): Finding =>
  finding({ code, verdict, stage: STAGE_OF[check.kind], target: check.target, message, evidence: check.evidence });

const subjectOf = ({ expectation }: EvaluatedCheck): string =>
  isGeneric(expectation) ? `The step to ${actionName(expectation)}` : expectation.target;

const DID: Record<string, string> = { read: 'Read', run: 'Ran', use: 'Used', call: 'Called', write: 'Wrote' };

function banWords({ check, expectation }: EvaluatedCheck): string {
  const { target, reason, name, verb } = check;
  if (isGeneric(expectation) || expectation.precedes || expectation.follows || !DID[verb])
    return `${sourceOf(check)} says to ${withoutRepeatNumber(name)}, and the agent ${reason}.`;
  if (reason === DID_IT) return `${DID[verb]} ${target}, which ${sourceOf(check)} forbids.`;
  return `${sourceOf(check)} forbids ${verb === 'write' ? 'writing ' : ''}${target}, and the agent ${reason}.`;
}

const checkViolated: Rule = (facts) =>
  facts.evaluated.flatMap((evaluated) => {
    const { check, cause, expectation } = evaluated;
    const { target, reason } = check;
    if (check.status !== 'violated') return [];
    if (check.strength === 'prohibited') return [ofCheck(check, 'ban_broken', 'failed', banWords(evaluated))];
    if (cause === 'order')
      return [
        ofCheck(check, 'out_of_order', 'failed', `${subjectOf(evaluated)} ${reason}, against ${sourceOf(check)}.`),
      ];
    if (evaluated.result === 'failed') {
      const subject = isGeneric(expectation) ? `The last run of ${target}` : `The verification ${target}`;
      return [ofCheck(check, 'verification_failed', 'failed', `${subject} did not pass (${reason}).`)];
    }
    if (failedScripts(facts).some((script) => check.evidence.includes(script.event_id))) return [];
    if (expectation.subcommand)
      return [
        ofCheck(check, 'script_failed', 'failed', `${target} ${expectation.subcommand} did not pass (${reason}).`),
      ];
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

const AWAITING = ['awaiting_answer', "The agent is waiting for the user's answer, and steps remain."];

const unfinished: Rule = ({ loaded, outcome, endings, awaitsAnswer }) => {
  const [code, message] = awaitsAnswer ? AWAITING : (UNFINISHED[outcome.reported] ?? []);
  return loaded && code && message
    ? [finding({ code, verdict: 'incomplete', stage: 'outcome', message, evidence: endings })]
    : [];
};

const PAST: Record<string, string> = { read: 'read', run: 'run', use: 'used', call: 'called', write: 'written' };

function reviewOf({ check, expectation, result, cause }: EvaluatedCheck): [code: string, message: string] {
  const { target, reason, name, verb } = check;
  const verification = isGeneric(expectation) ? `last run of ${target}` : `verification ${target}`;
  if (cause === 'edited') return ['verification_edited', `The ${verification} ${reason}.`];
  if (result === 'stale') return ['verification_stale', `The ${verification} ${reason}.`];
  if (result === 'unknown')
    return ['verification_masked', `The result of the ${verification} is not known: ${reason}.`];
  const code = result === 'not_run' ? 'verification_not_run' : 'step_not_observed';
  const why = reason === 'not observed' ? '' : ` (${reason})`;
  const isPlain = name === `${verb} ${target}` && !isGeneric(expectation) && reason !== LAST_CALL_FAILED;
  if (isPlain && result === 'not_run') return [code, `The ${verification} was not run${why}.`];
  return [
    code,
    isPlain && PAST[verb]
      ? `${target} was not ${PAST[verb]}${why}.`
      : `${sourceOf(check)} says to ${withoutRepeatNumber(name)}: ${reason}.`,
  ];
}

const needsReview: Rule = ({ evaluated }) =>
  evaluated
    .filter(({ check }) => check.status === 'needs_review')
    .map((each) => {
      const [code, message] = reviewOf(each);
      return ofCheck(each.check, code, 'needs_review', message);
    });

const RULES: readonly Rule[] = [notLoaded, scriptFailed, checkViolated, rejectedByVerifier, unfinished, needsReview];

/** The most severe finding comes first. */
export const findingsOf = (facts: Facts): Finding[] => RULES.flatMap((rule) => rule(facts));
