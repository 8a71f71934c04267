import { Rejection } from '../../../core/util/errors.js';
import { type Fact, type FactOf, SKILL_NAME, type Step } from '../../../core/model/facts.js';
import { instant } from '../../../core/util/json.js';
import { UNKNOWN_FOLDER, resolvePath } from '../../../core/util/paths.js';
import { type CallStatus, STAGES } from '../../../core/model/vocabulary.js';
import type { Format } from '../../../core/plugin/adapter.js';
import { parseCommand } from '../../../core/shell/parse-command.js';
import { type Envelope, envelopeSchema } from './envelope.js';

type Payload = NonNullable<Envelope['payload']>;

interface Told {
  envelope: Envelope;
  payload: Payload;
  skill: string | undefined;
  dir: string | undefined;
  hashPrompt(this: void, prompt: string): string;
}

function needed<Value>(value: Value | null | undefined, field: string): Value {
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

const pathOf = ({ payload }: Told, folder?: string | null): string =>
  resolvePath(needed(payload.path, 'payload.path'), folder ?? undefined);

function callOf({ envelope, payload, skill }: Told): Omit<FactOf<'tool.started'>, 'type'> {
  const cwd = payload.cwd ?? envelope.project ?? UNKNOWN_FOLDER;
  const steps = payload.command ? parseCommand(payload.command, cwd) : undefined;
  return {
    tool: payload.tool ?? payload.tool_name ?? undefined,
    steps,
    skill,
    cwd_assumed: (steps && !payload.cwd) || undefined,
  };
}

const completed = (told: Told, step?: Step, status = statusOf(told.payload)): Fact => ({
  type: 'tool.completed',
  ...callOf(told),
  ...(step && { steps: [step] }),
  status,
  exit_code: told.payload.exit_code ?? undefined,
});

function verification({ envelope, payload, skill }: Told): Fact {
  const status = statusOf(payload);
  if (payload.passed == null && status !== 'ok' && status !== 'failed')
    throw new Rejection('payload.passed: say whether it passed');
  const by = [payload.by, envelope.source?.adapter].find((name) => name && SKILL_NAME.test(name));
  return { type: 'outcome.verified', skill, passed: payload.passed ?? status === 'ok', by: by ?? 'api' };
}

const REASONS = ['unknown_skill', 'barred', 'denied', 'malformed', 'unreadable'] as const;

const FACTS: Record<Envelope['event_type'], (told: Told) => Fact> = {
  'session.started': () => ({ type: 'session.started' }),
  'session.ended': () => ({ type: 'session.ended' }),
  'turn.started': ({ payload, hashPrompt }) => ({
    type: 'turn.started',
    prompt_hash: payload.prompt ? hashPrompt(payload.prompt) : undefined,
  }),
  'turn.completed': () => ({ type: 'turn.ended', status: 'completed' }),
  'turn.interrupted': () => ({ type: 'turn.ended', status: 'interrupted' }),
  'turn.failed': () => ({ type: 'turn.ended', status: 'failed' }),
  'subagent.started': ({ envelope, payload }) => {
    needed(envelope.thread_id, 'thread_id');
    return { type: 'thread.started', parent_thread_id: payload.parent_thread_id?.toString() };
  },
  'skill.offered': ({ skill, dir }) => ({
    type: 'skills.offered',
    skills: [{ name: needed(skill, 'skill.name'), dir }],
  }),
  'skill.requested': ({ skill }) => ({ type: 'skill.requested', skill: needed(skill, 'skill.name') }),
  'skill.activated': ({ envelope, payload, skill, dir }) =>
    envelope.evidence?.grade === 'inferred'
      ? { type: 'skill.suspected', skill: needed(skill, 'skill.name') }
      : { type: 'skill.activated', skill: needed(skill, 'skill.name'), mode: payload.mode ?? 'unknown', dir },
  'skill.failed': ({ payload, skill }) => ({
    type: 'skill.failed',
    skill: needed(skill, 'skill.name'),
    mode: payload.mode ?? 'unknown',
    reason: REASONS.find((reason) => reason === payload.reason) ?? 'error',
  }),
  'instruction.loaded': ({ skill, dir }) => ({ type: 'instruction.loaded', skill: needed(skill, 'skill.name'), dir }),
  'resource.read': (told) => completed(told, { reads: [pathOf(told, told.dir)] }),
  'resource.executed': (told) => completed(told, { script: pathOf(told, told.dir) }),
  'tool.started': (told) => ({ type: 'tool.started', ...callOf(told) }),
  'tool.completed': (told) => completed(told),
  'tool.failed': (told) => completed(told, undefined, 'failed'),
  'artifact.written': (told) => completed(told, { writes: [pathOf(told, told.envelope.project)] }),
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
  version: 1,
  agent: 'api',
  channel: 'api',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: false,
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
