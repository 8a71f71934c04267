// Evaluates each expectation against a run: what was required, what matched, and whether the channels could show it.
import { actionKey } from '../../expectations/yaml/compare.js';
import { eitherName, expectationNames, verbFor } from '../../model/expectation-names.js';
import {
  type ActionPattern,
  type Expectation,
  type ExpectationKind,
  alternativesOf,
  skillLineOf,
} from '../../model/expectation.js';
import { firstOf, unique } from '../../util/lists.js';
import type { Check, Outcome } from '../../model/run.js';
import type { Stage } from '../../model/vocabulary.js';
import type { Evidence } from './evidence.js';
import { canObserve, unseenWork } from './observable.js';
import { type Occurrence, attemptsAt, happened, occurrencesOf } from './occurrences.js';
import { type Result, atLeast, follows, never, onceForEach, precedes } from './operators.js';
import { appliesTo, isRoutine, mayHaveTasksLeft, stoppedAtFailure, wasPassed } from './progress.js';
import { type Case, type CheckResult, CD_FAILED, resultOf, wasRefused } from './results.js';
import { type RunDraft, expectationsOf } from '../runs/run-draft.js';

export const STAGE_OF: Record<ExpectationKind, Stage> = {
  resource: 'resources',
  command: 'execution',
  tool: 'execution',
  output: 'artifacts',
  verification: 'outcome',
  subagent: 'execution',
  skill: 'execution',
  question: 'execution',
};

export interface EvaluatedCheck extends Pick<CheckResult, 'result' | 'cause'> {
  check: Check;
  expectation: Expectation;
}

const idsOf = ({ cited }: Result<Occurrence>): string[] => cited.map(({ event }) => event.id);

const UNREAD: CheckResult = { status: 'not_evaluable', reason: 'its line of SKILL.md was not read' };

const notDue = (reason: string): CheckResult => ({ status: 'not_evaluable', reason, observable: true });

/** The check's `reason` when a ban was broken. */
export const DID_IT = 'did it';

const NOT_OBSERVABLE: CheckResult = { status: 'not_evaluable', reason: 'no channel of this run can show it' };

/** The actions that must come after an expectation. `before` names them by the targets of other expectations. */
function successorsOf({ precedes: patterns = [], before = [] }: Expectation, run: RunDraft): ActionPattern[] {
  return [...patterns, ...expectationsOf(run).filter((each) => before.includes(each.target))];
}

function evaluateBan({ expectation, evidence, tried }: Case): CheckResult {
  const { run } = evidence;
  const { precedes: until, follows: once } = expectation;
  if (until?.some((pattern) => !canObserve(pattern, evidence))) return NOT_OBSERVABLE;
  // A ban does not apply to a step that another active skill asks for.
  const own = tried.filter(({ action }) => action?.foreign !== 'asked');
  const result = never(own, { until: until && occurrencesOf(until, run), once: once && occurrencesOf(once, run) });
  if (result.state === 'kept') {
    const reason = own.length > 0 ? 'done only where it is allowed' : 'not done';
    return canObserve(expectation, evidence) ? { status: 'satisfied', reason, evidence: [] } : NOT_OBSERVABLE;
  }
  const elsewhere = firstOf(until ?? [], (pattern) => unseenWork(pattern, evidence));
  if (elsewhere) return { status: 'not_evaluable', reason: `what must come first was not observed, but ${elsewhere}` };
  const stopped = wasRefused(result.cited) ? 'but was refused' : `but ${CD_FAILED}`;
  const reason = result.cited.some(happened) ? DID_IT : `tried to, ${stopped}`;
  return { status: 'violated', reason, evidence: idsOf(result) };
}

/** Returns a result only where the rule's operator is not satisfied. */
type OperatorRule = (of: Case) => CheckResult | undefined;

const order: OperatorRule = ({ expectation, evidence: { run }, ran }) => {
  const later = successorsOf(expectation, run);
  if (later.length === 0) return undefined;
  const result = precedes(ran, attemptsAt(later, run));
  if (result.state === 'undecided')
    return notDue(`done, but its order is not known: no step to ${eitherName(later)} followed`);
  const early = result.state === 'broken' && result.cited[0]?.pattern;
  return early
    ? { status: 'violated', reason: `came after ${early.target}`, evidence: idsOf(result), cause: 'order' }
    : undefined;
};

const after: OperatorRule = ({ expectation: { follows: earlier }, evidence: { run }, ran }) => {
  const result = earlier && follows(ran, occurrencesOf(earlier, run));
  if (result?.state === 'undecided') return notDue(`not due: it follows the step to ${eitherName(earlier ?? [])}`);
  if (result?.state !== 'missing') return undefined;
  const reason = `not observed after the last ${result.cited[0]?.pattern.target}`;
  return { status: 'needs_review', reason, evidence: idsOf(result), cause: 'missing' };
};

const count: OperatorRule = ({ expectation: { at_least }, ran }) =>
  at_least && ran.length > 0 && atLeast(ran, at_least).state === 'missing'
    ? { status: 'needs_review', reason: `only ${ran.length} of ${at_least} times`, cause: 'missing' }
    : undefined;

const each: OperatorRule = ({ expectation: { for_each }, evidence: { run }, ran }) => {
  if (!for_each) return undefined;
  // A subagent that fixes what a reviewer found begins no new task.
  const others = occurrencesOf([for_each], run).filter(({ action }) => !action?.call.subagent?.fixes);
  const result = onceForEach(ran, others);
  if (result.state === 'undecided')
    return ran.length > 0 ? undefined : notDue(`not due: there was no step to ${eitherName([for_each])}`);
  if (result.state === 'kept') return undefined;
  const returned = result.cited[0]?.action?.call.completed?.order ?? result.cited[0]?.order ?? Infinity;
  return {
    status: 'needs_review',
    reason: `missing for ${result.cited.length} of ${others.length}`,
    evidence: idsOf(result),
    cause: 'missing',
    // The agent began the next round when this one had ended.
    passed: others.some((other) => other.order > returned),
  };
};

