// A run's linked events as people read them: one entry for each thing that happened, whatever number of channels saw it.
import type { Event } from '../model/event.js';
import type { Fact, Step } from '../model/facts.js';
import { stableId } from '../model/ids.js';
import { firstOf, groupBy } from '../util/lists.js';
import { below, projectPath } from '../util/paths.js';
import type { TimelineEntry } from '../model/run-detail.js';
import type { RelationKind, Relationship, Run } from '../model/run.js';
import type { CallStatus, Stage } from '../model/vocabulary.js';
import { describeStep } from '../shell/shape.js';
import { type Call, fuseCalls } from './session/calls.js';
import { type Placed, happening, hasClock, place } from './session/order.js';
import { isoTime } from './session/summary.js';

export interface LinkedEvent extends Omit<Relationship, 'event_id'> {
  event: Event & { source_id: string };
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
  return call.steps.flatMap(describe).join('; ') || (call.tool ?? 'a tool call');
}

/** The event that says most about a group: a result rather than the request for it. */
const leadOf = (group: readonly Placed[]): Placed =>
  group.find((event) => event.fact.type === 'skill.failed') ??
  group.findLast((event) => event.fact.type === 'turn.ended' && event.fact.status !== 'completed') ??
  group.find((event) => event.fact.type !== 'skill.requested') ??
  (group[0] as Placed);

function parentThreads(events: readonly Placed[]): Map<string, string> {
  const parents = new Map<string, string>();
  for (const { fact, thread_id } of events) {
    if (thread_id === null) continue;
    if (fact.type === 'thread.started' && fact.parent_thread_id) parents.set(thread_id, fact.parent_thread_id);
    if (fact.type === 'tool.completed' && fact.child_thread_id) parents.set(fact.child_thread_id, thread_id);
  }
  return parents;
}

export function timelineOf(run: Run, linked: readonly LinkedEvent[]): TimelineEntry[] {
  const byId = new Map(linked.map((link) => [link.event.id, link]));
  const linkOf = (event: Placed): LinkedEvent => byId.get(event.id) as LinkedEvent;
  const events = place(linked.map((link) => link.event));
  const parents = parentThreads(events);
  const subject = (event: Placed): string => {
    if (event.fact.type.startsWith('tool.')) return event.call_id ?? event.id;
    return event.call_id && event.fact.type !== 'instruction.loaded' ? event.call_id : happening(event);
  };

  return [...groupBy(events, subject)].map(([key, group]): TimelineEntry => {
    const [call] = fuseCalls(group);
    const lead = call?.cited ?? leadOf(group);
    const [first = lead] = group;
    const { kind, basis, grade } = linkOf(lead);
    const [label, status] = call ? [describeCall(call, run), call.status] : describeFact(lead.fact);
    const thread = firstOf(group, (event) => event.thread_id) ?? null;
    const timed = call?.completed && call.completed !== first && group.some(hasClock);
    return {
      id: stableId(run.id, key),
      at: isoTime(first.at),
      duration_ms: timed ? (call.completed?.at ?? first.at) - first.at : null,
      thread_id: thread,
      parent_thread_id: (thread !== null && parents.get(thread)) || null,
      stage: lead.fact.type === 'instruction.loaded' ? 'instructions' : STAGE_OF_LINK[kind],
      label,
      tool: call?.tool ?? null,
      steps: [...(call?.steps ?? [])],
      status,
      exit_code: call?.exitCode ?? null,
      grade: group.some((event) => event.grade === 'observed') ? 'observed' : lead.grade,
      link: { kind, basis, grade },
      evidence: group.map((event) => ({
        event_id: event.id,
        type: event.fact.type,
        channel: event.channel,
        source_id: linkOf(event).event.source_id,
        locator: event.position,
        time_source: event.time_source,
      })),
    };
  });
}
