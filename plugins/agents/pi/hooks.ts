// The rows that sri's extension forwards: `{at, hook, session_id, cwd, event}`, where `event` is pi's own.
// Live, each row is read alone, so the extension adds `turn`, `call` and `result_at`. A log that lacks those has the same
// facts in its earlier rows.
import { type Format, fields, instant, integer, Rejection, text } from '../../../core/index.js';
import { AGENT } from './folder.js';
import { type Conversation, MESSAGE_READERS, type Message, beginCall } from './messages.js';
import { CAPABILITIES } from './session.js';

export const piHooks: Format<Record<string, Conversation>> = {
  name: 'pi-hooks',
  version: 1,
  agent: AGENT,
  channel: 'hook',
  capabilities: {
    ...CAPABILITIES,
    blind_spots: [...CAPABILITIES.blind_spots, 'The tokens that a compaction uses are not reported.'],
  },
  begin: () => ({}),
  recognises: (row) => typeof row.hook === 'string' && typeof row.session_id === 'string' && 'event' in row,

  read(row, context) {
    const [session_id, cwd, time] = [text(row.session_id), text(row.cwd), instant(row.at)];
    if (session_id === undefined || session_id in {}) throw new Rejection('it has no session_id');
    const conversation = (context.state[session_id] ??= { calls: {} });
    const message = fields(fields(row.event).message);
    const emit: Message['emit'] = (name, fact, more) =>
      context.emit({
        key: `${session_id}/${integer(message.timestamp) ?? time}/${name}`,
        fact,
        session_id,
        turn_id: /^(session|skills)\./.test(fact.type) ? undefined : conversation.turn,
        project: cwd,
        time,
        ...more,
      });
    if (row.hook === 'session_start') emit('', { type: 'session.started' }, { key: session_id });
    // A reload of the extensions is announced as a shutdown too.
    if (row.hook === 'session_shutdown' && fields(row.event).reason !== 'reload') emit('', { type: 'session.ended' });
    if (row.hook !== 'message_end') return;
    const read = { message, conversation, cwd, hashPrompt: context.hashPrompt, emit };
    conversation.turn = integer(row.turn)?.toString() ?? conversation.turn;
    conversation.resultAt ??= integer(row.result_at);
    beginCall(read, fields(row.call).response_at, fields(row.call));
    MESSAGE_READERS.get(message.role)?.(read);
  },
};
