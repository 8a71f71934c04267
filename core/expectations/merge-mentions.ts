// Merges the mentions of each action into expectations: one that may be required, and one for each other step.
import { isGeneric } from '../model/expectation-names.js';
import { type ActionPattern, CATEGORIES, type Expectation, type Strength } from '../model/expectation.js';
import type { Step } from '../model/facts.js';
import { firstOf, groupBy } from '../util/lists.js';
import { baseName } from '../util/paths.js';
import { matchesCommand } from '../shell/shape.js';

/** One place where the text names an action. */
export interface Mention extends Expectation {
  /** Copied from the mention's `Instruction`. */
  step?: number;
  rank?: number;
  /** The text tells the agent to do it, in every run or in some. A ban on the same thing cannot be general. */
  invited?: boolean;
  /** The text says that the target may be absent. */
  dispensable?: boolean;
  /** Shown in a fence under a title such as "Usage". */
  usage?: boolean;
  /** For a command: how it would be seen in a run. */
  command?: Step;
  /** Asked for in words, without a path or a command. */
  worded?: boolean;
  /** The action is asked for once for each item, such as each task. */
  repeated?: boolean;
  /** The action must come after the work before it. */
  closing?: boolean;
  /** The text allows it only once the steps before it are done. */
  gated?: boolean;
  /** For a bundled file: the dispatch that it is the prompt of. */
  serves?: ActionPattern;
  bundled?: boolean;
}

export const isAskedFor = ({ strength, only_if }: Expectation): boolean =>
  strength === 'required' || only_if !== undefined;

const RANK: Record<Strength, number> = { conditional: 0, required: 2, prohibited: 3 };

const strengthRank = (mention: Mention): number => RANK[mention.strength] || Number(isAskedFor(mention));

/** A script or command is one action, whether it is met as a step or as a check. */
export function keyOf(mention: Mention): string {
  const { kind, target, category, subcommand, flags, focus, fails, strength } = mention;
  const family = kind === 'resource' || kind === 'command' || kind === 'verification' ? 'use' : kind;
  const name =
    kind === 'subagent' && category !== 'any' ? category : kind === 'skill' ? target.split(':').at(-1) : target;
  // A ban on some of the agent's own writing does not clash with an order to write.
  return [family, name, subcommand, flags, focus, fails, isGeneric(mention) && strength === 'prohibited'].join('\0');
}

function outranks(next: Mention, best: Mention): boolean {
  if (strengthRank(next) !== strengthRank(best)) return strengthRank(next) > strengthRank(best);
  if (
    next.strength === 'required' &&
    next.kind === 'verification' &&
    (best.kind !== 'verification' || next.line > best.line)
  )
    return (next.rank ?? 0) > 1 || (next.rank ?? 0) >= (best.rank ?? 0);
  // A step's text says more than its title.
  if (next.step === best.step && best.line === best.step && next.line > best.line && next.worded) return true;
  const cappedRank = ({ rank = 0 }: Mention): number => (next.worded || !isAskedFor(next) ? rank : Math.min(rank, 2));
  return cappedRank(next) > cappedRank(best) && (best.kind !== 'verification' || !isAskedFor(best));
}

/** Distinct bans beyond this number are ignored, which also keeps the time linear. */
const MAX_BANS = 50;
/** No more of the other steps that name an action are kept. */
const MAX_REPEATS = 5;

/** The bans that nothing in the skill goes against: "never run `pytest`" beside "run `uv run pytest`" is scoped. */
function generalBans(mentions: readonly Mention[]): Set<string> {
  const invited = mentions.filter(
    ({ invited, by_script, strength }) => (invited || by_script) && strength !== 'prohibited',
  );
  const bans = new Set(mentions.filter(({ strength }) => strength === 'prohibited').map(({ target }) => target));
  const isInvited = (ban: string): boolean =>
    invited.some(
      ({ kind, target, command }) =>
        target === ban ||
        (kind === 'subagent' && ban === CATEGORIES.subagent.any) ||
        (command && matchesCommand(ban, command)),
    );
  return new Set([...bans].slice(0, MAX_BANS).filter((ban) => !isInvited(ban)));
}

