// Shows one run's checks in the margin of the SKILL.md that it was checked against.
import type { ReactNode } from 'react';
import type { SkillText } from '../../../../core/analysis/authoring/skill-lines.js';
import { isDeviation } from '../../../../core/model/adherence.js';
import type { Check, Run } from '../../../../core/model/run.js';
import { groupBy } from '../../../../core/util/lists.js';
import { pathTo } from '../../data/address.js';
import { useApi } from '../../data/api.js';
import { capitalized } from '../../parts/format.js';
import { Listing, type MarkedLine } from '../../parts/listing.js';
import { Shape, checkLook } from '../../parts/marks.js';
import { Answer } from '../../parts/states.js';
import { inspects } from './inspect.js';
import { checkKey } from './item-keys.js';

/** A line is shown by its worst check. */
function markOf(line: number, checks: readonly Check[]): MarkedLine {
  const check = checks.find(isDeviation) ?? checks.find(({ status }) => status === 'satisfied') ?? (checks[0] as Check);
  const look = checkLook(check);
  const margin = (
    <button type="button" title={capitalized(check.name)} {...inspects(checkKey(check))}>
      <Shape look={look} />
      <span>{look.tone === 'quiet' ? look.word : capitalized(check.reason)}</span>
    </button>
  );
  return { line, tone: look.tone, margin, steps: checks.map(({ name }) => name).join('; ') };
}

export function RunLines({ run }: { run: Run }): ReactNode {
  const answer = useApi<SkillText>(pathTo('runs', run.id, 'skill-text'));
  const marked = [...groupBy(run.checks, ({ skill_line }) => skill_line)]
    .flatMap(([line, checks]) => (line === null ? [] : markOf(line, checks)))
    .sort((a, b) => a.line - b.line);
  return (
    <Answer to={answer} what="SKILL.md">
      {({ text }) => <Listing text={text} marked={marked} />}
    </Answer>
  );
}
