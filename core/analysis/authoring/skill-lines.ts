// The report of one version of a skill, line by line: its text, each step's record, what to fix, and its last edit.
import { followLines } from '../../expectations/stated/follow-lines.js';
import { summariesIn } from '../../expectations/stated/line-words.js';
import type { Run } from '../../model/run.js';
import type { SkillProblem, SkillVersion } from '../../model/skill.js';
import type { Reader } from '../../store/db/connection.js';
import { listRuns } from '../../store/read/runs.js';
import { NotFound } from '../../util/errors.js';
import type { SkillReport, SkillRequest, VersionReport } from '../skill-report.js';
import { type StatedVersion, statedVersionsOf } from '../stated-versions.js';
import { median } from '../statistics.js';
import { type EditRow, type Side, editRows } from './edit.js';
import { type Fix, fixesOf } from './fixes.js';
import { type Followed, type LineRecord, lineRecords } from './line-records.js';

export interface SkillText {
  /** With secrets redacted. Null where it is neither on disk nor in a session file of this machine. */
  text: string | null;
  text_source: 'disk' | 'session' | null;
}

export const NO_TEXT: SkillText = { text: null, text_source: null };

/** The medians of a run. Each is null where no run recorded it. */
export interface RunCost {
  /** Without the cached ones. */
  input_tokens: number | null;
  cached_tokens: number | null;
  output_tokens: number | null;
  working_ms: number | null;
}

export interface SkillLine extends LineRecord {
  text: string | null;
  /** Its record in the other versions that have this line as it is. */
  other_versions: Followed;
}

export interface SkillLines extends SkillText {
  version: string;
  /** The runs of this version that loaded it. */
  version_runs: number;
  /** The lines that state a step. */
  lines: SkillLine[];
  fixes: Fix[];
  cost: RunCost;
  /** What is wrong in the expectations files, for this version. */
  expectation_problems: SkillProblem[];
  /** From the nearest earlier version that has runs, or else from the one before. */
  edit: { from: string; runs: number; rows: EditRow[] } | null;
}

export interface LinesRequest extends SkillRequest {
  /** A version's digest, or the start of it. By default, the main version. */
  version?: string;
}

function costOf(runs: readonly Run[]): RunCost {
  const counted = runs.map(({ tokens }) => tokens).filter(({ input, output }) => input + output > 0);
  const middle = (values: number[]): number | null => {
    const found = median(values);
    return found && Math.round(found.value);
  };
  return {
    input_tokens: middle(counted.map(({ input, cached }) => input - cached)),
    cached_tokens: middle(counted.map(({ cached }) => cached)),
    output_tokens: middle(counted.map(({ output }) => output)),
    working_ms: middle(runs.flatMap(({ working_ms }) => working_ms ?? [])),
  };
}

export function chosenVersion({ name, versions, main_version }: SkillReport, wanted?: string): VersionReport {
  const found = versions.find(({ digest }) =>
    wanted ? digest.startsWith(wanted.toLowerCase()) : digest === main_version,
  );
  if (found) return found;
  throw wanted
    ? new NotFound(`${name} has no version "${wanted}".`, '`sri skills show NAME` lists its versions.')
    : new NotFound(`The text of ${name} has never been seen, on disk or in a session.`);
}

function baselineOf({ previous }: VersionReport, versions: readonly VersionReport[]): VersionReport | undefined {
  const earlier: VersionReport[] = [];
  const find = (digest: string | null): VersionReport | undefined => versions.find((each) => each.digest === digest);
  for (let each = find(previous); each; each = find(each.previous)) earlier.push(each);
  return earlier.find(({ runs }) => runs > 0) ?? earlier[0];
}

/** A version with its runs, and their record on its lines. */
type Checked = StatedVersion & { runs: Run[]; lines: LineRecord[] };

/** Sums a line's record over the other versions in which it has the same words. */
function inOtherVersions({ version }: Checked, others: readonly Checked[]): (line: number) => Followed {
  const own = summariesIn(version.line_words ?? '');
  const mapped = others.map(({ version: { line_words = '' }, lines }) => ({
    lines,
    summaries: summariesIn(line_words),
    followed: followLines(version.line_words ?? '', line_words),
  }));
  return (line) => {
    const same = mapped.flatMap(({ lines, summaries, followed }) =>
      lines.filter(
        (each) =>
          each.state === 'checked' && each.line === followed.get(line) && summaries[each.line - 1] === own[line - 1],
      ),
    );
    const sum = (key: keyof Followed): number => same.reduce((total, each) => total + each[key], 0);
    return { followed: sum('followed'), of: sum('of') };
  };
}

const sideOf = ({ version, lines }: Checked, { text }: SkillText): Side => ({
  line_words: version.line_words ?? '',
  text,
  has_frontmatter: text?.startsWith('---') ?? version.keys.length > 0,
  lines,
});

export async function skillLines(
  db: Reader,
  report: SkillReport,
  { name, version: wanted, ...scope }: LinesRequest,
  readText: (version: SkillVersion) => Promise<SkillText>,
): Promise<SkillLines> {
  const chosen = chosenVersion(report, wanted);
  const baseline = baselineOf(chosen, report.versions);
  const related = report.versions.filter(
    (each) => each === chosen || each === baseline || (each.copy === chosen.copy && each.runs > 0),
  );
  const filter = { ...scope, skill: name };
  const all = new Map<string, Checked>();
  for (const [digest, stated] of await statedVersionsOf(
    db,
    related.map(({ digest }) => digest),
    filter,
  )) {
    const runs = (await listRuns(db, { ...filter, version: digest })).filter(({ loaded }) => loaded);
    all.set(digest, { ...stated, runs, lines: lineRecords(stated.version.expectations, runs) });
  }
  const [own, before] = [all.get(chosen.digest) as Checked, all.get(baseline?.digest ?? '')];
  const read = await readText(own.version);
  const text = read.text?.split('\n');
  const elsewhere = inOtherVersions(
    own,
    [...all.values()].filter((each) => each !== own),
  );
  return {
    version: chosen.digest,
    version_runs: own.runs.length,
    ...read,
    lines: own.lines.map((record) => ({
      ...record,
      text: text?.[record.line - 1] ?? null,
      other_versions: elsewhere(record.line),
    })),
    fixes: fixesOf(own.lines, own.runs),
    cost: costOf(own.runs),
    expectation_problems: own.problems,
    edit: before?.version.line_words
      ? {
          from: before.version.digest,
          runs: before.runs.length,
          rows: editRows(sideOf(before, await readText(before.version)), sideOf(own, read)),
        }
      : null,
  };
}
