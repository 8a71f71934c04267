// Reads pi's messages. A session file and the extension's events hold the same ones.
import {
  availableSkills,
  closingQuestion,
  folderOf,
  isSkillFile,
  NAME_PATTERN,
  skillTextFacts,
  stableId,
} from '../../../core/agents.js';
import { type Draft, type Fact, type Fields, fields, integer, list, resolvePath, text } from '../../../core/index.js';
import { type OpenCall, describeCall, openCall, resultOf } from './tools.js';

/** What carries over from one message of a session to the next. */
export interface Conversation {
  turn?: string;
  /** The time of the last tool result, until the model has answered it. */
  resultAt?: number;
  /** By the provider's id: the calls that await their result. */
  calls: Record<string, OpenCall & { id: string }>;
}

export interface Message {
  message: Fields;
  conversation: Conversation;
  cwd: string | undefined;
  hashPrompt(this: void, prompt: string): string;
  /** `name` tells the fact from others of its type in the message. */
  emit(this: void, name: string, fact: Fact, more?: Partial<Draft>): void;
}

const textOf = (content: unknown): string =>
  text(content) ??
  list(content)
    .flatMap((block) => text(fields(block).text) ?? [])
    .join('\n');

function readSystem({ message, emit }: Message): void {
  const { skills } = fields(message.sections);
  const offer = availableSkills(text(skills) ?? textOf(message.content));
  if (offer) emit('', offer);
}

const INJECTED = /^<skill name="([^"\n]+)" location="([^"\n]+)">\n(?:References are relative to .*\n)?/;
const INJECTED_END = /\n<\/skill>(?:\n\n|$)/;

/** pi stores `/skill:name words` as the skill's text, followed by the words. */
function typedSkill(prompt: string): { skill: string; dir: string; body: string; typed: string } | undefined {
  const [head, skill = '', location = ''] = INJECTED.exec(prompt) ?? [];
  const end = head === undefined ? null : INJECTED_END.exec(prompt);
  if (head === undefined || !end) return undefined;
  const file = resolvePath(location);
  return {
    skill,
    // A skill that is a lone Markdown file has no folder of its own.
    dir: isSkillFile(file) ? folderOf(file) : file,
    body: prompt.slice(head.length, end.index),
    typed: `/skill:${skill} ${prompt.slice(end.index + end[0].length)}`,
  };
}

function readUser({ message, conversation, hashPrompt, emit }: Message): void {
  const [prompt, sentAt] = [textOf(message.content), integer(message.timestamp)];
  const load = typedSkill(prompt);
  // A message that is sent while a tool runs steers that turn, and is stored after the tool's result.
  if (!(sentAt !== undefined && sentAt <= (conversation.resultAt ?? -1))) {
    Object.assign(conversation, { turn: String(sentAt ?? stableId(hashPrompt(prompt))), calls: {} });
    emit('', { type: 'turn.started', prompt_hash: hashPrompt(load?.typed ?? prompt), command: load?.skill });
  }
  if (!load) return;
  const { skill, dir, body } = load;
  emit('', { type: 'skill.activated', skill, mode: 'user', dir });
  emit('', { type: 'instruction.loaded', skill, dir, ...skillTextFacts(body, dir) });
}

/** pi's `input` leaves out the tokens that were read from the cache or written to it. */
export function usageFact(source: Fields): Fact | undefined {
  const usage = fields(source.usage);
  const [input = 0, cached = 0, written = 0, output = 0] = ['input', 'cacheRead', 'cacheWrite', 'output'].map((name) =>
    integer(usage[name]),
  );
  if (input + cached + written + output === 0) return undefined;
  return {
    type: 'model.responded',
    response_id: text(source.responseId),
    model: text(source.model),
    input_tokens: input + cached + written,
    cached_tokens: cached,
    output_tokens: output,
  };
}

const isId = (id: string | undefined): id is string => id !== undefined && !(id in {});
const keyOf = (id: string): string => (NAME_PATTERN.test(id) ? id : stableId(id));

/** Some providers number their calls afresh in each response, so a call's id includes the response's time. */
export function beginCall(
  { conversation, cwd }: Message,
  responseAt: unknown,
  block: Fields,
): [string, Fact] | undefined {
  const given = text(block.id);
  if (!isId(given)) return undefined;
  const call = describeCall(text(block.name), fields(block.arguments), cwd);
  const id = `${integer(responseAt)}/${keyOf(given)}`;
  conversation.calls[keyOf(given)] = { id, ...openCall(call) };
  return [id, { type: 'tool.started', ...call }];
}

const CUT_OFF = new Map<unknown, 'interrupted' | 'failed'>([
  ['aborted', 'interrupted'],
  ['length', 'interrupted'],
  ['error', 'failed'],
]);

function readAssistant(read: Message): void {
  const { message, conversation, emit } = read;
  const usage = usageFact(message);
  // The request's own time keeps the response before its calls, whichever channel reports those first.
  if (usage) emit('', usage, { time: integer(message.timestamp) });
  conversation.resultAt = undefined;
  // The calls of a response that broke off are never run.
  const broke = message.stopReason === 'aborted' || message.stopReason === 'error';
  const blocks = broke ? [] : list(message.content).filter((block) => fields(block).type === 'toolCall');
  for (const block of blocks) {
    const [call_id, fact] = beginCall(read, message.timestamp, fields(block)) ?? [];
    if (call_id && fact) emit(call_id, fact, { call_id });
  }
  if (blocks.length > 0) return;
  const status = CUT_OFF.get(message.stopReason);
  if (status) emit('', { type: 'turn.ended', status });
  else if (message.stopReason === 'stop')
    emit('', { type: 'turn.ended', status: 'completed', ...closingQuestion(textOf(message.content)) });
}

/** The `codemode` tool runs other tools from a script. They are listed on its result, without their output. */
function readNestedCalls({ message, cwd, emit }: Message, parent: string): void {
  for (const [at, nested] of list(fields(message.nestedCalls).calls).map(fields).entries()) {
    const call = describeCall(text(nested.name), fields(nested.arguments), cwd);
    const { shell, checks } = openCall(call);
    const result =
      nested.status === 'unfinished'
        ? { status: 'unknown' as const }
        : resultOf({ shell, checks }, nested.status !== 'ok', text(nested.error) ?? '');
    // The calls share one time and place, so their times are set apart to keep their order.
    const time = (integer(message.timestamp) ?? 0) + at - list(fields(message.nestedCalls).calls).length;
    const opaque = nested.arguments === undefined || undefined;
    const call_id = `${parent}/${at + 1}`;
    emit(call_id, { type: 'tool.completed', ...call, opaque, ...result }, { call_id, time });
  }
}

function readResult(read: Message): void {
  const { message, conversation, emit } = read;
  const given = text(message.toolCallId);
  conversation.resultAt = integer(message.timestamp);
  const call = isId(given) ? conversation.calls[keyOf(given)] : undefined;
  if (!call) return;
  delete conversation.calls[keyOf(given as string)];
  readNestedCalls(read, call.id);
  const result = resultOf(call, message.isError === true, textOf(message.content));
  emit(call.id, { type: 'tool.completed', ...result }, { call_id: call.id });
  const usage = usageFact(message);
  if (usage) emit(call.id, usage);
}

/** Other roles are the user's own commands, summaries, and whatever extensions add. */
export const MESSAGE_READERS = new Map<unknown, (message: Message) => void>([
  ['system', readSystem],
  ['user', readUser],
  ['assistant', readAssistant],
  ['toolResult', readResult],
]);