/** A skill that orders nothing, and shows how to use its one script, is that script. */
function withSoleScript(mentions: readonly Mention[]): readonly Mention[] {
  const scripts = mentions.filter(({ action }) => action === 'execute');
  const shown = scripts.find(({ usage }) => usage);
  const isSole = shown && scripts.every(({ target }) => target === shown.target);
  return isSole && mentions.every(({ strength }) => strength !== 'required')
    ? [...mentions, { ...shown, strength: 'required' }]
    : mentions;
}

/** "Commit the changes:" above a command of the project's own tool. */
const commitsOtherwise = (words: Mention, { kind, command, line }: Mention): boolean =>
  kind === 'command' && command !== undefined && command.program !== 'git' && line > words.line;

/** "Create a worktree" above `git worktree add`. */
const spellsOut = (words: Mention, other: Mention): boolean =>
  other.kind === 'command' && other.target === words.target && !isAskedFor(words);

/** "Run the tests:" above `npm test` is one order, and the command says more. */
function withoutParaphrases(mentions: readonly Mention[]): Mention[] {
  const exact = groupBy(
    mentions.filter(({ worded }) => !worded),
    ({ step }) => step,
  );
  const restates = (words: Mention, other: Mention): boolean =>
    words.kind === 'verification'
      ? !words.fails &&
        (other.kind === 'verification' || other.command?.purpose !== undefined) &&
        strengthRank(other) >= strengthRank(words)
      : words.kind === 'tool'
        ? other.kind === 'tool' && /todo|task/i.test(other.target)
        : words.target === 'git commit'
          ? commitsOtherwise(words, other)
          : words.category === 'inspect' && other.kind !== 'output';
  return mentions.filter(
    (mention) =>
      !mention.worded ||
      !exact.get(mention.step)?.some((other) => spellsOut(mention, other) || restates(mention, other)),
  );
}

/** Any test run stands for the one test command that a skill names, or for "the tests". Where it names two, both count. */
function withOneTestRun(mentions: readonly Mention[]): Mention[] {
  const named = mentions.filter((each) => each.category === 'test' && each.command && isAskedFor(each));
  const several = new Set(named.map(({ target }) => target)).size > 1;
  return mentions.map((mention) => {
    if (mention.category !== 'test' || mention.kind === 'output') return mention;
    if (mention.command) return several ? { ...mention, category: undefined } : mention;
    return named.some(({ fails }) => fails === mention.fails) ? asRepeat(mention) : mention;
  });
}

/** What tells apart the steps that use one command or script. It is kept only where there are such steps. */
function withDistinctions(mentions: readonly Mention[]): Mention[] {
  const asked = mentions.filter(({ strength }) => strength === 'required');
  const byTarget = groupBy(asked, ({ target }) => target);
  const reviews = new Set(mentions.filter(isAskedFor).flatMap(({ focus }) => focus ?? []));
  return mentions.map(({ subcommand, focus, ...mention }) => {
    const others = (byTarget.get(mention.target) ?? []).slice(0, 50).filter(({ step }) => step !== mention.step);
    const isOwn = (flag: string): boolean => !others.some(({ command }) => command?.flags?.includes(flag));
    const flags =
      mention.strength === 'required' && others.length > 0 && mention.kind === 'command'
        ? mention.command?.flags?.filter(isOwn)
        : [];
    const differs = mention.strength === 'required' && others.some((other) => other.subcommand !== subcommand);
    return {
      ...mention,
      ...(flags?.length && { flags }),
      ...(subcommand && differs && { subcommand }),
      ...(focus && reviews.size > 1 && { focus }),
    };
  });
}

