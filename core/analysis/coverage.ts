// Finds coverage gaps: a stage that many skills all lack on one adapter says more about the adapter than the skills.
import { groupBy, plural } from '../util/lists.js';
import { CHANNEL_LABELS } from '../model/run-detail.js';
import { type Channel, STAGES, type Stage, stageTitle } from '../model/vocabulary.js';
import { stageBits } from './run-digest.js';

export interface CoverageGap {
  agent: string;
  channels: Channel[];
  stage: Stage;
  /** The skills that lack it in most of their runs. */
  skills: number;
  /** The runs that lack it, of those that should show it. */
  runs: number;
  of_runs: number;
  message: string;
}

export interface CoverageRow {
  agent: string;
  channels: string;
  skill: string;
  expected_stages: number;
  missing_stages: number;
  runs: number;
}

const FEWEST_SKILLS = 3;
const FEWEST_RUNS = 10;
const MOST = 0.8;

function countsOf(rows: readonly CoverageRow[], bit: number): { lacking: number; all: number } {
  const counts = { lacking: 0, all: 0 };
  for (const { expected_stages, missing_stages, runs } of rows) {
    if (expected_stages & bit) counts.all += runs;
    if (missing_stages & bit) counts.lacking += runs;
  }
  return counts;
}

function gapsOfAdapter(rows: readonly CoverageRow[]): CoverageGap[] {
  const { agent, channels: joined } = rows[0] as CoverageRow;
  const channels = joined.split(',') as Channel[];
  const adapter = `${agent} (${channels.map((channel) => CHANNEL_LABELS[channel]).join(' + ')})`;
  const bySkill = [...groupBy(rows, (row) => row.skill).values()];
  return STAGES.flatMap((stage) => {
    const bit = stageBits([stage]);
    const { lacking, all } = countsOf(rows, bit);
    if (lacking < FEWEST_RUNS || lacking < all * MOST) return [];
    const skills = bySkill.map((own) => countsOf(own, bit)).filter((own) => own.lacking * 2 > own.all).length;
    if (skills < FEWEST_SKILLS) return [];
    const message = `${adapter} shows nothing of ${stageTitle(stage)} in ${lacking.toLocaleString('en-US')} of ${plural(all, 'run')}, across ${plural(skills, 'skill')}.`;
    return [{ agent, channels, stage, skills, runs: lacking, of_runs: all, message }];
  });
}

/** The widest first. */
export const coverageGaps = (rows: readonly CoverageRow[]): CoverageGap[] =>
  [...groupBy(rows, (row) => `${row.agent} ${row.channels}`).values()]
    .flatMap(gapsOfAdapter)
    .sort((a, b) => b.runs - a.runs || a.message.localeCompare(b.message));
