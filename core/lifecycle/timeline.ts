// Builds a run's timeline from its linked events: one entry for each occurrence, however many channels saw it.
import type { Event } from '../model/event.js';
import type { Fact, Step } from '../model/facts.js';
import { stableId } from '../model/ids.js';
import { firstOf, groupBy } from '../util/lists.js';
import { below, projectPath } from '../util/paths.js';
import type { Highlight, TimelineEntry } from '../model/run-detail.js';
import type { RelationKind, Relationship, Run } from '../model/run.js';
import type { CallStatus, Stage } from '../model/vocabulary.js';
import { describeStep } from '../shell/shape.js';
import { type Call, mergeCalls } from './session/calls.js';
import { type OrderedEvent, occurrenceKey, hasClock, ofType, orderDistinct } from './session/order.js';
import { isoTime } from './session/summary.js';

export interface LinkedEvent extends Omit<Relationship, 'event_id'> {
  event: Event;
  source: { id: string };
}

const STAGE_OF_LINK: Record<RelationKind, Stage> = {
  request: 'request',
  discovery: 'discovery',
  activation: 'activation',
  parent: 'execution',
  scope: 'execution',
  resource: 'resources',
  artifact: 'artifacts',
  outcome: 'outcome',
};

const HOW_LOADED = {
  tool: 'chosen by the model',
  user: 'named by the user',
  preload: 'preloaded',
  instruction_read: 'read',
  unknown: 'loaded',
};

function describeFact(fact: Fact): [label: string, status: CallStatus] {
  switch (fact.type) {
    case 'turn.started':
      return [fact.command ? `request: /${fact.command}` : fact.automatic ? 'the agent resumed' : 'request', 'ok'];
    case 'thread.started':
      return ['subagent started', 'ok'];
    case 'skills.offered':
      return [`offered among ${fact.skills.length} skills`, 'ok'];
    case 'skill.requested':
      return ['asked for by the model', 'unknown'];
    case 'skill.activated':
      return [HOW_LOADED[fact.mode], 'ok'];
    case 'skill.failed':
      return [`did not load (${fact.reason.replace('_', ' ')})`, fact.reason === 'denied' ? 'denied' : 'failed'];
    case 'instruction.loaded':
      return [fact.forked ? 'SKILL.md given to a subagent' : 'SKILL.md given to the model', 'ok'];
    case 'turn.ended':
      if (fact.question && fact.status === 'completed') return ['the agent asked the user', 'ok'];
      return fact.status === 'completed'
        ? ['the agent reported completion', 'ok']
        : [`turn ${fact.status}`, fact.status === 'failed' ? 'failed' : 'unknown'];
    case 'artifact.inspected':
      return [
        `${fact.path} ${fact.exists ? (fact.changed ? 'changed' : 'is unchanged') : 'does not exist'}`,
        fact.changed ? 'ok' : 'unknown',
      ];
    case 'outcome.verified':
      return [`${fact.passed ? 'passed' : 'failed'} by ${fact.by}`, fact.passed ? 'ok' : 'failed'];
    default:
      return ['attributed to the skill by the agent', 'ok'];
  }
}

function describeCall(call: Call, run: Run): string {
  const shorten = (path: string): string =>
    (run.skill_path && below(run.skill_path, path)) || projectPath(path, run.project);
  const files = (verb: string, paths: readonly string[] | undefined): string[] =>
    paths ? [`${verb} ${paths.map(shorten).join(', ')}`] : [];
  const describe = (step: Step): string[] =>
    (step.program ?? step.script)
      ? [describeStep(step, shorten)]
      : [...files('read', step.reads), ...files('write', step.writes)];
  return describeProcess(call) ?? (call.steps.flatMap(describe).join('; ') || (call.tool ?? 'a tool call'));
}

const ROLE_WORDS = { implement: 'an implementer', review: 'a reviewer', explore: 'an explorer', other: 'a subagent' };

function describeProcess({ subagent, question, todo }: Call): string | undefined {
  if (subagent) {
    const details = [subagent.focus, subagent.type].filter(Boolean).join(', ');
    return `dispatch ${ROLE_WORDS[subagent.role]}${details && ` (${details})`}`;
  }
  return question ? 'ask the user' : todo && 'update the to-do list';
}

function highlightOf({ fact }: OrderedEvent, call: Call | undefined, isOtherSkill: boolean): Highlight | null {
  if (call?.refused) return 'refusal';
  if (call?.subagent || call?.childThread !== undefined || fact.type === 'thread.started') return 'subagent';
  if (call?.question || (fact.type === 'turn.ended' && fact.question)) return 'question';
  return isOtherSkill || fact.type === 'skill.activated' || fact.type === 'skill.failed' ? 'skill_load' : null;
}

