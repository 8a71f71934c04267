// The format of OpenCode's OTLP. All spans are recognised, but of a thousand a turn few give events.
import type { TelemetryRecord } from '../../../core/agents.js';
import { type Fact, type Fields, type Format, embedded, fields, text } from '../../../core/index.js';
import { AGENT } from './folders.js';
import { SHELL_TOOL, SKILL_TOOL, TASK_TOOL, callIdOf, isQuestionTool, returnOf, startOf } from './tools.js';

interface SpanState {
  /** The latest calls, each as its session, its own id and its message. */
  calls: [session: string, call: string, message: string][];
}

const REMEMBERED_CALLS = 64;

const millisOf = (nanos: string | undefined): number | undefined => (nanos ? Number(nanos.slice(0, -6)) : undefined);

/** `Tool.execute` has no arguments. Its status is OK for a non-zero exit, and shows a refusal as an error. */
function bareCall(tool: string, status: TelemetryRecord['status']): [start: Fact, end?: Fact] {
  if (tool === SKILL_TOOL)
    return [{ type: 'skill.requested' }, status === 'ok' ? { type: 'skill.activated', mode: 'tool' } : undefined];
  const succeeded = status === 'ok' && tool !== SHELL_TOOL && tool !== TASK_TOOL;
  return [
    { type: 'tool.started', tool, opaque: true, question: isQuestionTool(tool) || undefined },
    { type: 'tool.completed', tool, opaque: true, status: succeeded ? 'ok' : 'unknown' },
  ];
}

export const opencodeTelemetry: Format<SpanState> = {
  name: 'opencode-otel',
  version: 2,
  agent: AGENT,
  channel: 'otel',
  capabilities: {
    stages: ['activation', 'instructions', 'resources', 'execution', 'artifacts'],
    exit_codes: true,
    turn_ends: false,
    // The other facts depend on `experimental.openTelemetry`.
    process: { shows: ['question_tools'], since: 2 },
    blind_spots: [
      'Without `experimental.openTelemetry` in its config, no span names a skill or shows an argument.',
      'It shows no turns, no tokens and no skill that was typed as a command.',
    ],
  },
  begin: () => ({ calls: [] }),
  recognises: ({ resource }) =>
    fields(resource)['service.name'] === 'opencode' || 'opencode.client' in fields(resource),

  read(record: Fields, { state, emit }) {
    const { name, attributes, resource, start_ns, end_ns, status } = record as TelemetryRecord;
    const session_id = text(attributes['session.id']);
    if (session_id === undefined) return;
    const [start, end] = [millisOf(start_ns), millisOf(end_ns)];
    const common = { session_id, agent_version: text(resource['service.version']) };
    const report = (call_id: string, first: Fact, last: readonly Fact[]): void => {
      emit({ ...common, key: `${name}/${call_id}`, call_id, fact: first, time: start });
      for (const fact of last) emit({ ...common, key: `${name}/${call_id}`, call_id, fact, time: end });
    };

    if (name === 'Tool.execute') {
      const [tool, call, message] = ['tool.name', 'tool.call_id', 'message.id'].map((key) => text(attributes[key]));
      if (!tool || !call || !message) return;
      state.calls = [...state.calls.slice(1 - REMEMBERED_CALLS), [session_id, call, message]];
      const [first, last] = bareCall(tool, status);
      report(callIdOf(message, call), first, last ? [last] : []);
    } else if (name === 'ai.toolCall') {
      // This span has the arguments but no message. The span encloses `Tool.execute`, and so is sent just after it.
      const [tool, call] = [text(attributes['ai.toolCall.name']), text(attributes['ai.toolCall.id'])];
      const message = state.calls.findLast(([session, id]) => session === session_id && id === call)?.[2];
      if (!tool || !call || !message || attributes['ai.toolCall.args'] === undefined) return;
      const [input, result] = [embedded(attributes['ai.toolCall.args']), embedded(attributes['ai.toolCall.result'])];
      const last = 'output' in result ? returnOf(tool, input, result) : [];
      report(callIdOf(message, call), startOf(tool, input, undefined), last);
    } else if (name === 'ai.streamText.doStream') {
      const parent = text(attributes['ai.request.headers.x-parent-session-id']);
      if (parent === undefined) return;
      const fact: Fact = { type: 'thread.started', parent_thread_id: parent };
      emit({ ...common, key: session_id, session_id: parent, thread_id: session_id, fact, time: start });
    }
  },
};
