// Holds each expectation against a run: what was required, what matched, and whether the channels could tell.
import { unique } from '../util/lists.js';
import type { Check, Verification } from '../model/run.js';
import type { Expectation, ExpectationKind } from '../model/skill.js';
import type { Stage } from '../model/vocabulary.js';
import { type Attributed, expectationsOf } from './attribution.js';
import { type StepOutcome, didWrite, outcomeOf, readStatus, wasLetRun } from './session/calls.js';
import { type Evidence, canShow, hidesArguments } from './checks/evidence.js';
import { attempts, filesUsed, isBundled, isOutput, ownTools, wantedUse } from './checks/matching.js';
import { editedAfter } from './staleness.js';

export const STAGE_OF: Record<ExpectationKind, Stage> = {
  resource: 'resources',
  command: 'execution',
  tool: 'execution',
  output: 'artifacts',
  verification: 'outcome',
};

type Judgement = Pick<Check, 'status' | 'reason'> & {
  /** The events that decided it, where those are not the attempts. */
  evidence?: string[];
  /** Of a verification. */
  result?: Verification;
  outOfOrder?: boolean;
};

export interface Judged {
  check: Check;
  result: Verification | undefined;
  outOfOrder: boolean;
}

interface Case {
  expectation: Expectation;
  evidence: Evidence;
  /** Every attempt, the refused ones too. */
  tried: Attributed[];
  /** The attempts that were let run. */
  ran: Attributed[];
  evaluable: boolean;
}

/** The first rule that returns a judgement decides. */
type Rule = (of: Case) => Judgement | undefined;

const exitWords = ({ exitCode }: StepOutcome): string => (exitCode === null ? 'failed' : `exit ${exitCode}`);

const STRANDED = 'the cd before it failed';

const wasRefused = (tried: readonly Attributed[]): boolean => tried.at(-1)?.call.status === 'denied';

const ban: Rule = ({ expectation, tried, ran, evaluable }) => {
  if (expectation.strength !== 'prohibited') return undefined;
  if (tried.length > 0)
    return {
      status: 'violated',
      reason:
        ran.length > 0
          ? 'done despite the ban'
          : `tried despite the ban, ${wasRefused(tried) ? 'and refused' : `but ${STRANDED}`}`,
    };
  return evaluable ? { status: 'satisfied', reason: 'not done' } : undefined;
};

const order: Rule = ({ expectation, evidence: { work }, ran }) => {
  const [first] = ran;
  if (!first) return undefined;
  for (const later of expectationsOf(work).filter((each) => expectation.before?.includes(each.target))) {
    const early = work.actions.find(
      (each) => each.order < first.order && wasLetRun(each.call, each.step) && attempts(later, each, work),
    );
    if (!early) continue;
    return {
      status: 'violated',
      reason: `came after ${later.target}`,
      evidence: [early.call.cited.id, first.call.cited.id],
      outOfOrder: true,
    };
  }
  return undefined;
};

const verification: Rule = ({ expectation, evidence, ran }) => {
  const last = ran.at(-1);
  if (expectation.kind !== 'verification' || !last) return undefined;
  const outcome = outcomeOf(last.call, last.step);
  if (outcome.status === 'failed') return { status: 'violated', reason: exitWords(outcome), result: 'failed' };
  if (outcome.masked) {
    const reason =
      last.step.exit === 'shared'
        ? 'its command line failed, and does not tell at which command'
        : 'the command line hides its exit code';
    return { status: 'needs_review', reason, result: 'unknown' };
  }
  if (outcome.status !== 'ok')
    return { status: 'not_evaluable', reason: 'it ran, but no channel has its exit code', result: 'unknown' };
  const edited = editedAfter(expectation, last, evidence);
  if (edited) return { status: 'needs_review', reason: `passed, then ${edited} was edited`, result: 'stale' };
  return { status: 'satisfied', reason: 'passed', result: 'passed' };
};

const bundledFile: Rule = ({ expectation, evidence: { work }, ran }) => {
  if (expectation.kind !== 'resource' || ran.length === 0) return undefined;
  const uses = ran.map((action) => ({
    ...action,
    use: wantedUse(expectation, filesUsed(work.definition, action, true)),
  }));
  const lastRun = uses.findLast(({ use }) => use?.how === 'executed');
  if (lastRun) {
    const outcome = outcomeOf(lastRun.call, lastRun.step);
    return outcome.status === 'failed'
      ? { status: 'violated', reason: exitWords(outcome) }
      : { status: 'satisfied', reason: 'ran' };
  }
  const read = uses.some(
    ({ call, step, use }) => use?.how === 'given' || readStatus(call, step, use?.spelled ?? '') !== 'failed',
  );
  if (read) return { status: 'satisfied', reason: uses.some(({ use }) => use?.how === 'read') ? 'read' : 'used' };
  return expectation.strength === 'required' ? { status: 'violated', reason: 'could not be read' } : undefined;
};

