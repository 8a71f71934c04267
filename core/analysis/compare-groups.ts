// Compares a skill's runs by version, agent or model. Tasks were not assigned, so no difference is shown to be a cause.
import { UserError } from '../util/errors.js';
import { shortVersion } from '../model/short-ids.js';
import { plural, unique } from '../util/lists.js';
import { statedVersionsOf } from './stated-versions.js';
import type { Reader } from '../store/db/connection.js';
import type { RunFilter } from '../store/read/runs.js';
import { type RunGroup, TRAITS, type Trait } from './run-groups.js';
import { type SkillCopies, copiesOfVersions, loadCopies } from './skill-copies.js';
import { type Estimate, type Rate, excludesZero, percent, pointWords, rateDifference } from './statistics.js';
import { type VersionChanges, checksDiffer, versionChanges } from './version-changes.js';
import { type Period, periodsBy, versionPeriods } from './version-periods.js';

const GROUPINGS = ['version', 'agent', 'model'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface GroupRequest extends Pick<RunFilter, 'agent' | 'sender' | 'project' | 'since'> {
  skill: string;
  by?: Grouping;
}

/** A version beside the one before it of the same copy, or an agent or model beside the one with the most runs. */
export interface GroupContrast {
  key: string;
  base: string;
  trend: 'higher' | 'lower' | 'unclear' | 'too_few_runs';
  /** The difference in the share of checked runs that were ok. Null with too few runs. */
  difference: Estimate | null;
  summary: string;
  /** What else differs between the two groups, and could account for it. */
  caveats: string[];
  /** Only between versions. */
  changes: VersionChanges | null;
}

/** After a revert, two groups have the same version as their key. */
export interface ComparedGroup extends RunGroup {
  /** A version's place among the edits, such as "before" or "after". Null where it is compared with no other version. */
  role: string | null;
}

export interface GroupComparison {
  skill: string;
  by: Grouping;
  observational: true;
  note: string;
  groups: ComparedGroup[];
  contrasts: GroupContrast[];
  /** Set if the skill has been edited since its last run. */
  next_step: string | null;
}

const FEWEST_RUNS = 10;
/** The share of one group's runs that would have to change for its mix to match the other's. */
const UNLIKE_MIX = 0.25;

const NOTE =
  'This is observational: the groups may have had different tasks, so a difference is not an effect. `sri experiment` measures one.';

const MIX_CAVEATS: Record<Trait, string> = {
  version: 'They also differ in the version of the skill.',
  agent: 'They also differ in agent.',
  model: 'They also differ in model.',
  channels: 'They were seen through different channels, and some channels miss failures.',
};

function mixDiffers(a: Period, b: Period, trait: Trait): boolean {
  const share = ({ group, cells }: Period, value: string | null): number =>
    cells.reduce((sum, cell) => sum + (cell[trait] === value ? cell.runs : 0), 0) / group.runs;
  const values = unique(a.cells.map((cell) => cell[trait]));
  return values.reduce((sum, value) => sum + Math.max(0, share(a, value) - share(b, value)), 0) >= UNLIKE_MIX;
}

type Named = Period & { group: { key: string } };

function trendOf(
  { group }: Named,
  { group: base }: Named,
  [name, baseName]: string[],
): Pick<GroupContrast, 'trend' | 'difference' | 'summary'> {
  const [size = 0, baseSize = 0] = [group.ok?.of, base.ok?.of];
  if (Math.min(size, baseSize) < FEWEST_RUNS) {
    const noun = group.ok_unchecked + base.ok_unchecked > 0 ? 'checked run' : 'finished run';
    const summary = `Too few runs to tell: ${name} has ${plural(size, noun)} and ${baseName} has ${baseSize}. Each needs ${FEWEST_RUNS}.`;
    return { trend: 'too_few_runs', difference: null, summary };
  }
  const [ok, baseOk] = [group.ok as Rate, base.ok as Rate];
  const difference = rateDifference(ok, baseOk);
  const figures = `${percent(ok.value)} against ${percent(baseOk.value)}, ${pointWords(difference)}`;
  if (!excludesZero(difference))
    return {
      trend: 'unclear',
      difference,
      summary: `No clear difference between ${name} and ${baseName}: ${figures}.`,
    };
  const [trend, word] = difference.value > 0 ? (['higher', 'more'] as const) : (['lower', 'less'] as const);
  return { trend, difference, summary: `Runs were ok ${word} often with ${name} than with ${baseName}: ${figures}.` };
}

type CopiesOf = (digest: string) => string[];

/** Each version's base. That is only an earlier version of the same copy: two skills that share a name are not an edit. */
function earlierVersions(periods: readonly Named[], copiesOf: CopiesOf): Map<Named, Named> {
  return new Map(
    periods.flatMap((period, at): [Named, Named][] => {
      const copies = copiesOf(period.group.key);
      const base = periods
        .slice(0, at)
        .findLast(({ group }) => copiesOf(group.key).some((copy) => copies.includes(copy)));
      return base ? [[period, base]] : [];
    }),
  );
}

function roleOf(period: Period, bases: ReadonlyMap<Period, Period>): string | null {
  const earlier: Period[] = [];
  for (let base = bases.get(period); base; base = bases.get(base)) earlier.push(base);
  const isBase = [...bases.values()].includes(period);
  if (earlier.length === 0) return isBase ? 'before' : null;
  if (earlier.length === 1 && !isBase) return 'after';
  const isRevert = earlier.some(({ group }) => group.key === period.group.key);
  return `after edit ${earlier.length}${isRevert ? ', a revert' : ''}`;
}

/** Advice for a copy whose text on disk is not the one that ran last. */
function unrunEdit(
  { installs, cells }: SkillCopies,
  { skill, agent }: GroupRequest,
  compared: string[],
): string | null {
  const isOwn = (each: { agent: string }): boolean => agent === undefined || each.agent === agent;
  const [version] = compared.flatMap((copy) => {
    const latest = cells.find((cell) => cell.copy === copy && isOwn(cell) && cell.version !== null);
    const present = installs.filter((each) => each.copy === copy && isOwn(each) && each.state !== 'removed');
    const hasRun = !latest || present.some((each) => each.version === latest.version);
    return hasRun ? [] : present.flatMap((each) => each.version ?? []);
  });
  return version === undefined
    ? null
    : `${skill} has been edited since its last run, to version ${shortVersion(version)}. Run the skill again to see whether the edit helped.`;
}

export async function compareGroups(db: Reader, { by = 'version', ...filter }: GroupRequest): Promise<GroupComparison> {
  if (!GROUPINGS.includes(by)) throw new UserError(`Runs can be grouped by: ${GROUPINGS.join(', ')}.`);
  const periods =
    by === 'version'
      ? await versionPeriods(db, filter)
      : (await periodsBy(db, filter, by)).sort((a, b) => b.group.runs - a.group.runs);
  const named = periods.filter((period): period is Named => period.group.key !== null);
  const digests = by === 'version' ? unique(named.map(({ group }) => group.key)) : [];
  const versions = await statedVersionsOf(db, digests, filter);
  const copies = by === 'version' ? await loadCopies(db) : undefined;
  const copiesOf = copies && (await copiesOfVersions(db, copies));
  const bases = copiesOf
    ? earlierVersions(named, copiesOf)
    : new Map(named.slice(1).map((period) => [period, named[0] as Named]));
  const nameOf = (period: Named): string =>
    copies ? `${shortVersion(period.group.key)} (${roleOf(period, bases)})` : period.group.key;
  const contrasts = [...bases].map(([period, basePeriod]): GroupContrast => {
    const [group, base] = [period.group, basePeriod.group];
    const [before, after] = [versions.get(base.key)?.version, versions.get(group.key)?.version];
    const changes = before && after ? versionChanges(before, after) : null;
    const unlike = TRAITS.filter((trait) => trait !== by && mixDiffers(period, basePeriod, trait));
    const unchecked = group.ok_unchecked + base.ok_unchecked;
    const caveats = [
      ...(before && after && checksDiffer(before, after) ? ['The two versions are held to different checks.'] : []),
      ...(unchecked > 0 ? [`The rates leave out ${plural(unchecked, 'unchecked run')}.`] : []),
      ...unlike.map((trait) => MIX_CAVEATS[trait]),
    ];
    const trend = trendOf(period, basePeriod, [period, basePeriod].map(nameOf));
    return { key: group.key, base: base.key, ...trend, caveats, changes };
  });
  const groups = periods.map((period) => ({ ...period.group, role: copies ? roleOf(period, bases) : null }));
  const next_step = copiesOf ? unrunEdit(copies, filter, unique(digests.flatMap(copiesOf))) : null;
  return { skill: filter.skill, by, observational: true, note: NOTE, groups, contrasts, next_step };
}
