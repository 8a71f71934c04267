// The rows that sri's plugin forwards: `{at, hook, input, output}`, where the last two are a hook's arguments.
// Live, each row is read alone, so the plugin adds `directory`, `session`, `turn`, `command` and `answer`. A log
// that lacks those has the same facts in its earlier rows.
import { availableSkills, isFields, NAME_PATTERN, STAGES, texts } from '../../../core/agents.js';
import {
  type Fields,
  type Format,
  type ReadContext,
  endsOnQuestion,
  fields,
  integer,
  list,
  Rejection,
  text,
} from '../../../core/index.js';
import { AGENT } from './folders.js';
import {
  type MessageLocation,
  type Session,
  locationOf,
  readRequest,
  readResponse,
  readSessionStart,
  readToolPart,
  sessionOf,
} from './messages.js';

interface LogState {
  directory?: string;
  sessions: Record<string, Session>;
  /** By session: the command whose message comes next. */
  commands: Record<string, string>;
  /** The latest message whose text ends on a question. */
  asking?: string;
}

type Context = ReadContext<LogState>;

function required(value: unknown, name: string): string {
  const id = text(value);
  if (id === undefined || id in {}) throw new Rejection(`\`${name}\` is missing or malformed`);
  return id;
}

function locationIn(row: Fields, sessionId: unknown, context: Context): MessageLocation {
  const id = required(sessionId, 'sessionID');
  const { sessions, directory } = context.state;
  const known = isFields(row.session) ? sessionOf(id, row.session) : (sessions[id] ?? { id });
  const session = { ...known, directory: known.directory ?? text(row.directory) ?? directory };
  return locationOf(session, text(row.turn), context);
}

function readEvent(row: Fields, { type, properties }: Fields, context: Context): void {
  const [info, part] = [fields(fields(properties).info), fields(fields(properties).part)];
  if (type === 'session.created' || type === 'session.updated') {
    const id = required(info.id, 'info.id');
    context.state.sessions[id] = sessionOf(id, info);
    if (type === 'session.created') readSessionStart(locationIn(row, id, context));
  } else if (type === 'message.updated' && info.role === 'assistant') {
    const id = required(info.id, 'info.id');
    const asks = context.state.asking === id || endsOnQuestion(text(row.answer) ?? '');
    readResponse(locationIn(row, info.sessionID, context), id, info, asks);
  } else if (type === 'message.part.updated' && part.type === 'text') {
    const message = text(part.messageID) ?? '';
    if (NAME_PATTERN.test(message) && endsOnQuestion(text(part.text) ?? '')) context.state.asking = message;
    else if (context.state.asking === message) context.state.asking = undefined;
  } else if (type === 'message.part.updated' && part.type === 'tool') {
    // The tool hooks name no message and are silent when a tool fails, so calls are taken from here alone.
    readToolPart(locationIn(row, part.sessionID, context), required(part.messageID, 'messageID'), part);
  }
}

function readChatMessage(row: Fields, { message, parts }: Fields, context: Context): void {
  const { id, sessionID } = fields(message);
  const place = locationIn(row, sessionID, context);
  const command = text(row.command) ?? context.state.commands[place.session.id];
  delete context.state.commands[place.session.id];
  readRequest(place, required(id, 'message.id'), fields(message), list(parts).map(fields), { command });
}

/** The system prompt lists the skills on offer, anew for each request to the model. */
function readListing(row: Fields, sessionId: unknown, system: string, context: Context): void {
  const skills = availableSkills(system)?.skills.map(({ name, dir }) => ({ name, dir }));
  if (!skills || sessionId === undefined) return;
  const { session, emit } = locationIn(row, sessionId, context);
  emit({ type: 'skills.offered', skills }, `${session.id}/${JSON.stringify(skills)}`, integer(row.at));
}

export const opencodeHooks: Format<LogState> = {
  name: 'opencode-hooks',
  version: 2,
  agent: AGENT,
  channel: 'hook',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: true,
    // A plugin that an earlier `sri install` wrote sends no answers, so closing questions may be missed.
    process: { shows: ['subagents', 'question_tools', 'todos', 'command_purposes'], since: 2 },
    blind_spots: ['An unknown skill and one that OpenCode cannot parse fail with the same error.'],
  },
  begin: () => ({ sessions: {}, commands: {} }),
  recognises: (row) => typeof row.hook === 'string' && typeof row.at === 'number' && !('session_id' in row),

  read(row, context) {
    const [hook, input, output] = [required(row.hook, 'hook'), fields(row.input), fields(row.output)];
    if (hook === 'event') readEvent(row, fields(input.event), context);
    else if (hook === 'chat.message') readChatMessage(row, output, context);
    else if (hook === 'experimental.chat.system.transform') {
      readListing(row, input.sessionID, texts(output.system).join('\n'), context);
    } else if (hook === 'command.execute.before') {
      const command = text(input.command) ?? '';
      if (NAME_PATTERN.test(command)) context.state.commands[required(input.sessionID, 'sessionID')] = command;
    } else if (hook === 'init') context.state.directory = text(input.directory);
  },
};
