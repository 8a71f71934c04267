// Formats a run's checks for `sri show`.
import { plural } from '../../../core/util/lists.js';
import type { Check, CheckStatus } from '../../../core/model/run.js';
import { isUnusedOptional, isNotDue, sourceWords, withoutRepeats } from '../../shared/run-words.js';
import { type Column, table } from '../table.js';
import { color } from '../terminal.js';
import { STATUS_LOOKS, type StatusLook } from './words.js';

export const CHECK_LOOKS: Record<CheckStatus, StatusLook> = {
  satisfied: STATUS_LOOKS.ok,
  violated: STATUS_LOOKS.failed,
  needs_review: STATUS_LOOKS.needs_review,
  not_evaluable: { mark: '–', paint: color.dim },
};

function checkNote(check: Check): string {
  const { status, reason, strength } = check;
  if (status === 'needs_review') return `needs review: ${reason}`;
  if (isUnusedOptional(check)) return `optional: ${reason}`;
  if (isNotDue(check)) return reason.includes('due') ? reason : `not due: ${reason}`;
  if (status === 'not_evaluable') return `cannot tell: ${reason}`;
  return status === 'violated' || reason.includes('workspace') ? reason : strength === 'conditional' ? 'optional' : '';
}

const paint = (text: string, check: Check): string => CHECK_LOOKS[check.status].paint(text);

const COLUMNS: Column<Check>[] = [
  { title: '', text: (check) => CHECK_LOOKS[check.status].mark, paint, whole: true },
  { title: '', text: (check) => check.name },
  { title: '', text: sourceWords, paint: color.dim, whole: true },
  {
    title: '',
    text: checkNote,
    paint: (text, check) => (check.status === 'satisfied' ? color.dim(text) : paint(text, check)),
  },
];

export function checkList(checks: readonly Check[], withUnused: boolean, indent: string): string[] {
  const shown = withUnused ? checks : withoutRepeats(checks).filter((check) => !isUnusedOptional(check));
  const unused = withUnused ? 0 : checks.filter(isUnusedOptional).length;
  return [
    ...(shown.length > 0 ? [table(shown, COLUMNS, { header: false, indent })] : []),
    ...(unused > 0 ? [color.dim(`${indent}${plural(unused, 'optional step')} not seen: --evidence lists all`)] : []),
  ];
}
