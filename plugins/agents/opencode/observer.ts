// The plugin that runs inside OpenCode. The installer writes out the source of `observer`, so that function may use
// nothing from outside itself. OpenCode waits for a hook and fails the user's turn if it throws: none does either.
import type { RowSender } from '../../../core/agents.js';

/** The little that is looked at in a session, a message or a part. */
interface Item {
  id: string;
  sessionID: string;
  messageID?: string;
  parentID?: string;
  version?: string;
  directory?: string;
  role?: string;
  type?: string;
  tool?: string;
  text?: string;
  finish?: string;
  time?: { created?: number; completed?: number };
  state?: { status?: string };
  metadata?: { compaction_continue?: boolean };
}

interface BusEvent {
  type: string;
  properties: { info: Item; part: Item };
}

/** What a row needs from earlier ones, since sri reads each alone. */
interface Memory {
  session?: Partial<Item>;
  turn?: string;
  /** The message by which a compaction carries the turn on. */
  bridge?: string;
  command?: string;
  listing?: string;
  /** The latest text in the session. */
  said?: Pick<Item, 'messageID' | 'text'>;
}

type Hooks = Record<string, (input: never, output: never) => Promise<void>>;

export function observer(sender: RowSender): (context?: { directory?: string }) => Promise<Hooks> {
  const MAX_SESSIONS = 1000;
  const UNREAD = new Set(
    'attachments content diagnostics diff display filediff files newString oldString preview title url'.split(' '),
  );

  const memories = new Map<string, Memory>();
  const running = new Set<string>();

  function memoryOf(id: string): Memory {
    const memory = memories.get(id) ?? {};
    memories.delete(id);
    memories.set(id, memory);
    if (memories.size > MAX_SESSIONS) memories.delete(memories.keys().next().value as string);
    return memory;
  }

  /** Brings the memory up to date, and gives it back if the event is worth sending. */
  function follow({ type, properties: { info, part } }: BusEvent): Memory | undefined {
    if (type === 'session.created' || type === 'session.updated') {
      const memory = memoryOf(info.id);
      const { parentID, version, directory, time } = info;
      memory.session = { parentID, version, directory, time: { created: time?.created } };
      return type === 'session.created' ? memory : undefined;
    }
    if (type === 'message.updated' && info.role === 'assistant') {
      const memory = memoryOf(info.sessionID);
      if (info.time?.completed) return memory;
      if (info.parentID !== memory.bridge) memory.turn = info.parentID;
    }
    if (type !== 'message.part.updated') return undefined;
    if (part.type === 'compaction' || part.metadata?.compaction_continue)
      memoryOf(part.sessionID).bridge = part.messageID;
    if (part.type === 'text') memoryOf(part.sessionID).said = { messageID: part.messageID, text: part.text };
    if (part.type !== 'tool' || part.state?.status === 'pending') return undefined;
    // A running command is reported again with each piece of its output.
    if (part.state?.status !== 'running') running.delete(part.id);
    else if (running.has(part.id)) return undefined;
    else running.add(part.id);
    return memoryOf(part.sessionID);
  }

  const quietly =
    <Input, Output>(hook: (input: Input, output: Output) => void) =>
    async (input: Input, output: Output): Promise<void> => {
      try {
        hook(input, output);
      } catch {}
    };

  return async (context) => {
    function send(hook: string, { session, turn }: Memory, row: object, tool?: string): void {
      const unread = (key: string): boolean =>
        UNREAD.has(key) || (key === 'output' && tool !== undefined && tool !== 'bash' && tool !== 'skill');
      const whole = { at: Date.now(), hook, directory: context?.directory, session, turn, ...row };
      sender.send(JSON.stringify(whole, (key, value: unknown) => (unread(key) ? undefined : value)));
    }

    return {
      event: quietly((input: { event: BusEvent }) => {
        const memory = follow(input.event);
        if (!memory) return;
        const { info, part } = input.event.properties;
        // Only a turn's last message is sent, for sri to tell whether it asks the user something.
        const isLast = info?.finish !== undefined && info.finish !== 'tool-calls' && memory.said?.messageID === info.id;
        send('event', memory, { input, answer: isLast ? memory.said?.text : undefined }, part?.tool);
      }),
      'command.execute.before': quietly((input: { sessionID: string; command: string }) => {
        memoryOf(input.sessionID).command = input.command;
      }),
      'chat.message': quietly((input: { sessionID: string }, output: object) => {
        const memory = memoryOf(input.sessionID);
        const typed = memory.command;
        memory.command = undefined;
        send('chat.message', memory, { command: typed, input, output });
      }),
      'experimental.chat.system.transform': quietly(
        ({ sessionID }: { sessionID?: string }, output: { system: string[] }) => {
          const system = output.system.join('\n');
          const listing = /^<available_skills>\n[^]*<\/available_skills>/.exec(
            system.slice(system.lastIndexOf('<available_skills>\n')),
          )?.[0];
          if (!sessionID || !listing || memoryOf(sessionID).listing === listing) return;
          const memory = Object.assign(memoryOf(sessionID), { listing });
          send('experimental.chat.system.transform', memory, { input: { sessionID }, output: { system: [listing] } });
        },
      ),
      dispose: quietly(sender.flush),
    };
  };
}
