// The format of pi's session files. A file is a tree of entries, and the work on every branch of it was really done.
import { STAGES } from '../../../core/agents.js';
import {
  type Capabilities,
  type Fields,
  type Format,
  type ReadContext,
  fields,
  instant,
  integer,
  Rejection,
  text,
} from '../../../core/index.js';
import { AGENT } from './folder.js';
import { type Conversation, MESSAGE_READERS, type Message, usageFact } from './messages.js';

interface SessionState extends Conversation {
  session?: string;
  cwd?: string;
  /** When a fork was made. Earlier entries are copies of its parent's. */
  forkedAt?: number;
}

/** Known kinds of entry that say nothing about skills. */
const IGNORED = 'model_change thinking_level_change custom custom_message context_edit label session_info'.split(' ');
/** Entries for a request to the model that was made beside the conversation. */
const WITH_USAGE = new Set<unknown>(['compaction', 'branch_summary', 'usage']);
const SKIPPED = new RegExp(`^\\{"type":"(?:${IGNORED.join('|')})"`);

export const CAPABILITIES: Capabilities = {
  stages: STAGES,
  exit_codes: true,
  turn_ends: true,
  // An extension may give its subagent, question and to-do tools any name, so their absence proves nothing.
  process: { shows: ['closing_questions', 'command_purposes'], since: 1 },
  blind_spots: [
    'A `/skill:name` that names no skill leaves no record.',
    "The work of an extension's subagent is not part of the session that started it.",
  ],
};

function readHeader(record: Fields, { state, emit }: ReadContext<SessionState>): void {
  const [session_id, cwd, parent] = [record.id, record.cwd, record.parentSession].map(text);
  if (session_id === undefined) throw new Rejection('it has no id');
  const time = instant(record.timestamp);
  Object.assign(state, { session: session_id, cwd, forkedAt: parent === undefined ? undefined : time });
  const forked_from = /Z_([^/\\]+)\.jsonl$/.exec(parent ?? '')?.[1];
  emit({ key: session_id, fact: { type: 'session.started', forked_from }, session_id, project: cwd, time });
}

function readEntry(record: Fields, context: ReadContext<SessionState>): void {
  const { state, hashPrompt } = context;
  const { session: session_id, cwd } = state;
  if (session_id === undefined) throw new Rejection("it comes before the session's header");
  const [message, time] = [fields(record.message), instant(record.timestamp)];
  // An entry's id has only 32 bits, and the first version of the format has none.
  const entry = `${text(record.id) ?? context.position}/${time}/${integer(message.timestamp)}`;
  const isCopy = time !== undefined && time < (state.forkedAt ?? 0);
  const emit: Message['emit'] = (name, fact, more) => {
    // A fork is offered the skills of the list that it copied, so that event is its own.
    const own = fact.type === 'skills.offered';
    context.emit({
      key: own ? `${session_id}/${entry}` : `${entry}/${name}`,
      fact,
      session_id,
      turn_id: own ? undefined : state.turn,
      project: cwd,
      time: own && isCopy ? state.forkedAt : time,
      replayed: isCopy && !own,
      ...more,
    });
  };
  const usage = usageFact(record);
  if (usage) emit('', usage);
  else MESSAGE_READERS.get(message.role)?.({ message, conversation: state, cwd, hashPrompt, emit });
}

export const piSession: Format<SessionState> = {
  name: AGENT,
  version: 1,
  agent: AGENT,
  channel: 'transcript',
  capabilities: CAPABILITIES,
  begin: () => ({ calls: {} }),
  recognises: (record) => record.type === 'session' && typeof record.id === 'string' && typeof record.cwd === 'string',
  skips: (lineStart) => SKIPPED.test(lineStart),

  read(record, context) {
    if (record.type === 'session') readHeader(record, context);
    else if (record.type === 'message' || WITH_USAGE.has(record.type)) readEntry(record, context);
    else if (!IGNORED.includes(record.type as string)) context.unknown(record.type);
  },
};
