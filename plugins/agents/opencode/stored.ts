// One session as OpenCode keeps it. A record is a message with its parts: `{session, root, info, parts}`, in order.
import { PROCESS_FACTS, STAGES } from '../../../core/agents.js';
import { type Format, endsOnQuestion, fields, list, Rejection, text } from '../../../core/index.js';
import { AGENT } from './folders.js';
import {
  isCompaction,
  locationOf,
  readRequest,
  readResponse,
  readSessionStart,
  readToolPart,
  sessionOf,
} from './messages.js';

export const opencodeStored: Format<{ turn?: string }> = {
  name: 'opencode',
  version: 2,
  agent: AGENT,
  channel: 'transcript',
  capabilities: {
    stages: STAGES.filter((stage) => stage !== 'discovery'),
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 2 },
    blind_spots: [
      'The list of skills that the model was offered is not stored.',
      'A skill typed as a command is known only by the footer that OpenCode puts under its text.',
    ],
  },
  begin: () => ({}),
  // These records are put together by sri, and are never the lines of a file.
  recognises: () => false,

  read(record, context) {
    const { state } = context;
    const [info, parts] = [fields(record.info), list(record.parts).map(fields)];
    const [id, sessionId] = [text(info.id), text(fields(record.session).id)];
    if (id === undefined || sessionId === undefined) throw new Rejection('the message or its session has no `id`');
    const session = { ...sessionOf(sessionId, fields(record.session)), root: text(record.root) };
    const place = locationOf(session, state.turn, context);
    if (info.role === 'assistant') {
      for (const part of parts) if (part.type === 'tool') readToolPart(place, id, part);
      const answer = text(parts.findLast((part) => part.type === 'text')?.text);
      readResponse(place, id, info, endsOnQuestion(answer ?? ''));
    } else if (info.role !== 'user') context.unknown(info.role);
    else if (!isCompaction(parts)) {
      if (state.turn === undefined) readSessionStart(place);
      state.turn = id;
      readRequest(place, id, info, parts, 'unseen');
    }
  },
};
