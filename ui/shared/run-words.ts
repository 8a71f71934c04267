// Wording about runs that the terminal and the web app share. Must not import Node's modules.
import type { CheckRate } from '../../core/analysis/run-groups.js';
import { UNCHECKED_WORDS, isDeviation } from '../../core/model/adherence.js';
import { eitherName } from '../../core/model/expectation-names.js';
import type { Expectation } from '../../core/model/expectation.js';
import { plural } from '../../core/util/lists.js';
import { CHANNEL_LABELS } from '../../core/model/run-detail.js';
import type { Check, Friction, Run, UncheckedReason } from '../../core/model/run.js';
import type { Channel, Stage } from '../../core/model/vocabulary.js';

export const channelWords = (channels: readonly Channel[]): string =>
  channels.map((channel) => CHANNEL_LABELS[channel]).join(' + ');

export const VERSION_BASES = {
  recognised: 'recognised from the session',
  session: "from the session's own copy, whose lines may not count the frontmatter",
  time: 'on disk when it ran',
  assumed: 'assumed: the version that ran is not known',
};

export const FRICTION_TITLES: Record<keyof Friction, string> = {
  refusals: 'Refused calls',
  interrupts: 'Interruptions',
  skill_edits: 'Skill edits',
  failed_steps: 'Failed steps',
};

/** A stage that was not observed is in doubt only where the skill expects something of it. */
export const isInDoubt = ({ stages, findings }: Run, stage: Stage): boolean =>
  stages[stage] === 'not_observed' && findings.some((each) => each.stage === stage && each.verdict === 'needs_review');

const UNCHECKED_ADVICE: Partial<Record<UncheckedReason, string>> = {
  nothing_observable:
    'Name its commands, files and outputs in SKILL.md, or have a model draft its checks with `sri skills draft NAME`.',
  text_unknown: 'sri reads SKILL.md when the skill is installed on this machine.',
  channel_blind: '`sri agents` shows what each channel can see.',
};

/** How to make an unchecked run checkable. Empty if there is no way, or the run was checked. */
const uncheckedAdvice = ({ unchecked_reason: reason }: Pick<Run, 'unchecked_reason'>): string =>
  (reason && UNCHECKED_ADVICE[reason]) ?? '';

/** Why a run was not checked, and how to make it checkable. Empty for any other run. */
export const uncheckedWords = (run: Pick<Run, 'unchecked_reason'>): string =>
  run.unchecked_reason ? `Unchecked: ${UNCHECKED_WORDS[run.unchecked_reason]}. ${uncheckedAdvice(run)}`.trim() : '';

/** The part of uncheckedWords that the run's summary does not already say. May be empty. */
export function uncheckedNote(run: Pick<Run, 'unchecked_reason' | 'summary'>): string {
  if (!run.unchecked_reason || run.unchecked_reason === 'not_loaded') return '';
  return run.summary.includes(UNCHECKED_WORDS[run.unchecked_reason]) ? uncheckedAdvice(run) : uncheckedWords(run);
}

/** A conditional step that was not taken says nothing about the run, so views fold it away. */
export const isUnusedOptional = (check: Check): boolean =>
  check.strength === 'conditional' && check.evidence.length === 0 && !isDeviation(check);

/** A skill may name one action on many lines. An optional step adds nothing where another check shows the same events. */
export function withoutRepeats(checks: readonly Check[]): Check[] {
  const isOptional = ({ strength, status }: Check): boolean => strength === 'conditional' && status === 'satisfied';
  const keyOf = ({ target, evidence }: Check): string => [target, ...evidence].join();
  const shown = new Set(checks.filter((check) => !isOptional(check)).map(keyOf));
  return checks.filter((check) => !isOptional(check) || (!shown.has(keyOf(check)) && shown.add(keyOf(check))));
}

/** A step that the channels could show, and that the run has not reached. */
export const isNotDue = ({ status, evaluable, strength }: Check): boolean =>
  status === 'not_evaluable' && evaluable && strength !== 'conditional';

/** A conditional step that no run took or was required to take. */
export const wasNeverTaken = ({ strength, satisfied, violated, needs_review }: CheckRate): boolean =>
  strength === 'conditional' && (satisfied?.count ?? 0) + violated + needs_review === 0;

/** How a step that is not always required is described. Empty for any other. */
export function conditionWords({ strength, only_if }: Pick<Expectation, 'strength' | 'only_if'>): string {
  // A list that holds any write stands for "the agent did not stop early", and is too long to read.
  if (only_if && only_if.length > 2 && only_if.some(({ kind, category }) => kind === 'output' && category === 'any'))
    return 'once the work has begun';
  if (only_if) return `if you ${eitherName(only_if)}`;
  return strength === 'conditional' ? 'optional' : '';
}

type CheckSource = { file?: string; line: number; skill_line?: number | null; drafted?: boolean };

/** Where a check is stated, and the line of SKILL.md that it stands for if that is elsewhere. */
export const sourceWords = ({ file = 'SKILL.md', line, skill_line, drafted }: CheckSource): string =>
  drafted && skill_line
    ? `SKILL.md:${skill_line} (drafted by a model)`
    : `${file.split(/[\\/]/).at(-1)}:${line}${file !== 'SKILL.md' && skill_line ? ` (SKILL.md:${skill_line})` : ''}`;

/** A run's turns and time, as separate phrases. Waiting is left out unless it is long enough to matter. */
export function timeWords(run: Run, words: (ms: number) => string): string[] {
  const { turns, duration_ms, working_ms, waiting_ms } = run;
  const hasWaited = working_ms !== null && waiting_ms !== null && waiting_ms >= 1000;
  const whole = duration_ms === null ? [] : [words(duration_ms)];
  return [
    ...(turns > 1 ? [plural(turns, 'turn')] : []),
    ...(hasWaited ? [`${words(working_ms)} working, ${words(waiting_ms)} waiting`] : whole),
  ];
}
