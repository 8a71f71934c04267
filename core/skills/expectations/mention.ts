import type { Step } from '../../model/facts.js';
import { baseName } from '../../util/paths.js';
import type { Expectation, Strength } from '../../model/skill.js';
import { matchesCommand } from '../../shell/shape.js';

/** One place where the text names a target. */
export interface Mention extends Expectation {
  /** The text tells the agent to do it, in every run or in some. A ban on the same thing cannot be general. */
  invited?: boolean;
  /** The text says that the target may be absent. */
  dispensable?: boolean;
  /** Shown in a fence under a title such as "Usage". */
  usage?: boolean;
  /** For a command: how it would be seen in a run. */
  step?: Step;
}

const RANK: Record<Strength, number> = { conditional: 0, required: 1, prohibited: 2 };

/** A script or command is one target, whether it is met as a step or as a check. */
const keyOf = ({ kind, target }: Expectation): string =>
  `${kind === 'output' || kind === 'tool' ? kind : 'use'} ${target}`;

function outranks(next: Mention, best: Mention): boolean {
  if (next.strength !== best.strength) return RANK[next.strength] > RANK[best.strength];
  return (
    next.strength === 'required' &&
    next.kind === 'verification' &&
    (best.kind !== 'verification' || next.line > best.line)
  );
}

/** More distinct bans than this are not believed, which also keeps the time linear. */
const MAX_BANS = 50;

/** The bans that nothing in the skill goes against: "never run `pytest`" beside "run `uv run pytest`" is scoped. */
function generalBans(mentions: readonly Mention[]): Set<string> {
  const invited = mentions.filter(
    ({ invited, by_script, strength }) => (invited || by_script) && strength !== 'prohibited',
  );
  const bans = new Set(mentions.filter(({ strength }) => strength === 'prohibited').map(({ target }) => target));
  const isInvited = (ban: string): boolean =>
    invited.some(({ target, step }) => target === ban || (step && matchesCommand(ban, step)));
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

/** One expectation for each target, in the order of their lines. The strongest mention decides. */
export function settle(mentions: readonly Mention[], replaced: ReadonlySet<string>): Expectation[] {
  const bans = generalBans(mentions);
  const isReplaced = ({ target, step }: Mention): boolean =>
    replaced.has(target.toLowerCase()) || replaced.has(step?.program ?? '');
  const dispensable = new Set(mentions.filter((mention) => mention.dispensable || isReplaced(mention)).map(keyOf));
  const best = new Map<string, Mention>();
  for (const found of withSoleScript(mentions)) {
    const key = keyOf(found);
    const contradicted = found.strength === 'prohibited' ? !bans.has(found.target) : dispensable.has(key);
    const mention: Mention = contradicted ? { ...found, strength: 'conditional' } : found;
    const rival = best.get(key);
    if (!rival || outranks(mention, rival)) best.set(key, mention);
  }
  const settled = [...best.values()].map(({ invited, dispensable, usage, step, ...expectation }) => expectation);
  return withoutEarlyChecks(withoutShortNames(settled)).sort((a, b) => a.line - b.line);
}

/** "Create `plan.md`" and "write it to `docs/plan.md`" are one file. */
function withoutShortNames(expectations: Expectation[]): Expectation[] {
  const placed = expectations.filter(({ kind, target }) => kind === 'output' && target.includes('/'));
  const names = new Set(placed.map(({ target }) => baseName(target)));
  const required = new Set(
    placed.filter(({ strength }) => strength === 'required').map(({ target }) => baseName(target)),
  );
  return expectations.filter(
    ({ kind, target, strength }) => kind !== 'output' || !(strength === 'required' ? required : names).has(target),
  );
}

/** A check that comes before the agent writes its output checks something else, and would always look stale. */
function withoutEarlyChecks(expectations: Expectation[]): Expectation[] {
  const lastWrite = expectations
    .filter(({ kind, strength, by_script }) => kind === 'output' && strength === 'required' && !by_script)
    .reduce((last, { line }) => Math.max(last, line), 0);
  return expectations.map((expectation) => {
    if (expectation.kind !== 'verification') return expectation;
    const { action, ...check } = expectation;
    if (check.line >= lastWrite) return check;
    return action ? { ...expectation, kind: 'resource' } : { ...check, kind: 'command' };
  });
}
