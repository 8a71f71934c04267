// Compares a skill's runs by version, agent or model. Tasks were not assigned, so no difference is shown to be a cause.
import { UserError } from '../util/errors.js';
import { shortVersion } from '../model/short-ids.js';
import { plural, unique } from '../util/lists.js';
import { versionsOf } from '../store/write/skill-catalog.js';
import type { Reader } from '../store/db/connection.js';
import type { RunFilter } from '../store/read/runs.js';
import { type GroupCell, type RunGroup, TRAITS, type Trait, runGroups } from './run-groups.js';
import { copiesOfVersions, loadCopies } from './skill-copies.js';
import { type Estimate, type Rate, excludesZero, percent, pointWords, rateDifference } from './statistics.js';
import { type VersionChanges, checksDiffer, versionChanges } from './version-changes.js';

const GROUPINGS = ['version', 'agent', 'model'] as const;
export type Grouping = (typeof GROUPINGS)[number];

export interface GroupRequest extends Pick<RunFilter, 'agent' | 'project' | 'since'> {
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

export interface GroupComparison {
  skill: string;
  by: Grouping;
  observational: true;
  note: string;
  groups: RunGroup[];
  contrasts: GroupContrast[];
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

function mixDiffers(cells: readonly GroupCell[], a: RunGroup, b: RunGroup, trait: Trait): boolean {
  const share = (group: RunGroup, value: string | null): number =>
    cells.reduce((sum, cell) => sum + (cell.key === group.key && cell[trait] === value ? cell.runs : 0), 0) /
    group.runs;
  const values = unique(cells.map((cell) => cell[trait]));
  return values.reduce((sum, value) => sum + Math.max(0, share(a, value) - share(b, value)), 0) >= UNLIKE_MIX;
}

type Named = RunGroup & { key: string };

function trendOf(group: Named, base: Named, by: Grouping): Pick<GroupContrast, 'trend' | 'difference' | 'summary'> {
  const [name, baseName] = [group.key, base.key].map((key) => (by === 'version' ? shortVersion(key) : key));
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

/** A version is paired only with an earlier one of the same copy: two skills that share a name are not an edit. */
async function pairsOf(db: Reader, groups: readonly Named[], by: Grouping): Promise<[group: Named, base: Named][]> {
  if (by !== 'version') return groups.slice(1).map((group) => [group, groups[0] as Named]);
  const copiesOf = await copiesOfVersions(db, await loadCopies(db));
  return groups.flatMap((group, at): [Named, Named][] => {
    const copies = copiesOf(group.key);
    const base = groups.slice(0, at).findLast(({ key }) => copiesOf(key).some((copy) => copies.includes(copy)));
    return base ? [[group, base]] : [];
  });
}

export async function compareGroups(db: Reader, { by = 'version', ...filter }: GroupRequest): Promise<GroupComparison> {
  if (!GROUPINGS.includes(by)) throw new UserError(`Runs can be grouped by: ${GROUPINGS.join(', ')}.`);
  const { groups, cells } = await runGroups(db, filter, by);
  if (by !== 'version') groups.sort((a, b) => b.runs - a.runs);
  const named = groups.filter((group): group is Named => group.key !== null);
  const versions = await versionsOf(db, by === 'version' ? named.map((group) => group.key) : []);
  const contrasts = (await pairsOf(db, named, by)).map(([group, base]): GroupContrast => {
    const [before, after] = [versions.get(base.key), versions.get(group.key)];
    const changes = before && after ? versionChanges(before, after) : null;
    const unlike = TRAITS.filter((trait) => trait !== by && mixDiffers(cells, group, base, trait));
    const unchecked = group.ok_unchecked + base.ok_unchecked;
    const caveats = [
      ...(before && after && checksDiffer(before, after) ? ['The two versions are held to different checks.'] : []),
      ...(unchecked > 0 ? [`The rates leave out ${plural(unchecked, 'unchecked run')}.`] : []),
      ...unlike.map((trait) => MIX_CAVEATS[trait]),
    ];
    return { key: group.key, base: base.key, ...trendOf(group, base, by), caveats, changes };
  });
  return { skill: filter.skill, by, observational: true, note: NOTE, groups, contrasts };
}
