// Tells whether a run's channels could have shown an action. An action that they cannot show is never flagged.
import { type ActionPattern, readsProjectFile } from '../../model/expectation.js';
import type { ProcessFact } from '../../model/vocabulary.js';
import { type Evidence, canShow, hidesArguments } from './evidence.js';
import { attempts, isBundled, ownTools } from './matching.js';

const shows = ({ processFacts }: Evidence, fact: ProcessFact): boolean => processFacts.has(fact);

export function canObserve(pattern: ActionPattern, evidence: Evidence): boolean {
  const { kind, category, target } = pattern;
  const { definition, traits, childless } = evidence.run;
  if (kind === 'skill') return !childless && canShow(evidence, 'activation');
  if (kind === 'output') return canShow(evidence, 'artifacts');
  if (isBundled(pattern, definition.version) || readsProjectFile(pattern)) return canShow(evidence, 'resources');
  if (!canShow(evidence, 'execution')) return false;
  if (kind === 'question') return shows(evidence, 'closing_questions');
  if (kind === 'subagent') return shows(evidence, 'subagents');
  if (kind === 'tool') return category ? shows(evidence, 'todos') : ownTools(target, traits)?.length !== 0;
  return !hidesArguments(evidence) && (!category || category === 'inspect' || shows(evidence, 'command_purposes'));
}

/** Returns a reason why a step that was not observed may still have been taken. */
export function unseenWork(pattern: ActionPattern, { run, threads }: Evidence): string | undefined {
  const { kind, target, category, flags } = pattern;
  if (kind === 'skill') return run.loadedBefore(target) ? 'the session had loaded that skill before' : undefined;
  const dispatches = run.actions
    .filter(({ call }) => call.subagent && call.status !== 'denied')
    .map(({ call }) => call);
  if (kind === 'subagent') {
    const isVague = category !== undefined && dispatches.some((call) => call.subagent?.role === 'other');
    return isVague ? 'a subagent was dispatched whose role is not known' : undefined;
  }
  if (flags && run.actions.some((action) => attempts({ kind, target }, action, run)))
    return 'the command ran, and its flags do not tell for which step';
  if (kind !== 'command' && kind !== 'verification' && kind !== 'output') return undefined;
  const isUnrecorded = (call: (typeof dispatches)[number]): boolean =>
    (call.subagent?.role === 'implement' || call.subagent?.role === 'other') && !threads.has(call);
  return dispatches.some(isUnrecorded) ? 'a subagent may have done it, and its work is not on record' : undefined;
}