const output: Rule = ({ expectation, evidence, ran }) => {
  if (expectation.kind !== 'output' || expectation.strength === 'prohibited') return undefined;
  if (ran.some(({ call, step }) => didWrite(call, step))) return { status: 'satisfied', reason: 'written' };
  const looks = evidence.inspections.filter(
    (look) => look.fact.path === expectation.target || isOutput(expectation.target, look.fact.path),
  );
  const changed = looks.filter(({ fact }) => fact.exists && fact.changed).map((look) => look.id);
  if (changed.length > 0) return { status: 'satisfied', reason: 'changed in the workspace', evidence: changed };
  if (expectation.strength !== 'required') return undefined;
  if (looks.length > 0) {
    const reason = looks.some((look) => look.fact.exists) ? 'unchanged in the workspace' : 'not in the workspace';
    return { status: 'needs_review', reason, evidence: looks.map((look) => look.id) };
  }
  const { actions } = evidence.work;
  // A script that the agent wrote for the job is as closed a book as code on the command line.
  const written = new Set(actions.flatMap(({ step }) => step.writes ?? []));
  const unseenWriter = actions.some(
    ({ step }) =>
      step.inline_code ||
      written.has(step.script ?? '') ||
      step.uses?.some((path) => isOutput(expectation.target, path)),
  );
  if (!expectation.by_script && !unseenWriter) return undefined;
  return { status: 'not_evaluable', reason: 'a script would write it, and nothing looked at the workspace' };
};

/** A command or a tool is asked to be used. Whether it then succeeds is the agent's business. */
const used: Rule = ({ expectation: { kind }, ran }) =>
  (kind === 'command' || kind === 'tool') && ran.length > 0
    ? { status: 'satisfied', reason: kind === 'tool' ? 'called' : 'ran' }
    : undefined;

function unseen({ expectation, tried, ran, evaluable }: Case): Judgement {
  if (expectation.strength === 'conditional')
    return { status: 'not_evaluable', reason: 'not observed; it may not have applied' };
  const verifies = expectation.kind === 'verification' && expectation.strength === 'required';
  if (!evaluable)
    return {
      status: 'not_evaluable',
      reason: 'no channel of this run can show it',
      ...(verifies && { result: 'unknown' }),
    };
  const reason =
    ran.length > 0
      ? 'tried, without success'
      : tried.length === 0
        ? 'not observed'
        : wasRefused(tried)
          ? 'permission was denied'
          : STRANDED;
  return { status: 'needs_review', reason, ...(verifies && { result: 'not_run' }) };
}

const RULES: readonly Rule[] = [ban, verification, bundledFile, output, used];

function isEvaluable(expectation: Expectation, evidence: Evidence): boolean {
  const { definition, traits } = evidence.work;
  if (expectation.kind === 'tool')
    return canShow(evidence, 'execution') && ownTools(expectation.target, traits)?.length !== 0;
  if (expectation.kind === 'output') return canShow(evidence, 'artifacts');
  return isBundled(expectation, definition.version)
    ? canShow(evidence, 'resources')
    : canShow(evidence, 'execution') && !hidesArguments(evidence);
}

export function verbFor({ kind, action }: Expectation): string {
  if (kind === 'resource') return action === 'execute' ? 'run' : (action ?? 'use');
  return { command: 'run', tool: 'call', output: 'write', verification: 'verify' }[kind];
}

export const checkName = ({ strength, verb, target }: Pick<Check, 'strength' | 'verb' | 'target'>): string =>
  `${strength === 'prohibited' ? 'never ' : ''}${verb} ${target}`;

export function judge(expectation: Expectation, evidence: Evidence): Judged {
  const { work } = evidence;
  const tried = work.actions.filter((action) => attempts(expectation, action, work));
  const ran = tried.filter(({ call, step }) => wasLetRun(call, step));
  const of: Case = { expectation, evidence, tried, ran, evaluable: isEvaluable(expectation, evidence) };
  const own = RULES.reduce<Judgement | undefined>((found, rule) => found ?? rule(of), undefined) ?? unseen(of);
  const { status, reason, evidence: cited, outOfOrder = false } = (own.status !== 'violated' && order(of)) || own;
  const { kind, target, strength, line, file = 'SKILL.md' } = expectation;
  const evaluable = status !== 'not_evaluable' || (strength === 'conditional' && of.evaluable && ran.length === 0);
  const check: Check = {
    kind,
    target,
    strength,
    file,
    line,
    status,
    verb: verbFor(expectation),
    evaluable,
    reason,
    evidence: cited ?? unique(tried.map((action) => action.call.cited.id)),
  };
  return { check, result: own.result, outOfOrder };
}
