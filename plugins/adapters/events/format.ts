// Turns each event envelope into a fact.
import { endsOnQuestion } from '../../../core/facts/questions.js';
import { subagentOf } from '../../../core/facts/subagents.js';
import { hasPurpose, summaryField } from '../../../core/facts/summaries.js';
import { Rejection } from '../../../core/util/errors.js';
import { type Fact, type FactOf, SKILL_NAME, type Step, type Subagent } from '../../../core/model/facts.js';
import { instant } from '../../../core/util/json.js';
import { UNKNOWN_FOLDER, resolvePath } from '../../../core/util/paths.js';
import { type CallStatus, STAGES } from '../../../core/model/vocabulary.js';
import type { Format } from '../../../core/plugin/adapter.js';
import { parseCommand } from '../../../core/shell/parse-command.js';
import { type Envelope, envelopeSchema } from './envelope.js';

type Payload = NonNullable<Envelope['payload']>;

interface ParsedEvent {
  envelope: Envelope;
  payload: Payload;
  skill: string | undefined;
  dir: string | undefined;
  hashPrompt(this: void, prompt: string): string;
}

function required<Value>(value: Value | null | undefined, field: string): Value {
  if (value == null) throw new Rejection(`${field}: this type of event needs it`);
  return value;
}

const STATUS_WORDS = new Map<string, CallStatus>([
  ...['ok', 'success', 'succeeded', 'completed', 'passed', 'verified'].map((word) => [word, 'ok'] as const),
  ...['failed', 'failure', 'error'].map((word) => [word, 'failed'] as const),
  ['denied', 'denied'],
  ['unknown', 'unknown'],
]);

function statusOf({ status, exit_code }: Payload): CallStatus {
  if (exit_code) return 'failed';
  const known = STATUS_WORDS.get(status?.toLowerCase() ?? 'ok');
  if (!known) throw new Rejection(`payload.status: expected one of ${[...STATUS_WORDS.keys()].join(', ')}`);
  return known;
}

const pathOf = ({ payload }: ParsedEvent, folder?: string | null): string =>
  resolvePath(required(payload.path, 'payload.path'), folder ?? undefined);

function subagentFrom({ type, role, focus, description }: NonNullable<Payload['subagent']>): Subagent {
  const read = subagentOf({ type: type ?? undefined, description: description ?? undefined });
  const known = role ?? read.role;
  return {
    type: read.type,
    role: known,
    focus: known === 'review' ? (focus ?? read.focus) : undefined,
    fixes: known === 'implement' ? read.fixes : undefined,
  };
}

function callOf({ envelope, payload, skill }: ParsedEvent): Omit<FactOf<'tool.started'>, 'type'> {
  const cwd = payload.cwd ?? envelope.project ?? UNKNOWN_FOLDER;
  const steps = payload.command ? parseCommand(payload.command, cwd) : undefined;
  return {
    tool: payload.tool ?? payload.tool_name ?? undefined,
    steps,
    skill,
    cwd_assumed: (steps && !payload.cwd) || undefined,
    subagent: payload.subagent && subagentFrom(payload.subagent),
    question: payload.question || undefined,
    todo: payload.todo,
  };
}

function completed(event: ParsedEvent, step?: Step, status = statusOf(event.payload)): Fact {
  const [call, { exit_code, refused, output }] = [callOf(event), event.payload];
  return {
    type: 'tool.completed',
    ...call,
    ...(step && { steps: [step] }),
    ...(refused ? { status: 'denied', refused } : { status }),
    exit_code: exit_code ?? undefined,
    ...(hasPurpose(call.steps) && summaryField(output ?? '')),
  };
}

function verification({ envelope, payload, skill }: ParsedEvent): Fact {
  const status = statusOf(payload);
  if (payload.passed == null && status !== 'ok' && status !== 'failed')
    throw new Rejection('payload.passed: say whether it passed');
  const by = [payload.by, envelope.source?.adapter].find((name) => name && SKILL_NAME.test(name));
  return { type: 'outcome.verified', skill, passed: payload.passed ?? status === 'ok', by: by ?? 'api' };
}

const REASONS = ['unknown_skill', 'barred', 'denied', 'malformed', 'unreadable'] as const;

