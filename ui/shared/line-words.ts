// Wording of a skill's record line by line, which the terminal and the web app share.
import type { EditRow } from '../../core/analysis/authoring/edit.js';
import type { Followed, LineRecord } from '../../core/analysis/authoring/line-records.js';
import type { RunCost, SkillLine, SkillLines } from '../../core/analysis/authoring/skill-lines.js';
import { plural } from '../../core/util/lists.js';

export function recordWords({ state, ban, followed, of }: LineRecord): string {
  if (state === 'checked') return `${ban ? 'kept' : 'followed'} in ${followed} of ${plural(of, 'run')}`;
  if (state === 'optional')
    return followed > 0 ? `optional, taken in ${plural(followed, 'run')}` : 'optional, never taken';
  return { never_due: 'never due', not_checkable: 'not checkable', not_run: 'not run yet' }[state];
}

export const otherVersionsWords = ({ other_versions: { followed, of } }: SkillLine): string =>
  of > 0 ? `${followed} of ${of} in other versions` : '';

/** Empty where no run recorded any of it. */
export function costWords(
  { input_tokens: input, cached_tokens: cached, output_tokens: output, working_ms }: RunCost,
  timeWords: (ms: number) => string,
): string[] {
  const tokens = (count: number | null): string =>
    (count ?? 0).toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
  return [
    ...(input === null
      ? []
      : [`${tokens(input)} input tokens`, `${tokens(cached)} more from the cache`, `${tokens(output)} output tokens`]),
    ...(working_ms === null ? [] : [`${timeWords(working_ms)} of work`]),
  ];
}

const share = (counts: Followed | null, none: string): string =>
  counts && counts.of > 0 ? `${counts.followed} of ${counts.of}` : none;

const TRENDS: Record<NonNullable<EditRow['trend']>, string> = {
  higher: 'followed more often',
  lower: 'followed less often',
  same: 'no change',
  unclear: 'too few runs to tell',
};

/** Empty for a line that states no step in either version. */
export function editWords({ change, before, after, trend }: EditRow): { rates: string; trend: string } {
  const later = change === 'removed' ? 'removed' : share(after, after ? 'not due yet' : 'not checked');
  const rates = before || after ? `${share(before, before ? 'never due' : 'new')} → ${later}` : '';
  return { rates, trend: trend ? TRENDS[trend] : '' };
}

export const NO_TEXT_WORDS =
  'The text of this version is neither on disk nor in a session file here, and sri does not store it. Its steps are shown by their lines.';

export const textSourceWords = ({ text_source }: Pick<SkillLines, 'text_source'>): string =>
  text_source === null ? '' : text_source === 'disk' ? 'read from disk' : 'read from a session';