/** Another step's mention of the same action. A run can confirm it, but is not flagged a second time for missing it. */
function asRepeat({ only_if, precedes, at_least, repeated, ...mention }: Mention): Mention {
  const kind =
    mention.kind !== 'verification' || mention.fails ? mention.kind : mention.action ? 'resource' : 'command';
  const any_of = mention.any_of?.map((other) => (other.kind === mention.kind ? { ...other, kind } : other));
  return { ...mention, kind, any_of, strength: 'conditional' };
}

function withRepeats(alike: readonly Mention[]): Mention[] {
  const best = alike.reduce((kept, next) => (outranks(next, kept) ? next : kept));
  if (best.strength === 'prohibited') return [best];
  const others = alike.filter(
    ({ step, invited, rank = 0 }) => step !== best.step && invited && (rank > 1 || best.worded || !isAskedFor(best)),
  );
  const steps = [...groupBy(others, ({ step }) => step).values()].map(([first]) => first as Mention);
  const repeats = steps.toSorted((a, b) => (b.rank ?? 0) - (a.rank ?? 0)).slice(0, MAX_REPEATS);
  const same = alike.filter(({ step }) => step === best.step);
  const merged = {
    ...best,
    waits: firstOf(same, ({ waits }) => waits),
    serves: firstOf(alike, ({ serves }) => serves),
    repeated: alike.some(({ repeated }) => repeated),
  };
  return [best.worded && !isAskedFor(best) ? asRepeat(best) : merged, ...repeats.map(asRepeat)];
}

/** In the order of their lines. The strongest mention of an action decides whether it is required. */
export function mergeMentions(all: readonly Mention[], replaced: ReadonlySet<string>): Mention[] {
  const bans = generalBans(all);
  const isReplaced = ({ target, command }: Mention): boolean =>
    replaced.has(target.toLowerCase()) || replaced.has(command?.program ?? '');
  const dispensable = new Set(
    all.filter((mention) => mention.dispensable || isReplaced(mention)).map(({ target }) => target),
  );
  const softened = withSoleScript(withOneTestRun(withoutParaphrases(all))).map((found): Mention => {
    const contradicted = found.strength === 'prohibited' ? !bans.has(found.target) : dispensable.has(found.target);
    return contradicted ? { ...found, strength: 'conditional', only_if: undefined } : found;
  });
  const distinct = withDistinctions(softened);
  const narrowed = new Set(distinct.filter(({ flags, subcommand }) => flags ?? subcommand).map(({ target }) => target));
  const kept = distinct.filter(
    (each) => !narrowed.has(each.target) || each.strength !== 'conditional' || (each.invited && each.rank),
  );
  const merged = [...groupBy(kept, keyOf).values()].flatMap(withRepeats);
  return withoutEarlyChecks(withoutShortNames(merged)).sort((a, b) => a.line - b.line);
}

/** "Create `plan.md`" and "write it to `docs/plan.md`" are one file. */
function withoutShortNames(mentions: Mention[]): Mention[] {
  const withFolder = mentions.filter(({ kind, target }) => kind === 'output' && target.includes('/'));
  const names = new Set(withFolder.map(({ target }) => baseName(target)));
  const required = new Set(
    withFolder.filter(({ strength }) => strength === 'required').map(({ target }) => baseName(target)),
  );
  return mentions.filter(
    ({ kind, target, strength }) => kind !== 'output' || !(strength === 'required' ? required : names).has(target),
  );
}

/** A check that comes before the agent writes its output checks something else, and would always look stale. */
function withoutEarlyChecks(mentions: Mention[]): Mention[] {
  const lastWrite = mentions
    .filter(({ kind, strength, by_script }) => kind === 'output' && strength === 'required' && !by_script)
    .reduce((last, { line }) => Math.max(last, line), 0);
  return mentions.map((mention) => {
    if (mention.kind !== 'verification') return mention;
    const { action, ...check } = mention;
    if (check.line >= lastWrite || check.fails) return check;
    return action ? { ...mention, kind: 'resource' } : { ...check, kind: 'command' };
  });
}
