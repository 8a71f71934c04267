// The rows that sri's plugin forwards: `{at, hook, input, output}`, where the last two are a hook's arguments.
// Live, each row is read alone, so the plugin adds `directory`, `session`, `turn` and `command`. A log that lacks
// those has the same facts in its earlier rows.
import { Rejection } from '../../../core/util/errors.js';
import { NAME } from '../../../core/model/facts.js';
import { type Fields, fields, integer, isFields, list, text, texts } from '../../../core/util/json.js';
import { folderOf, isAbsolute, resolvePath } from '../../../core/util/paths.js';
import { STAGES } from '../../../core/model/vocabulary.js';
import type { Format, ReadContext } from '../../../core/plugin/adapter.js';
import { AGENT } from './folders.js';
import {
  type Place,
  type Session,
  placeOf,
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
}

type Context = ReadContext<LogState>;

function required(value: unknown, name: string): string {
  const id = text(value);
  if (id === undefined || id in {}) throw new Rejection(`\`${name}\` is missing or malformed`);
  return id;
}

function placeIn(row: Fields, sessionId: unknown, context: Context): Place {
  const id = required(sessionId, 'sessionID');
  const { sessions, directory } = context.state;
  const known = isFields(row.session) ? sessionOf(id, row.session) : (sessions[id] ?? { id });
  const session = { ...known, directory: known.directory ?? text(row.directory) ?? directory };
  return placeOf(session, text(row.turn), context);
}

function readEvent(row: Fields, { type, properties }: Fields, context: Context): void {
  const [info, part] = [fields(fields(properties).info), fields(fields(properties).part)];
  if (type === 'session.created' || type === 'session.updated') {
    const id = required(info.id, 'info.id');
    context.state.sessions[id] = sessionOf(id, info);
    if (type === 'session.created') readSessionStart(placeIn(row, id, context));
  } else if (type === 'message.updated' && info.role === 'assistant') {
    readResponse(placeIn(row, info.sessionID, context), required(info.id, 'info.id'), info);
  } else if (type === 'message.part.updated' && part.type === 'tool') {
    // The tool hooks name no message and are silent when a tool fails, so calls are taken from here alone.
    readToolPart(placeIn(row, part.sessionID, context), required(part.messageID, 'messageID'), part);
  }
}

function readChatMessage(row: Fields, { message, parts }: Fields, context: Context): void {
  const { id, sessionID } = fields(message);
  const place = placeIn(row, sessionID, context);
  const command = text(row.command) ?? context.state.commands[place.session.id];
  delete context.state.commands[place.session.id];
  readRequest(place, required(id, 'message.id'), fields(message), list(parts).map(fields), { command });
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

function tagged(entry: string, tag: string): string | undefined {
  const content = new RegExp(`^ *<${tag}>(.*)</${tag}>$`, 'm').exec(entry)?.[1];
  return content?.replace(/&(amp|lt|gt|quot|#39);/g, (_, name: string) => ENTITIES[name] ?? '');
}

/** The system prompt lists the skills on offer, anew for each request to the model. */
function readListing(row: Fields, sessionId: unknown, system: string, context: Context): void {
  const [from, to] = [system.lastIndexOf('<available_skills>\n'), system.lastIndexOf('</available_skills>')];
  if (from < 0 || to < from || sessionId === undefined) return;
  const skills = system
    .slice(from, to)
    .split('</skill>')
    .flatMap((entry) => {
      const [name, file] = [tagged(entry, 'name'), resolvePath(tagged(entry, 'location') ?? '')];
      return name === undefined ? [] : [{ name, dir: isAbsolute(file) ? folderOf(file) : undefined }];
    });
  const { session, emit } = placeIn(row, sessionId, context);
  emit({ type: 'skills.offered', skills }, `${session.id}/${JSON.stringify(skills)}`, integer(row.at));
}

export const opencodeHooks: Format<LogState> = {
  name: 'opencode-hooks',
  version: 1,
  agent: AGENT,
  channel: 'hook',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: true,
    blind_spots: ['An unknown skill and one that OpenCode cannot parse fail with the same error.'],
  },
  begin: () => ({ sessions: {}, commands: {} }),
  recognises: (row) => typeof row.hook === 'string' && typeof row.at === 'number',

  read(row, context) {
    const [hook, input, output] = [required(row.hook, 'hook'), fields(row.input), fields(row.output)];
    if (hook === 'event') readEvent(row, fields(input.event), context);
    else if (hook === 'chat.message') readChatMessage(row, output, context);
    else if (hook === 'experimental.chat.system.transform') {
      readListing(row, input.sessionID, texts(output.system).join('\n'), context);
    } else if (hook === 'command.execute.before') {
      const command = text(input.command) ?? '';
      if (NAME.test(command)) context.state.commands[required(input.sessionID, 'sessionID')] = command;
    } else if (hook === 'init') context.state.directory = text(input.directory);
  },
};
