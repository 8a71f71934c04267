// Takes the vendors' prose out of what an agent wrote. Ids, times, paths and the shape of each row stay as they were.
import { readdirSync } from 'node:fs';
import { release } from 'node:os';
import { join } from 'node:path';

const OMITTED = '[omitted]';
const OWN_SKILLS = ['skills', 'personal', 'plugin'].flatMap((dir) =>
  readdirSync(join(import.meta.dirname, 'nursery', dir)),
);

// Prose that an agent wraps around a script's own text, in any channel.
const WRAPPERS = /<(note|local-command-caveat)>[^<]*<\/\1>/g;
const NOTICE = /(\[SYSTEM NOTIFICATION[^\]]*\])[^]*?(?=<task-notification>)/;
const OPENINGS = /(Async agent launched|\[Subagent hand-back\])[^]*/;

function mapStrings(value, change) {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

const withoutProse = (value) => mapStrings(value, (text) => (text.length > 40 && text.includes(' ') ? OMITTED : text));

/** One example of each list, and no schemas. */
function sample(value) {
  if (Array.isArray(value)) return value.slice(0, 1).map(sample);
  if (value === null || typeof value !== 'object') return withoutProse(value);
  const isSchema = (key) => /schema$|^(parameters|format|top_level_tools)$/.test(key);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, isSchema(key) ? {} : sample(item)]));
}

export function scrubAnywhere(value) {
  return mapStrings(value, (text) =>
    text
      .replace(WRAPPERS, `<$1>${OMITTED}</$1>`)
      .replace(NOTICE, `$1 ${OMITTED}\n`)
      .replace(OPENINGS, `$1 ${OMITTED}`)
      .replaceAll(release(), '6.0.0'),
  );
}

const CLAUDE_FACTS = new Set(['invoked_skills', 'queued_command', 'unknown_command_fallback', 'dynamic_skill']);

export function claudeRow(row) {
  if (row.type.startsWith('api-request')) return sample(row);
  if (row.attachment) {
    return { ...row, attachment: claudeAttachment(row.attachment), rendered: mapStrings(row.rendered, () => OMITTED) };
  }
  const isVendorPrompt =
    row.isCompactSummary || (row.isMeta && !JSON.stringify(row.message).match(/Base directory|<[a-z-]+>/));
  return isVendorPrompt ? { ...row, message: withoutProse(row.message) } : row;
}

function claudeAttachment(attachment) {
  if (CLAUDE_FACTS.has(attachment.type)) return attachment;
  if (attachment.type !== 'skill_listing') return sample(attachment);
  const lines = attachment.content.split('\n');
  const describe = (name) =>
    OWN_SKILLS.includes(name.split(':').at(-1))
      ? lines.find((line) => line.startsWith(`- ${name}:`))
      : `- ${name}: ${OMITTED}`;
  return { ...attachment, content: attachment.names.map(describe).join('\n') };
}

const skillList = (text) => text.replace(/(## Skills\n)[^]*?(### Skill roots)/, `$1${OMITTED}\n$2`);
export const kindsOf = (item) => item.internal_chat_message_metadata_passthrough?.content_item_kinds ?? [];

export const codexRow = (row) => ({ ...row, payload: codexPayload(row.type, row.payload) });

function codexPayload(type, payload) {
  if (type === 'session_meta') return { ...payload, base_instructions: withoutProse(payload.base_instructions) };
  if (type === 'response_item') return codexItem(payload);
  if (type === 'turn_context' || payload.type === 'thread_settings_applied') return sample(payload);
  if (type === 'compacted') {
    return { ...payload, message: OMITTED, replacement_history: payload.replacement_history?.map(codexItem) };
  }
  if (type !== 'world_state') return payload;
  const { state } = payload;
  const skills = state.host_skills?.body && {
    host_skills: { ...state.host_skills, body: skillList(state.host_skills.body) },
  };
  return { ...payload, state: { ...sample(state), ...skills } };
}

function codexItem(item) {
  if (item.type === 'additional_tools') return sample(item);
  if (item.type !== 'message' || item.role === 'assistant') return item;
  const content = item.content.map((part, index) => {
    if (item.role === 'user' && /^(user|skills)\./.test(kindsOf(item)[index])) return part;
    if (part.text.includes('### Skill roots')) return { ...part, text: skillList(part.text) };
    const tag = /^<([a-z_ ]+)>/.exec(part.text)?.[1];
    return { ...part, text: tag ? `<${tag}>${OMITTED}</${tag}>` : OMITTED };
  });
  return { ...item, content };
}

const SESSION_CONTEXT = /^<session_context>[^]*?(- \*\*Workspace Directories:\*\*\n.*\n)[^]*/;

export function geminiRow(row) {
  const toolCalls = row.toolCalls?.map((call) => ({ ...call, description: OMITTED }));
  return mapStrings({ ...row, toolCalls }, (text) =>
    text.replace(SESSION_CONTEXT, `<session_context>\n${OMITTED}\n$1</session_context>`),
  );
}

/** Of a system prompt, only the list of skills stays, without the descriptions of the vendor's own. */
function listOnly(prompt) {
  const list = /<available_skills>\n[^]*<\/available_skills>/.exec(
    prompt.slice(prompt.lastIndexOf('<available_skills>\n')),
  );
  const own = list?.[0].replace(
    /<description>[^<]*(<\/description>\s*<location>builtin)/g,
    `<description>${OMITTED}$1`,
  );
  return [OMITTED, own ?? []].flat().join('\n');
}

export function copilotRow(row) {
  if (row.type === 'system.message') return { ...row, data: { role: 'system', content: listOnly(row.data.content) } };
  return /^(model\.|session\.(shutdown|compaction))/.test(row.type) ? { ...row, data: sample(row.data) } : row;
}

function piMessage(message) {
  if (message?.role !== 'system') return message;
  const skills = message.sections?.skills && listOnly(message.sections.skills);
  return { ...sample(message), sections: { ...withoutProse(message.sections), skills } };
}

/** A row of a session file, or of the extension's log. */
export const piRow = (row) => ({
  ...row,
  message: piMessage(row.message),
  systemMessage: piMessage(row.systemMessage),
  event: row.event && { ...row.event, message: piMessage(row.event.message) },
});