const FACTS: Record<Envelope['event_type'], (event: ParsedEvent) => Fact> = {
  'session.started': () => ({ type: 'session.started' }),
  'session.ended': () => ({ type: 'session.ended' }),
  'turn.started': ({ payload, hashPrompt }) => ({
    type: 'turn.started',
    prompt_hash: payload.prompt ? hashPrompt(payload.prompt) : undefined,
  }),
  'turn.completed': ({ payload }) => ({
    type: 'turn.ended',
    status: 'completed',
    question: (payload.question ?? endsOnQuestion(payload.message ?? '')) || undefined,
  }),
  'turn.interrupted': () => ({ type: 'turn.ended', status: 'interrupted' }),
  'turn.failed': () => ({ type: 'turn.ended', status: 'failed' }),
  'subagent.started': ({ envelope, payload }) => {
    required(envelope.thread_id, 'thread_id');
    return { type: 'thread.started', parent_thread_id: payload.parent_thread_id?.toString() };
  },
  'skill.offered': ({ skill, dir }) => ({
    type: 'skills.offered',
    skills: [{ name: required(skill, 'skill.name'), dir }],
  }),
  'skill.requested': ({ skill }) => ({ type: 'skill.requested', skill: required(skill, 'skill.name') }),
  'skill.activated': ({ envelope, payload, skill, dir }) =>
    envelope.evidence?.grade === 'inferred'
      ? { type: 'skill.suspected', skill: required(skill, 'skill.name') }
      : { type: 'skill.activated', skill: required(skill, 'skill.name'), mode: payload.mode ?? 'unknown', dir },
  'skill.failed': ({ payload, skill }) => ({
    type: 'skill.failed',
    skill: required(skill, 'skill.name'),
    mode: payload.mode ?? 'unknown',
    reason: REASONS.find((reason) => reason === payload.reason) ?? 'error',
  }),
  'instruction.loaded': ({ skill, dir }) => ({ type: 'instruction.loaded', skill: required(skill, 'skill.name'), dir }),
  'resource.read': (event) => completed(event, { reads: [pathOf(event, event.dir)] }),
  'resource.executed': (event) => completed(event, { script: pathOf(event, event.dir) }),
  'tool.started': (event) => ({ type: 'tool.started', ...callOf(event) }),
  'tool.completed': (event) => completed(event),
  'tool.failed': (event) => completed(event, undefined, 'failed'),
  'artifact.written': (event) => completed(event, { writes: [pathOf(event, event.envelope.project)] }),
  'model.responded': ({ payload }) => ({
    type: 'model.responded',
    model: payload.model ?? undefined,
    input_tokens: payload.input_tokens ?? undefined,
    cached_tokens: payload.cached_tokens ?? undefined,
    output_tokens: payload.output_tokens ?? undefined,
  }),
  'outcome.reported': ({ payload }) => ({
    type: 'turn.ended',
    status: payload.status === 'interrupted' ? 'interrupted' : statusOf(payload) === 'failed' ? 'failed' : 'completed',
  }),
  'outcome.verified': verification,
};

export const envelopeFormat: Format<null> = {
  name: 'events',
  version: 2,
  agent: 'api',
  channel: 'api',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: false,
    // A producer need not report subagents, questions or to-do lists, so their absence proves nothing.
    process: { shows: ['command_purposes'], since: 2 },
    blind_spots: ['It shows only what its producer sends.'],
  },
  begin: () => null,
  recognises: (record) => record.event_id !== undefined && typeof record.event_type === 'string',

  read(record, { emit, hashPrompt }) {
    const parsed = envelopeSchema.safeParse(record);
    if (!parsed.success)
      throw new Rejection(parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; '));
    const envelope = parsed.data;
    const { source } = envelope;
    const dir = envelope.skill?.path ? resolvePath(envelope.skill.path).replace(/\/SKILL\.md$/i, '') : undefined;
    const agent = (source?.agent ?? source?.adapter)?.trim().replace(/\s+/g, '-');
    const isCall = /^(tool\.|skill\.(requested|activated|failed))/.test(envelope.event_type);
    emit({
      key: `${source?.adapter ?? ''}/${envelope.event_id}`,
      fact: FACTS[envelope.event_type]({
        envelope,
        payload: envelope.payload ?? {},
        skill: envelope.skill?.name,
        dir,
        hashPrompt,
      }),
      agent,
      agent_version: source?.agent ? undefined : source?.adapter_version?.toString(),
      session_id: String(envelope.session_id),
      thread_id: envelope.thread_id?.toString(),
      turn_id: envelope.turn_id?.toString(),
      call_id: isCall ? envelope.call_id?.toString() : undefined,
      project: envelope.project ?? undefined,
      time: instant(envelope.occurred_at),
      grade: envelope.evidence?.grade ?? undefined,
    });
  },
};
