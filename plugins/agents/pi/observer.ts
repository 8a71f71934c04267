// The extension that runs inside pi. The installer writes out the source of `observer`, so that function may use nothing
// from outside itself. pi blocks a tool if a handler of `tool_call` throws, so that event is not used.
import type { RowSender } from '../../../core/agents.js';

interface PiMessage {
  role?: string;
  timestamp?: number;
  content?: string | { type?: string; id?: string }[];
  toolCallId?: string;
  sections?: { skills?: string };
}

interface PiContext {
  cwd: string;
  sessionManager: { getSessionId(): string };
}

interface Pi {
  on(hook: string, handler: (event: { message?: PiMessage }, context: PiContext) => void): void;
}

export function observer(sender: RowSender, pi: Pi): void {
  // Images, thoughts, the tools' definitions and their structured results, and the text that an edit writes.
  const UNREAD = new Set('data thinking thinkingSignature toolsAdded details edits'.split(' '));
  const calls = new Map<string | undefined, object>();
  let turn: number | undefined;
  let resultAt: number | undefined;

  /** What a message's row needs from earlier ones, since sri reads each alone. */
  function follow({ role, timestamp = 0, content, toolCallId }: PiMessage): object {
    const known = { turn, result_at: resultAt, call: calls.get(toolCallId) };
    calls.delete(toolCallId);
    if (role === 'toolResult') resultAt = timestamp;
    if (role === 'user' && timestamp > (resultAt ?? -1)) turn = timestamp;
    if (role !== 'assistant' || !Array.isArray(content)) return known;
    resultAt = undefined;
    calls.clear();
    for (const block of content)
      if (block.type === 'toolCall') calls.set(block.id, { ...block, response_at: timestamp });
    return known;
  }

  function withoutUnread(this: object, key: string, value: unknown): unknown {
    if (key === 'sections') return { skills: (value as PiMessage['sections'])?.skills };
    return UNREAD.has(key) || (key === 'content' && 'path' in this) ? undefined : value;
  }

  for (const hook of ['session_start', 'message_end', 'session_shutdown']) {
    pi.on(hook, (event, context) => {
      try {
        const [at, session_id] = [new Date().toISOString(), context.sessionManager.getSessionId()];
        const row = { at, hook, session_id, cwd: context.cwd, ...(event.message && follow(event.message)), event };
        sender.send(JSON.stringify(row, withoutUnread));
        if (hook === 'session_shutdown') sender.flush();
      } catch {}
    });
  }
}