const OPERATORS: readonly OperatorRule[] = [after, each, count, order];

function unseen({ tried, ran }: Case): CheckResult {
  if (tried.length === 0) return { status: 'needs_review', reason: 'not observed', cause: 'missing' };
  const stopped = wasRefused(tried) ? 'permission was denied' : CD_FAILED;
  return { status: 'needs_review', reason: ran.length > 0 ? 'tried, without success' : stopped };
}

/** Whether the step prepares one that is due in each round, and the run began another round without that one. */
function preparesMissedRound({ precedes: later = [] }: Expectation, evidence: Evidence): boolean {
  const isPrepared = (step: Expectation): boolean => later.some((pattern) => actionKey(pattern) === actionKey(step));
  return expectationsOf(evidence.run)
    .filter((step) => step.for_each && step.strength === 'required' && isPrepared(step))
    .some((expectation) => each({ expectation, evidence, required: true, tried: [], ran: [] })?.passed);
}

/** A missing step is flagged only if it is required, observable and due. Otherwise this returns why it is not. */
function reasonNotToFlag(
  missing: CheckResult,
  { expectation, evidence, required, tried }: Case,
  ended: boolean,
): CheckResult | undefined {
  const observable = alternativesOf(expectation).every((pattern) => canObserve(pattern, evidence));
  if (!required) return { status: 'not_evaluable', reason: 'not observed; it may not have applied', observable };
  if (!observable) return NOT_OBSERVABLE;
  if (tried.at(-1)?.action?.call.refused && isRoutine(expectation)) return notDue('the user refused it');
  if (missing.cause !== 'missing') return undefined;
  const elsewhere = unseenWork(expectation, evidence);
  if (elsewhere) return { status: 'not_evaluable', reason: elsewhere };
  const { run } = evidence;
  if (missing.passed || wasPassed(expectation, run) || attemptsAt(successorsOf(expectation, run), run).length > 0)
    return undefined;
  if (preparesMissedRound(expectation, evidence)) return undefined;
  if (!ended) return notDue('not due yet');
  if (mayHaveTasksLeft(expectation, run)) return notDue('not due yet: tasks may remain');
  return stoppedAtFailure(expectation, run)
    ? notDue('not due: an earlier step failed, and the run went no further')
    : undefined;
}

function evaluateStep(of: Case, ended: boolean): CheckResult {
  const own = resultOf(of);
  const broken =
    own?.status === 'violated' ? undefined : OPERATORS.map((rule) => rule(of)).filter((found) => found !== undefined);
  const alarm = broken?.find(({ status }) => status !== 'not_evaluable');
  const found = alarm ?? (own?.status === 'needs_review' ? own : undefined) ?? broken?.[0] ?? own ?? unseen(of);
  const isUnseen = found.status === 'needs_review' && (found.cause === 'missing' || !own);
  if (!isUnseen) return { result: own?.result, ...found };
  const excused = reasonNotToFlag(found, of, ended) ?? found;
  const verifies = of.expectation.kind === 'verification' && of.required && !of.expectation.fails;
  const isHidden = excused.status === 'not_evaluable' && !excused.observable;
  return { ...excused, ...(verifies && { result: isHidden ? 'unknown' : 'not_run' }) };
}

function evaluateCheck(expectation: Expectation, name: string, evidence: Evidence, ended: boolean): EvaluatedCheck {
  const { kind, target, line, file = 'SKILL.md', only_if } = expectation;
  const applies = appliesTo(expectation, evidence.run);
  const banned = expectation.strength === 'prohibited';
  const required = !banned && applies && (expectation.strength === 'required' || only_if !== undefined);
  const tried = attemptsAt(alternativesOf(expectation), evidence.run);
  const of: Case = { expectation, evidence, required, tried, ran: tried.filter(happened) };
  const evaluated = banned ? evaluateBan(of) : evaluateStep(of, ended);
  // If its line was not read or its condition did not hold, a step that was taken anyway is recorded, and is not flagged.
  const isUnread = evidence.run.definition.unreadLines.has(skillLineOf(expectation) ?? 0);
  const excuse = isUnread ? UNREAD : applies ? undefined : notDue('its condition did not hold');
  const found = !excuse || (!banned && evaluated.status === 'satisfied') ? evaluated : excuse;
  const check: Check = {
    kind,
    target,
    strength: banned ? 'prohibited' : required ? 'required' : 'conditional',
    name,
    file,
    line,
    skill_line: skillLineOf(expectation) ?? null,
    ...(expectation.drafted && { drafted: true }),
    status: found.status,
    verb: verbFor(expectation),
    evaluable: found.status !== 'not_evaluable' || found.observable === true,
    reason: found.reason,
    evidence: unique(found.evidence ?? tried.map(({ event }) => event.id)),
  };
  return { check, expectation, result: found.result, cause: found.cause };
}

export function evaluateChecks(evidence: Evidence, reported: Outcome['reported']): EvaluatedCheck[] {
  const expectations = expectationsOf(evidence.run);
  const names = expectationNames(expectations);
  const ended = reported === 'completed' || reported === 'unknown';
  return expectations.map((expectation, at) => evaluateCheck(expectation, names[at] as string, evidence, ended));
}
