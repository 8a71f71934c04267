// The missed triggers in the answer of `sri skills why`.
import type { MissedTrigger, MissedTriggers } from '../../../core/analysis/why/missed/find.js';
import { color, plain, wrap } from '../terminal.js';
import { projectName, whenWords } from './words.js';

function turnLines({ session_id, turn, started_at, project, grade, message, request }: MissedTrigger): string[] {
  const facts = [whenWords(started_at), ...(project === null ? [] : [projectName(project)]), grade];
  return [
    `    ${plain(session_id)} turn ${turn}  ${color.dim(plain(facts.join(' · ')))}`,
    ...(request === undefined ? [] : [wrap(`"${request}"`, '      ')]),
    wrap(message, '      '),
  ];
}

export function missedTriggerLines({ turns, total, searched, note }: MissedTriggers): string[] {
  if (total === 0) return [color.dim(wrap(`No missed trigger was found. ${note}`, '  '))];
  const part = total > turns.length ? ` (the likeliest ${turns.length} of ${total})` : '';
  const canShow = searched.requests_read > 0 && turns.every(({ request }) => request === undefined);
  return [
    '',
    `  ${color.bold('Missed triggers')}: offered, probably wanted, and not loaded${part}`,
    ...turns.flatMap(turnLines),
    color.dim(wrap(`${note}${canShow ? ' `--show-requests` prints the start of each request.' : ''}`, '  ')),
  ];
}