/** The skill that an event loads, where the run holds that event only as something that it saw. */
const otherSkillOf = ({ fact }: OrderedEvent, kind: RelationKind): string | undefined =>
  kind === 'scope' && /^(?:skill|instruction|model)\./.test(fact.type)
    ? ('skill' in fact && fact.skill) || 'another skill'
    : undefined;

/** The event that says most about a group: a result rather than the request for it. */
const leadOf = (group: readonly OrderedEvent[]): OrderedEvent =>
  group.find((event) => event.fact.type === 'skill.failed') ??
  group.findLast((event) => event.fact.type === 'turn.ended' && event.fact.status !== 'completed') ??
  group.slice(-1).find(({ fact }) => fact.type === 'turn.ended' && fact.question) ??
  group.find(({ fact }) => fact.type !== 'skill.requested' && !(fact.type === 'turn.ended' && fact.question)) ??
  (group[0] as OrderedEvent);

function parentThreads(events: readonly OrderedEvent[]): Map<string, string> {
  const parents = new Map<string, string>();
  for (const { fact, thread_id } of events) {
    if (thread_id === null) continue;
    if (fact.type === 'thread.started' && fact.parent_thread_id) parents.set(thread_id, fact.parent_thread_id);
    if (fact.type === 'tool.completed' && fact.child_thread_id) parents.set(fact.child_thread_id, thread_id);
  }
  return parents;
}

/** The requests that follow a question, each as its `occurrenceKey`. */
function repliesIn(events: readonly OrderedEvent[]): Set<string> {
  const marks = ofType(events, 'turn.started', 'turn.ended').filter(({ thread_id }) => thread_id === null);
  const isQuestion = (event: OrderedEvent | undefined): boolean =>
    event?.fact.type === 'turn.ended' && event.fact.question === true;
  return new Set(
    marks
      .filter(({ fact }, at) => fact.type === 'turn.started' && !fact.automatic && isQuestion(marks[at - 1]))
      .map(occurrenceKey),
  );
}

export function timelineOf(run: Run, linked: readonly LinkedEvent[]): TimelineEntry[] {
  const byId = new Map<string, LinkedEvent>();
  for (const link of linked) byId.set(link.event.id, link);
  const linkOf = (event: OrderedEvent): LinkedEvent => byId.get(event.id) as LinkedEvent;
  const events = orderDistinct(Array.from(byId.values(), (link) => link.event));
  const parents = parentThreads(events);
  const subject = (event: OrderedEvent): string => {
    if (event.fact.type.startsWith('tool.')) return event.call_id ?? event.id;
    return event.call_id && event.fact.type !== 'instruction.loaded' ? event.call_id : occurrenceKey(event);
  };

  const replies = repliesIn(events);
  const describe = (lead: OrderedEvent, kind: RelationKind, other: string | undefined): [string, CallStatus] => {
    if (other) return [`load ${other}`, 'ok'];
    if (replies.has(occurrenceKey(lead))) return ['the user replied', 'ok'];
    const { fact } = lead;
    // Only the end of the run's last turn reports the outcome.
    const pauses = kind === 'scope' && fact.type === 'turn.ended' && fact.status === 'completed' && !fact.question;
    return pauses ? ['the turn ended', 'ok'] : describeFact(fact);
  };

  return Array.from(groupBy(events, subject), ([key, group]): TimelineEntry => {
    const [call] = mergeCalls(group);
    const lead = call?.cited ?? leadOf(group);
    const [first = lead] = group;
    const { kind, basis, grade } = linkOf(lead);
    const other = otherSkillOf(lead, kind);
    const [label, status] = call ? [describeCall(call, run), call.status] : describe(lead, kind, other);
    const thread = firstOf(group, (event) => event.thread_id) ?? null;
    const timed = call?.completed && call.completed !== first && group.some(hasClock);
    return {
      id: stableId(run.id, key),
      at: isoTime(first.at),
      duration_ms: timed ? (call.completed?.at ?? first.at) - first.at : null,
      thread_id: thread,
      parent_thread_id: (thread !== null && parents.get(thread)) || null,
      stage: lead.fact.type === 'instruction.loaded' && !other ? 'instructions' : STAGE_OF_LINK[kind],
      label,
      highlight: highlightOf(lead, call, other !== undefined),
      tool: call?.tool ?? null,
      steps: call?.steps.slice() ?? [],
      status,
      exit_code: call?.exitCode ?? null,
      grade: group.some((event) => event.grade === 'observed') ? 'observed' : lead.grade,
      link: { kind, basis, grade },
      evidence: group.map((event) => ({
        event_id: event.id,
        type: event.fact.type,
        channel: event.channel,
        source_id: linkOf(event).source.id,
        locator: event.position,
        time_source: event.time_source,
      })),
    };
  });
}
