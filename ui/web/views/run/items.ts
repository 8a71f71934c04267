// Builds the items that the inspector shows.
import type { RunDetail, TimelineEntry } from '../../../../core/model/run-detail.js';
import type { Check } from '../../../../core/model/run.js';
import { STAGES, type Stage, type StageStatus, stageTitle } from '../../../../core/model/vocabulary.js';
import { channelWords, sourceWords } from '../../../shared/run-words.js';
import { capitalized, titled } from '../../parts/format.js';
import { type Look, STATUS_LOOKS, bad, checkLook, good, plainLook, stageLook } from '../../parts/marks.js';
import { checkKey, findingKey } from './item-keys.js';

export interface Item {
  kind: string;
  title: string;
  look: Look;
  notes: string[];
  entries: TimelineEntry[];
}

export function entriesCiting(run: RunDetail, ids: readonly string[]): TimelineEntry[] {
  const cited = new Set(ids);
  return run.timeline.filter((entry) => entry.evidence.some(({ event_id }) => cited.has(event_id)));
}

export function entryLook({ status, exit_code }: TimelineEntry): Look {
  if (status === 'failed') return bad(exit_code === null ? 'Failed' : `Exit ${exit_code}`);
  if (status === 'denied') return bad('Denied');
  return status === 'ok' ? good('OK') : plainLook('Result not known');
}

export const STAGE_QUESTIONS: Record<Stage, string> = {
  request: 'Did someone ask for something?',
  discovery: 'Was the skill offered to the model?',
  activation: 'Was the skill chosen, and did it load?',
  instructions: 'Did its SKILL.md reach the model?',
  resources: 'Were its bundled files read, and its scripts run?',
  execution: 'Which other tools and commands were used?',
  artifacts: 'Which files were written?',
  outcome: 'How did the turn end, and did anything verify it?',
};

export const STAGE_MEANINGS: Record<StageStatus, string> = {
  observed: 'There is evidence of this stage.',
  failed: 'An event proves that this stage went wrong.',
  not_observed: 'This stage could have been seen, and was not.',
  unsupported: 'No channel of this run can show this stage.',
};

function stageItem(run: RunDetail, stage: Stage): Item {
  const findings = run.findings.filter((finding) => finding.stage === stage);
  const cited = entriesCiting(
    run,
    findings.flatMap((finding) => finding.evidence),
  );
  const said = findings.length > 0 ? findings.map(({ message }) => message) : [STAGE_MEANINGS[run.stages[stage]]];
  const boundary = run.first_boundary === stage ? ['This is where to start looking. It is not a proven cause.'] : [];
  return {
    kind: run.first_boundary === stage ? 'First boundary' : 'Stage',
    title: stageTitle(stage),
    look: stageLook(run, stage),
    notes: [[STAGE_QUESTIONS[stage], ...said].join(' '), ...boundary],
    entries: [...new Set([...cited, ...run.timeline.filter((entry) => entry.stage === stage)])],
  };
}

const checkItem = (run: RunDetail, check: Check): Item => ({
  kind: 'Check',
  title: capitalized(check.name),
  look: checkLook(check),
  notes: [
    `${titled(check.strength)} by ${sourceWords(check)}. Result: ${check.reason}.`,
    `This run's channels (${channelWords(run.channels)}) ${check.evaluable ? 'can' : 'cannot'} show it.`,
  ],
  entries: entriesCiting(run, check.evidence),
});

export function itemOf(run: RunDetail, key: string): Item | undefined {
  const [kind, name = ''] = key.split(':');
  const stage = STAGES.find((each) => each === name);
  if (kind === 'stage') return stage && stageItem(run, stage);
  const check = run.checks.find((each) => checkKey(each) === key);
  if (check) return checkItem(run, check);
  const finding = run.findings.find((each) => findingKey(run, each) === key);
  if (finding) {
    const notes = [`The finding is ${finding.grade}. Its code is ${finding.code}.`];
    const entries = entriesCiting(run, finding.evidence);
    return { kind: 'Finding', title: finding.message, look: STATUS_LOOKS[finding.verdict], notes, entries };
  }
  const entry = kind === 'event' ? entriesCiting(run, [name])[0] : run.timeline.find(({ id }) => id === name);
  return entry && { kind: 'Event', title: entry.label, look: entryLook(entry), notes: [], entries: [entry] };
}
